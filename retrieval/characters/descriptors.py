"""The default feature set: histograms of oriented gradients, in a metric learnt from the samples."""

import numpy as np

from retrieval.arrays import Floats, Integers, Pixels, unit
from retrieval.characters.glyphs import GLYPH_SIDE

_DIRECTIONS = 8  # signed, so that a stroke's two edges stay apart
_CELLS = 7
_BATCH = 128  # glyphs at a time, to stay in the processor's cache
_DIMENSIONS = 96
_SHRINKAGE = 1.0
_PRIOR_SAMPLES = 200


def describe(glyphs: Pixels) -> Floats:
    """(n, side, side) glyphs to (n, directions * cells * cells) unit vectors."""
    batches = np.array_split(glyphs, len(glyphs) // _BATCH + 1)
    return unit(np.sqrt(np.concatenate([_histograms(batch) for batch in batches])))


def learn_projection(descriptors: Floats, classes: Integers) -> tuple[Floats, Floats]:
    """Return a centre (d,) and a matrix (d, dimensions) that play down how one character's samples vary.

    This is regularised linear discriminant analysis. With few samples the regularisation takes over, and
    distances stay those of the plain histograms.
    """
    members = (classes == np.arange(classes.max() + 1)[:, None]).astype(np.float32)
    means = members @ descriptors / members.sum(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(_scatter(descriptors - means[classes]))
    floor = variances.mean() * _SHRINKAGE * (1 + _PRIOR_SAMPLES / len(classes)) + 1e-6
    whitening = axes / np.sqrt(variances + floor)
    centre = descriptors.mean(axis=0)
    _, directions = np.linalg.eigh(whitening.T @ _scatter(descriptors - centre) @ whitening)
    return centre, (whitening @ directions[:, -_DIMENSIONS:]).astype(np.float32)


def _scatter(rows: Floats) -> Floats:
    return np.asarray(rows.T @ rows / len(rows))


def _histograms(glyphs: Pixels) -> Floats:
    """Split each gradient between its two nearest directions, then pool with overlapping Gaussians."""
    pixels = glyphs.astype(np.float32)
    across = _SMOOTH @ pixels @ _DERIVE.T
    down = _DERIVE @ pixels @ _SMOOTH.T
    wide, tall = np.abs(across), np.abs(down)
    straight, diagonal = np.abs(wide - tall), np.minimum(wide, tall) * np.float32(2**0.5)
    level, upright = straight * (wide > tall), straight * (wide <= tall)
    right, below = across > 0, down > 0
    planes = [level * right, level * ~right, upright * below, upright * ~below]
    planes += [diagonal * (side & half) for side in (right, ~right) for half in (below, ~below)]
    pooled = [_POOL @ plane @ _POOL.T for plane in planes]
    return np.stack(pooled, axis=1).reshape(len(glyphs), _DIRECTIONS * _CELLS**2)


def _gaussians(centres: Floats, width: float) -> Floats:
    """(len(centres), side): a filter as a matrix, so that one product applies it to a whole batch."""
    weights = np.exp(-0.5 * ((np.arange(GLYPH_SIDE) - centres[:, None]) / width) ** 2)
    return np.asarray(np.where(weights > 1e-3, weights, 0), dtype=np.float32)


_PLACES = np.arange(GLYPH_SIDE, dtype=float)
_SMOOTH = _gaussians(_PLACES, 0.8)
_DERIVE = _gaussians(_PLACES + 0.5, 0.8) - _gaussians(_PLACES - 0.5, 0.8)
_POOL = _gaussians((np.arange(_CELLS) + 0.5) * GLYPH_SIDE / _CELLS - 0.5, 0.45 * GLYPH_SIDE / _CELLS)
