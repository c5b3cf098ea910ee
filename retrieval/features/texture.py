"""HOG and LBP of a whole photo, LBP of aligned plates, and pictures of what each sees."""

from itertools import product

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Pixels
from retrieval.features.hog import DIRECTIONS, hog
from retrieval.features.light import stretch
from retrieval.photos import resize, to_grey

_SIDE = 64
_HOG_CELLS = 8
_LBP_CELLS = 4
_LBP_RADIUS = 3
_LBP_POINTS = 24
_PATTERNS = _LBP_POINTS + 2  # the uniform patterns, by their count of set bits, and one for all others
_DRAWN_WIDTH = 320
_EDGES = ((0, 1), (0, 1), (1, 0), (1, 0), (1, -1), (1, 1), (1, 1), (1, -1))  # across each of HOG's directions

HOG_LENGTH = DIRECTIONS * _HOG_CELLS**2
LBP_LENGTH = _PATTERNS * _LBP_CELLS**2


def small_grey(pixels: Pixels) -> Pixels:
    """A photo at the one size at which any two are compared."""
    return stretch(resize(to_grey(pixels), _SIDE, _SIDE))


def photo_hog(grey: Pixels) -> Pixels:
    """(HOG_LENGTH,) square-rooted histograms, so that strong edges do not dominate."""
    return _to_bytes(np.sqrt(hog(np.sqrt(grey[None], dtype=np.float32), (_HOG_CELLS, _HOG_CELLS))).ravel())


def photo_lbp(grey: Pixels) -> Pixels:
    """(LBP_LENGTH,) a histogram for each cell of a grid, square-rooted so that flat areas do not dominate."""
    from skimage.feature import local_binary_pattern  # slow to import; a default search does not need it

    patterns = local_binary_pattern(grey, _LBP_POINTS, _LBP_RADIUS, "uniform").astype(int)
    rows, columns = np.indices(grey.shape) * _LBP_CELLS // _SIDE
    bins = (rows * _LBP_CELLS + columns) * _PATTERNS + patterns
    return _to_bytes(np.sqrt(np.bincount(bins.ravel(), minlength=LBP_LENGTH)))


def binary_patterns(pictures: Array) -> Pixels:
    """(n, height, width) one bit for each of a pixel's eight neighbours: whether that is brighter."""
    reach, (count, height, width) = _LBP_RADIUS, pictures.shape
    rows = np.arange(-reach, height + reach).clip(0, height - 1)
    padded = cv2.copyMakeBorder(
        pictures[:, rows].reshape(-1, width), 0, 0, reach, reach, cv2.BORDER_REPLICATE
    )
    # In one flat run, a neighbour lies at a fixed offset, and NumPy compares such runs fastest.
    flat, stride = padded.ravel(), padded.shape[1]
    margin, patterns = reach * (stride + 1), np.zeros(padded.size, np.uint8)
    centres, bits = flat[margin:-margin], patterns[margin:-margin]
    for down, across in product((-reach, 0, reach), repeat=2):
        if down or across:
            bits += bits + (flat[margin + down * stride + across :][: len(centres)] > centres).view(np.uint8)
    return patterns.reshape(count, -1, stride)[:, reach:-reach, reach:-reach]


def draw_hog(grey: Array, cell: int) -> Pixels:
    """A stroke along each direction's edges in each cell of `cell` pixels, as bright as they are strong."""
    rows, columns = grey.shape[0] // cell, grey.shape[1] // cell
    strengths, step = _to_bytes(hog(grey[None], (rows, columns))[0]), _DRAWN_WIDTH // columns
    picture = np.zeros((rows * step, columns * step), np.uint8)
    for place in np.argsort(strengths, axis=None):
        direction, row, column = np.unravel_index(place, strengths.shape)
        centre, half = np.array([column + 0.5, row + 0.5]) * step, np.multiply(_EDGES[direction], 0.35 * step)
        ends = [(centre + sign * half).round().astype(int).tolist() for sign in (-1, 1)]
        cv2.line(picture, ends[0], ends[1], int(strengths.flat[place]), 2, cv2.LINE_AA)
    return picture


def draw_lbp(grey: Array) -> Pixels:
    """Each pixel as bright as it has darker neighbours."""
    darker, zoom = 8 - np.bitwise_count(binary_patterns(grey[None])[0]), _DRAWN_WIDTH // grey.shape[1]
    return _to_bytes(darker.astype(float).repeat(zoom, axis=0).repeat(zoom, axis=1))


def _to_bytes(values: Floats) -> Pixels:
    return np.asarray(np.round(values * 255 / max(values.max(), 1e-9)), dtype=np.uint8)
