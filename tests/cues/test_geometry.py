"""Geometric verification accepts one shift, scale and small turn, and nothing else."""

import numpy as np
import pytest

from retrieval.cues import geometry
from retrieval.features.encodings import ASMK

WORDS = 40


def verify(query, photo, weights):
    """Between two other photos, which must not sway it."""
    return geometry.verify(query, [keypoints(8), photo, keypoints(9)[:0]], weights)[1]


def keypoints(seed):
    rng, rows = np.random.default_rng(seed), np.zeros(WORDS, ASMK)
    rows["word"], rows["position"] = np.arange(WORDS), rng.integers(70, 180, (WORDS, 2))
    rows["signature"] = rng.integers(2**63, size=(WORDS, 2))
    return rows


def moved(rows, scale=1.0, degrees=0, shift=(0, 0)):
    cosine, sine, rows = np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), rows.copy()
    rows["position"] = (rows["position"] - 125.0) @ [[cosine, sine], [-sine, cosine]] * scale + 125 + shift
    return rows


@pytest.mark.parametrize("change", [{}, {"shift": (30, -20)}, {"scale": 0.5}, {"scale": 1.4, "degrees": 15}])
def test_a_moved_view_verifies_with_every_pair(change):
    query = keypoints(0)
    photo = moved(query, **change)
    verified = verify(query, photo, np.ones(WORDS))
    assert verified.score > 0.9
    expected = np.stack([query["position"], photo["position"]], axis=1)
    assert sorted(verified.pairs.tolist()) == sorted(expected.tolist())


@pytest.mark.parametrize("change", [{"degrees": 60}, {"degrees": 180}, {"scale": 0.05}])
def test_a_large_turn_or_a_collapse_does_not_verify(change):
    assert verify(keypoints(0), moved(keypoints(0), **change), np.ones(WORDS)).score == 0


@pytest.mark.parametrize("seed", range(5))
def test_only_the_pairs_in_the_same_arrangement_count(seed):
    query, photo = keypoints(seed), moved(keypoints(seed), shift=(10, 10))
    photo["position"][15:] = np.random.default_rng(seed).integers(255, size=(WORDS - 15, 2))
    assert 15 <= len(verify(query, photo, np.ones(WORDS)).pairs) <= 17


def test_other_descriptors_in_the_same_places_do_not_verify():
    query, photo = keypoints(0), keypoints(0)
    photo["signature"] = keypoints(1)["signature"]
    assert verify(query, photo, np.ones(WORDS)).score == verify(query[:0], photo, np.ones(WORDS)).score == 0


def test_common_words_count_for_less():
    query = keypoints(0)
    assert verify(query, query, np.full(WORDS, 0.05)).score < 0.6 < verify(query, query, np.ones(WORDS)).score
