"""The colour of the bodywork above each plate, to notice one plate on clearly different vehicles.

Shape cannot tell, since a vehicle's front and rear look no more alike than two vehicles do. A colour is named
only where it is plain to see. The gaps between the thresholds keep light and shade from changing the name.
"""

from itertools import combinations

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Integers, Pixels
from retrieval.index.description import Description
from retrieval.index.store import Index
from retrieval.index.tables import Table
from retrieval.photos import fit

COLOURS = ("", "red", "yellow", "green", "blue", "white", "grey", "black")
_CONFUSED = {"red yellow", "yellow green", "green blue", "white grey", "grey black"}  # shade can swap these
_CONFUSED |= {"yellow white", "yellow grey"}  # and a sodium lamp these
_CONFUSED |= {"green black", "blue black"}  # dark paint loses its colour in dull light
_HUE_STARTS = (60, 110, 205, 320)  # in Lab's circle: yellow, green, blue, and red again

_SIDE, _FEWEST_PIXELS = 96, 30  # the photo is shrunk to this side; less bodywork than this tells nothing
_BESIDE, _ABOVE = 1.0, 1.5  # the bodywork's reach from the plate's middle and top, in the plate's widths
_LIT = 30  # of 100: paint shows if half of the photo, or a quarter of the bodywork, is this light
_CAST = 10  # a photo whose median has more chroma than this may be lit by a coloured lamp
_VIVID, _PAINTED = 22, 0.3  # a colour is named if this share of the bodywork has this chroma in its hue
_TINTED, _NEUTRAL = 10, 0.15  # white, grey and black have at most this share with this chroma: their lamps
_WHITE, _LEAD = 68, 10  # white is this light, and this much lighter than the photo, which may be overexposed
_BLACK = 32  # three quarters of black bodywork are darker than this; the rest mirrors the sky


def paint_of(lab: Floats, corners: Floats) -> int:
    """The number in `COLOURS` of the bodywork above a plate in a Lab picture; 0 if it cannot be told."""
    x, bottom, width = corners[:, 0].mean(), corners[:, 1].min(), np.ptp(corners, axis=0).max()
    top, bottom, left, right = (
        max(round(edge), 0)
        for edge in (bottom - _ABOVE * width, bottom, x - _BESIDE * width, x + _BESIDE * width)
    )
    body, whole = lab[top:bottom, left:right].reshape(-1, 3), lab.reshape(-1, 3)
    if len(body) < max(_BESIDE * _ABOVE * width**2, _FEWEST_PIXELS):  # half of it is out of the picture
        return 0
    (middle, upper), light = np.quantile(body[:, 0], (0.5, 0.75)), np.median(whole, axis=0)
    is_monochrome = np.abs(whole[:, 1:] - light[1:]).max() < _TINTED  # as an infrared camera's photos are
    if max(light[0], upper) < _LIT or np.hypot(*light[1:]) > _CAST or is_monochrome:
        return 0
    chroma, hues = np.hypot(body[:, 1], body[:, 2]), np.degrees(np.arctan2(body[:, 2], body[:, 1])) % 360
    shares = np.bincount(np.digitize(hues, _HUE_STARTS) % 4, chroma >= _VIVID, 4) / len(body)
    if shares.max() >= _PAINTED:
        return 1 + int(shares.argmax())
    if (chroma >= _TINTED).mean() > _NEUTRAL:
        return 0
    is_white = middle >= max(_WHITE, light[0] + _LEAD)
    is_black = upper <= _BLACK and light[0] >= _LIT
    return COLOURS.index("white" if is_white else "black" if is_black else "grey")


def _describe(photo: Description) -> Array:
    if not photo.plates:
        return np.zeros(0, np.uint8)
    lab = _to_lab(photo.thumbnail)
    scale = lab.shape[1] / photo.size[0]
    return np.array([paint_of(lab, plate.corners * scale) for plate in photo.plates], np.uint8)


def _to_lab(pixels: Pixels) -> Floats:
    return np.asarray(
        cv2.cvtColor(fit(pixels, _SIDE).astype(np.float32) / 255, cv2.COLOR_RGB2LAB), np.float32
    )


PAINT = Table("paint", np.dtype("u1"), _describe)


def plate_paints(index: Index) -> Integers:
    """(gallery plates,) the number in `COLOURS` of the bodywork above each plate."""
    return index.join(lambda segment: segment.table(PAINT)[0])


def clashes(paints: Integers, groups: Integers, count: int) -> list[str | None]:
    """For each of `count` groups, two colours of its plates that no one vehicle has, as `red and white`."""
    has = np.zeros((count, len(COLOURS)), bool)
    has[groups, paints] = True
    found: list[str | None] = [None] * count
    for (first, one), (second, other) in reversed(list(combinations(enumerate(COLOURS), 2))):
        if first and f"{one} {other}" not in _CONFUSED:
            for group in np.flatnonzero(has[:, first] & has[:, second]).tolist():
                found[group] = f"{one} and {other}"
    return found
