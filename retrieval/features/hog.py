"""Histograms of oriented gradients (HOG), of many grey pictures at once."""

from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from retrieval.arrays import Array, Floats

DIRECTIONS = 8  # signed, so that a stroke's two edges stay apart: right, left, down, up, then the diagonals

_SMOOTHING = 0.8  # pixels
_OVERLAP = 0.45  # the width of a cell's Gaussian window, as a share of the cell's


def hog(pictures: Array, cells: tuple[int, int]) -> Floats:
    """(n, height, width) pictures to (n, DIRECTIONS, rows, columns) histograms, for (rows, columns) `cells`.

    Each gradient is split between its two nearest directions, then pooled with overlapping Gaussians.
    """
    count, height, width = pictures.shape
    (smooth_y, derive_y, pool_y), (smooth_x, derive_x, pool_x) = map(_filters, (height, width), cells)
    # With the pictures side by side, each filter is one matrix product.
    pixels = np.ascontiguousarray(pictures.swapaxes(0, 1), np.float32).reshape(height, -1)
    across, down = (
        ((along_y @ pixels).reshape(-1, width) @ along_x.T).reshape(height, -1)
        for along_y, along_x in ((smooth_y, derive_x), (derive_y, smooth_x))
    )
    pooled = np.array([pool_y @ plane for plane in _by_direction(across, down)])
    pooled[DIRECTIONS // 2 :] *= 2**0.5
    histograms = (pooled.reshape(-1, width) @ pool_x.T).reshape(DIRECTIONS, cells[0], count, cells[1])
    return np.ascontiguousarray(histograms.transpose(2, 0, 1, 3))


def _by_direction(across: Floats, down: Floats) -> Iterator[Floats]:
    """Each gradient's part along each direction. That of a diagonal is its length along one axis."""
    zero = np.zeros_like(across)
    right, below = np.maximum(across, zero), np.maximum(down, zero)
    left, above = right - across, below - down
    wide, tall = right + left, below + above
    for part, other in ((right, tall), (left, tall), (below, wide), (above, wide)):
        yield np.maximum(part - other, zero)
    for side, half in product((right, left), (below, above)):
        yield np.minimum(side, half)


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
