"""Turn a picture of one character into a glyph: a fixed size, place and contrast, light ink on black."""

import math

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Pixels
from retrieval.errors import PhotoError
from retrieval.photos import resize, to_grey

GLYPH_SIDE = 24
_GREY_STEP = 17  # sixteen grey levels read as well as 256, and compress far better
_LEAST_CONTRAST = 8  # grey levels; compression leaves less than this on a blank picture
_SPREADS = 4.0  # a glyph spans this many standard deviations of its ink
_SPECK_SHARE = 0.03  # of the largest piece of ink


def is_blank(picture: Pixels) -> bool:
    return picture.size == 0 or int(np.ptp(to_grey(picture))) < _LEAST_CONTRAST


def refuse_blank(picture: Pixels, name: str) -> Pixels:
    """Return the picture, or raise a `PhotoError` that names it when there is nothing on it."""
    if is_blank(picture):
        raise PhotoError(f"{name}: the image is blank, so there is no character to read")
    return picture


def light_ink(picture: Pixels) -> tuple[Pixels, bool]:
    """Return the picture in grey with its ink the lighter shade, and whether that is certain.

    It is certain when one shade runs all the way round. In a tight crop it is a guess.
    """
    grey = to_grey(picture)
    light = _light_mask(grey)
    rim = float(np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]]).mean())
    certain = rim in (0, 1)
    ground_is_light = rim == 1 if certain else _guess_light_ground(light, rim)
    return (255 - grey if ground_is_light else grey), certain


def to_glyph(grey: Pixels) -> Pixels:
    """Centre and scale light ink by its moments, which a stray dot moves less than it moves a box.

    Returns (GLYPH_SIDE, GLYPH_SIDE) uint8.
    """
    ink = _crop_ink(grey)
    if (shrink := 2 * GLYPH_SIDE / max(ink.shape)) < 1:  # the warp below would skip pixels
        ink = resize(ink, round(ink.shape[1] * shrink), round(ink.shape[0] * shrink))
    moments = cv2.moments(ink.astype(float))  # OpenCV takes two columns of float32 for a contour
    mass = max(moments["m00"], 1e-6)
    width, height = (_SPREADS * (moments[name] / mass + 1 / 12) ** 0.5 for name in ("mu20", "mu02"))
    # A narrow character is widened only part of the way, so that a 1 stays narrower than a 0.
    longer = max(width, height)
    across, down = ((side * longer) ** 0.5 / GLYPH_SIDE for side in (width, height))
    middle = (GLYPH_SIDE - 1) / 2
    left, top = moments["m10"] / mass - across * middle, moments["m01"] / mass - down * middle
    warp = np.array([[across, 0, left], [0, down, top]])
    glyph = cv2.warpAffine(ink, warp, (GLYPH_SIDE, GLYPH_SIDE), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return np.asarray(np.rint(glyph * (255 / _GREY_STEP)).astype(np.uint8) * _GREY_STEP)


def _light_mask(grey: Pixels) -> Array:
    return cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1]


def _guess_light_ground(light: Array, rim: float) -> bool:
    """The ground tends to hold the rim, the corners, most of the area and the thickest patch.

    A tight crop of an H breaks all of that, and is known by its ink filling the frame.
    """
    dark = 1 - light
    corners = (int(light[0, 0]) + int(light[0, -1]) + int(light[-1, 0]) + int(light[-1, -1])) / 4
    shares = rim + corners + cv2.mean(light)[0] - 1.5
    thicker = math.log(_thickness(light) / _thickness(dark))
    return shares + thicker + _fills_frame(dark) - _fills_frame(light) > 0


def _thickness(mask: Array) -> float:
    framed = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    return float(cv2.distanceTransform(framed, cv2.DIST_L2, 3).max()) + 0.5


def _fills_frame(mask: Array) -> bool:
    """Whether the mask is one figure from side to side, and the rest is only notches in its outline."""
    if cv2.connectedComponents(mask)[0] != 2 or cv2.boundingRect(mask)[2:] != mask.shape[::-1]:
        return False
    count, pieces = cv2.connectedComponents(1 - mask, connectivity=4)
    notches = set(np.concatenate([pieces[0], pieces[-1], pieces[:, 0], pieces[:, -1]]).tolist()) - {0}
    return len(notches) >= max(2, count - 3) and cv2.countNonZero(mask) < 0.8 * mask.size


def _crop_ink(grey: Pixels) -> Floats:
    """Cut the margin and its specks away, and scale the rest from 0 for ground to 1 for ink."""
    mask = _light_mask(grey)
    count, _, statistics, _ = cv2.connectedComponentsWithStats(mask)
    if count == 1:
        return np.zeros((1, 1), np.float32)
    pieces = statistics[1:].tolist()
    least = _SPECK_SHARE * max(area for *_, area in pieces)
    boxes = [(x, y, x + width, y + height) for x, y, width, height, area in pieces if area >= least]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    box = np.s_[max(min(tops) - 1, 0) : max(bottoms) + 1, max(min(lefts) - 1, 0) : max(rights) + 1]
    ground, ink = cv2.mean(grey, 1 - mask)[0], cv2.mean(grey, mask)[0]
    scaled = (grey[box].astype(np.float32) - ground) / max(ink - ground, 1)
    return np.asarray(np.clip(scaled * 1.1 - 0.1, 0, 1))
