"""Histograms of oriented gradients (HOG), of many grey pictures at once."""

from functools import cache

import numpy as np

from retrieval.arrays import Array, Floats

DIRECTIONS = 8  # signed, so that a stroke's two edges stay apart: right, left, down, up, then the diagonals

_SMOOTHING = 0.8  # pixels
_OVERLAP = 0.45  # the width of a cell's Gaussian window, as a share of the cell's


def hog(pictures: Array, cells: tuple[int, int]) -> Floats:
    """(n, height, width) pictures to (n, DIRECTIONS, rows, columns) histograms, for (rows, columns) `cells`.

    Each gradient is split between its two nearest directions, then pooled with overlapping Gaussians.
    """
    pixels = pictures.astype(np.float32)
    (smooth_y, derive_y, pool_y), (smooth_x, derive_x, pool_x) = map(_filters, pixels.shape[1:], cells)
    across, down = smooth_y @ pixels @ derive_x.T, derive_y @ pixels @ smooth_x.T
    wide, tall = np.abs(across), np.abs(down)
    straight, diagonal = np.abs(wide - tall), np.minimum(wide, tall) * np.float32(2**0.5)
    level, upright = straight * (wide > tall), straight * (wide <= tall)
    right, below = across > 0, down > 0
    planes = [level * right, level * ~right, upright * below, upright * ~below]
    planes += [diagonal * (side & half) for side in (right, ~right) for half in (below, ~below)]
    return np.stack([pool_y @ plane @ pool_x.T for plane in planes], axis=1)


@cache
def _filters(side: int, cells: int) -> tuple[Floats, Floats, Floats]:
    """Smoothing, its derivative and pooling along one side, as matrices that apply to a whole batch."""
    places = np.arange(side, dtype=float)

    def gaussians(centres: Floats, width: float) -> Floats:
        weights = np.exp(-0.5 * ((places - centres[:, None]) / width) ** 2)
        return np.asarray(np.where(weights > 1e-3, weights, 0), dtype=np.float32)

    derive = gaussians(places + 0.5, _SMOOTHING) - gaussians(places - 0.5, _SMOOTHING)
    pool = gaussians((np.arange(cells) + 0.5) * side / cells - 0.5, _OVERLAP * side / cells)
    return gaussians(places, _SMOOTHING), derive, pool
