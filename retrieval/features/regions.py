"""Four-cornered regions of a photo. Corners are (4, 2) x and y, clockwise from the top left."""

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.photos import resize

_CROP_ASPECT = 1.45
_CROP_HEIGHT = 200
_OUTWARD = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], dtype=np.float32)


def frame(width: float, height: float) -> Floats:
    """The corners of a whole picture."""
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], dtype=np.float32)


def corners_of(boxes: Floats) -> Floats:
    """The corners, (n, 4, 2), of level boxes, (n, 4) left, top, right and bottom."""
    return boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]


def bounds(regions: Floats) -> Floats:
    """Level boxes, (n, 4), through the middles of the sides of nearly level regions, (n, 4, 2)."""
    return np.asarray((regions[:, [0, 0, 2, 2], [0, 1, 0, 1]] + regions[:, [3, 1, 1, 3], [0, 1, 0, 1]]) / 2)


def homography(source: Floats, target: Floats) -> Floats:
    """The (3, 3) perspective transform that takes four corners to four others."""
    return np.asarray(
        cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32)), float
    )


def project(points: Floats, transform: Floats) -> Floats:
    """Map (..., 2) points through a (3, 3) homography."""
    mapped = points @ transform[:, :2].T + transform[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:], dtype=np.float32)


def axes(corners: Floats) -> tuple[Floats, Floats]:
    """The vectors along the region's width and down its height."""
    top_left, top_right, bottom_right, bottom_left = corners
    along = (top_right - top_left + bottom_right - bottom_left) / 2
    return along, (bottom_left - top_left + bottom_right - top_right) / 2


def extent(corners: Floats) -> tuple[float, float]:
    along, down = axes(corners)
    return max(float(np.hypot(*along)), 1e-3), max(float(np.hypot(*down)), 1e-3)


def enclose(points: Floats) -> Floats:
    """The smallest tilted rectangle around the points; its top is the side nearest to level."""
    centre, (width, height), degrees = cv2.minAreaRect(points.astype(np.float32))
    quarter_turns = round(degrees / 90)
    if quarter_turns % 2:
        width, height = height, width
    angle = np.radians(degrees - 90 * quarter_turns)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return np.asarray((_OUTWARD * (width / 2, height / 2)) @ turn + centre, dtype=np.float32)


def grow(corners: Floats, margin: tuple[float, float]) -> Floats:
    """Add a margin at the ends and at top and bottom, each a fraction of the region's height."""
    along, down = axes(corners)
    width, height = extent(corners)
    step = np.stack([along * margin[0] * height / width, down * margin[1]])
    return np.asarray(corners + _OUTWARD @ step, dtype=np.float32)


def is_crop(pixels: Pixels) -> bool:
    """Whether a picture has the size and shape of a plate cut out by itself."""
    height, width = pixels.shape[:2]
    return bool(width >= _CROP_ASPECT * height and height <= _CROP_HEIGHT)


def overlap(first: Floats, second: Floats) -> float:
    """The share of the smaller region that the other covers."""
    shared, _ = cv2.intersectConvexConvex(first, second)
    return shared / max(min(cv2.contourArea(first), cv2.contourArea(second)), 1e-6)


def straighten(
    pixels: Pixels, corners: Floats, size: tuple[int, int], margin: tuple[float, float] = (0, 0)
) -> Pixels:
    """Cut out a region and warp it to `size` (width, height)."""
    corners = grow(corners, margin)
    # A warp only samples, so a large region is warped large and then averaged down.
    factor = int(np.clip(extent(corners)[1] / size[1] + 0.5, 1, 8))
    width, height = size[0] * factor, size[1] * factor
    warp = homography(corners - 0.5, frame(width, height) - 0.5)
    cut = np.asarray(
        cv2.warpPerspective(
            pixels, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
        ),
        np.uint8,
    )
    return cut if factor == 1 else resize(cut, *size)
