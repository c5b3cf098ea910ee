"""Turn a photo's keypoints into BoF, VLAD and ASMK."""

import numpy as np

from retrieval.arrays import Array, Floats, Integers, unit
from retrieval.features.sift import DIMENSIONS, Keypoints
from retrieval.features.vocabulary import VLAD_WORDS, Vocabulary, run_sums

BOF = np.dtype([("word", "<u2"), ("count", "<u2")])
VLAD = np.dtype([("vector", "i1", VLAD_WORDS * DIMENSIONS)])
ASMK = np.dtype([("signature", "<u8", 2), ("word", "<u2"), ("position", "u1", 2)])


def bag_of_features(keypoints: Keypoints, vocabulary: Vocabulary) -> Array:
    """How many descriptors have each word as their nearest."""
    words, counts = np.unique(vocabulary.assign(keypoints.descriptors), return_counts=True)
    rows = np.zeros(len(words), BOF)
    rows["word"], rows["count"] = words, counts
    return rows


def vlad(keypoints: Keypoints, vocabulary: Vocabulary) -> Array:
    """Each word's summed residuals, square-rooted and scaled to length 1, one after another."""
    words, _, sums = _residuals(keypoints, vocabulary, 1)
    vector = np.zeros((VLAD_WORDS, DIMENSIONS), np.float32)
    vector[words] = unit(np.sign(sums) * np.sqrt(np.abs(sums)))
    rows = np.zeros(1, VLAD)
    rows["vector"] = np.round(vector.ravel() * 127 / max(np.abs(vector).max(), 1e-9))
    return rows


def asmk(keypoints: Keypoints, vocabulary: Vocabulary, words_each: int = 1) -> Array:
    """The signs of each word's summed residuals (Tolias, Avrithis and Jégou, 2013).

    A row also keeps where the word's strongest keypoint lies, which is all that geometric verification needs.
    """
    words, strongest, sums = _residuals(keypoints, vocabulary, words_each)
    rows = np.zeros(len(words), ASMK)
    rows["word"], rows["position"] = words, keypoints.positions[strongest]
    rows["signature"] = np.packbits(sums > 0, axis=1).view("<u8")
    return rows


_SELECTIVITY = (np.maximum(1 - 2 * np.arange(DIMENSIONS + 1) / DIMENSIONS, 0) ** 3).astype(np.float32)


def selectivity(signatures: Array, others: Array) -> Floats:
    """ASMK's kernel for pairs of (count, 2) signatures: their cosine cubed, or 0 if it is negative."""
    differing = np.bitwise_count(signatures ^ others)
    return np.asarray(_SELECTIVITY.take(differing[:, 0] + differing[:, 1]))


def _residuals(
    keypoints: Keypoints, vocabulary: Vocabulary, words_each: int
) -> tuple[Integers, Integers, Floats]:
    """The words in use, the strongest keypoint of each, and the sum of its descriptors' offsets from it."""
    assigned = vocabulary.assign(keypoints.descriptors, words_each)
    points = np.argsort(assigned.ravel().astype(np.uint16), kind="stable") // assigned.shape[1]
    counts = np.bincount(assigned.ravel())
    words = np.flatnonzero(counts)
    counts = counts[words]
    sums = run_sums(keypoints.descriptors, points, counts)
    sums -= counts[:, None].astype(np.float32) * vocabulary.words.take(words, 0)
    return words, points[np.cumsum(counts) - counts], sums
