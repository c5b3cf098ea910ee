"""The pictures that the locator's network is shown. Its training draws the same kinds."""

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.regions import extent, homography, project
from retrieval.photos import fit, resize

PADDING = 114  # the grey of all that lies outside the photo
CLOSE_SIZE = (192, 128)  # the width and height of a close look
_STEP = 32  # the network takes sides that are multiples of this


def wide_look(pixels: Pixels, side: int) -> tuple[Pixels, Floats]:
    """The whole photo with its longer side at `side`, padded, and the (3, 3) homography into that."""
    small, shape = fit(pixels, side, rough=True), pixels.shape
    height, width = small.shape[:2]
    # The network never learnt from a picture smaller than a close look.
    across, down = max(-width % _STEP, CLOSE_SIZE[0] - width), max(-height % _STEP, CLOSE_SIZE[1] - height)
    left, top = across // 2, down // 2
    padded = cv2.copyMakeBorder(
        small, top, down - top, left, across - left, cv2.BORDER_CONSTANT, value=[PADDING] * 3
    )
    transform = np.array([[width / shape[1], 0, left], [0, height / shape[0], top], [0, 0, 1]])
    return np.asarray(padded, np.uint8), transform


def close_look(pixels: Pixels, corners: Floats) -> tuple[Pixels, Floats]:
    """A plate and its surroundings, upright at CLOSE_SIZE, and the (3, 3) homography into that."""
    width, height = extent(corners)
    target = close_corners(width / height)
    # A warp only samples, so a large plate is warped large and then averaged down.
    factor = int(np.clip(width / extent(target)[0] + 0.6, 1, 4))
    warp = homography(corners - 0.5, target * factor - 0.5)
    size = (CLOSE_SIZE[0] * factor, CLOSE_SIZE[1] * factor)
    look = np.asarray(cv2.warpPerspective(pixels, warp, size, borderValue=[PADDING] * 3), np.uint8)
    return resize(look, *CLOSE_SIZE), homography(corners, target)


def close_corners(aspect: float) -> Floats:
    """Where a close look puts the corners, (4, 2), of a plate with this width over height.

    Long plates are made taller and tall ones wider, so that the characters of either get enough pixels.
    """
    aspect = 1.2 * min(max(aspect, 0.2), 8) ** 0.72
    width = min(156, 84 * aspect)
    half = np.array([width, width / aspect]) / 2
    return np.asarray(np.divide(CLOSE_SIZE, 2) + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)


def to_photo(points: Floats, transform: Floats) -> Floats:
    """Points of a look, (..., 2), in the photo."""
    return project(points, np.linalg.inv(transform))
