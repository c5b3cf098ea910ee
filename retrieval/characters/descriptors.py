"""The default feature set: histograms of oriented gradients, in a metric learnt from the samples."""

import numpy as np

from retrieval.arrays import Floats, Integers, Pixels, unit
from retrieval.features.hog import DIRECTIONS, hog

_CELLS = 7  # along each side, so that a cell is about as wide as a stroke
_BATCH = 128  # glyphs at a time, to stay in the processor's cache
_DIMENSIONS = 96  # more than a plate alphabet has classes; see `learn_projection`
_PRIOR_SAMPLES = 200  # with this many samples, the regularisation is twice its least


def describe(glyphs: Pixels) -> Floats:
    """(n, side, side) glyphs to (n, directions * cells * cells) unit vectors."""
    batches = np.array_split(glyphs, len(glyphs) // _BATCH + 1)
    histograms = np.concatenate([hog(batch, (_CELLS, _CELLS)) for batch in batches])
    return unit(np.sqrt(histograms.reshape(len(glyphs), DIRECTIONS * _CELLS**2)))


def learn_projection(descriptors: Floats, classes: Integers) -> tuple[Floats, Floats]:
    """Return a centre (d,) and a matrix (d, dimensions) that play down how one character's samples vary.

    This is regularised linear discriminant analysis, of the total scatter against that within classes.
    The usual form keeps fewer dimensions than there are classes, which leaves none in which an unknown
    character can lie far away. With few samples the regularisation takes over, and distances stay those of
    the plain histograms.
    """
    means = np.array([descriptors[classes == each].mean(axis=0) for each in range(classes.max() + 1)])
    within, length = _scatter(descriptors - means[classes]), means.shape[1]
    floor = within.diagonal().mean() * (1 + _PRIOR_SAMPLES / len(classes)) + 1e-6
    whitening = np.linalg.inv(np.linalg.cholesky(within + floor * np.eye(length))).T
    centre = descriptors.mean(axis=0)
    directions = np.linalg.eigh(whitening.T @ _scatter(descriptors - centre) @ whitening).eigenvectors
    return centre, (whitening @ directions[:, -_DIMENSIONS:]).astype(np.float32)


def _scatter(rows: Floats) -> Floats:
    return np.asarray(rows.T @ rows / len(rows))
