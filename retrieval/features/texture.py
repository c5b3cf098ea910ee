"""HOG and LBP of a plate or a whole photo, at one fixed size each so that any two compare."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from skimage.feature import hog, local_binary_pattern

from retrieval.arrays import Array, Floats, Pixels
from retrieval.features.light import ink_on_light, stretch, stretch_text
from retrieval.photos import resize, to_grey

_ZOOM = 3
_ORIENTATIONS = 9
_LBP_RADIUS = 3
_LBP_POINTS = 24
_PATTERNS = _LBP_POINTS + 2  # the uniform patterns, by their count of set bits, and one for all others


@dataclass(frozen=True)
class Texture:
    width: int
    height: int
    hog_cell: int
    lbp_cell: tuple[int, int]  # width and height
    is_text: bool

    @cached_property
    def lengths(self) -> dict[str, int]:
        hog_cells = (self.width // self.hog_cell) * (self.height // self.hog_cell)
        lbp_cells = (self.width // self.lbp_cell[0]) * (self.height // self.lbp_cell[1])
        return {"hog": hog_cells * _ORIENTATIONS, "lbp": lbp_cells * _PATTERNS}

    def hog(self, pixels: Pixels) -> Array:
        return _to_bytes(self._hog(self._prepare(pixels)))

    def lbp(self, pixels: Pixels) -> Array:
        return _to_bytes(self._lbp(self._prepare(pixels)))

    def draw_hog(self, pixels: Pixels) -> Pixels:
        large = resize(self._prepare(pixels), self.width * _ZOOM, self.height * _ZOOM)
        cell = (self.hog_cell * _ZOOM,) * 2
        _, edges = hog(large, _ORIENTATIONS, cell, (1, 1), visualize=True, transform_sqrt=True)
        return _to_bytes(np.sqrt(edges))

    def draw_lbp(self, pixels: Pixels) -> Pixels:
        patterns = (_patterns(self._prepare(pixels)) * 255 // (_PATTERNS - 1)).astype(np.uint8)
        return np.asarray(patterns.repeat(_ZOOM, axis=0).repeat(_ZOOM, axis=1))

    def _prepare(self, pixels: Pixels) -> Pixels:
        grey = resize(to_grey(pixels), self.width, self.height)
        return (
            ink_on_light(np.asarray(cv2.GaussianBlur(stretch_text(grey), (0, 0), 0.8), np.uint8))
            if self.is_text
            else stretch(grey)
        )

    def _hog(self, grey: Pixels) -> Floats:
        """L2-Hys over blocks of 2×2 cells; each cell keeps the sum over its blocks, to save space."""
        blocks = hog(
            grey,
            _ORIENTATIONS,
            (self.hog_cell,) * 2,
            (2, 2),
            "L2-Hys",
            transform_sqrt=True,
            feature_vector=False,
        )
        rows, columns = blocks.shape[:2]
        cells = np.zeros((rows + 1, columns + 1, _ORIENTATIONS))
        for row, column in np.ndindex(2, 2):
            cells[row : row + rows, column : column + columns] += blocks[:, :, row, column]
        return cells.ravel()

    def _lbp(self, grey: Pixels) -> Floats:
        """A histogram for each cell of a grid, square-rooted so that flat areas do not dominate."""
        across = self.width // self.lbp_cell[0]
        rows, columns = np.indices(grey.shape)
        cells = rows // self.lbp_cell[1] * across + columns // self.lbp_cell[0]
        bins = (cells * _PATTERNS + _patterns(grey)).ravel()
        return np.sqrt(np.bincount(bins, minlength=self.lengths["lbp"]))


PLATE_TEXTURE = Texture(96, 32, hog_cell=8, lbp_cell=(8, 16), is_text=True)
PHOTO_TEXTURE = Texture(64, 64, hog_cell=8, lbp_cell=(16, 16), is_text=False)


def _patterns(grey: Pixels) -> Array:
    return np.asarray(local_binary_pattern(grey, _LBP_POINTS, _LBP_RADIUS, "uniform"), dtype=int)


def _to_bytes(values: Floats) -> Array:
    return np.asarray(np.round(values * 255 / max(values.max(), 1e-9)), dtype=np.uint8)
