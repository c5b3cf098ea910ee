"""The metrics against their formulas."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from retrieval.evaluation import metrics

HITS = arrays(bool, st.tuples(st.integers(1, 4), st.integers(1, 30))).filter(lambda h: h.any(axis=1).all())


def test_a_worked_example():
    hits = np.array([[1, 0, 1, 0, 0, 1]], bool)
    assert metrics.average_precision(hits) == pytest.approx([(1 + 2 / 3 + 3 / 6) / 3])
    assert metrics.precision_at(hits, 4) == pytest.approx([2 / 4])
    assert metrics.recall_at(hits, 4) == pytest.approx([2 / 3])


@given(HITS, st.integers(1, 40))
def test_precision_and_recall_follow_their_formulas(hits, k):
    rows = hits.tolist()
    assert metrics.precision_at(hits, k) == pytest.approx([sum(row[:k]) / k for row in rows])
    assert metrics.recall_at(hits, k) == pytest.approx([sum(row[:k]) / sum(row) for row in rows])


@given(HITS)
def test_average_precision_follows_its_formula(hits):
    expected = [
        sum(sum(row[:rank]) / rank for rank, hit in enumerate(row, 1) if hit) / sum(row)
        for row in hits.tolist()
    ]
    assert metrics.average_precision(hits) == pytest.approx(expected)


@given(HITS)
def test_the_curve_is_the_best_precision_from_each_recall_on(hits):
    levels = [Fraction(level).limit_denominator(1000) for level in metrics.RECALL_LEVELS]
    for row, curve in zip(hits.tolist(), metrics.precision_recall_curve(hits), strict=True):
        points = [(Fraction(sum(row[:k]), sum(row)), sum(row[:k]) / k) for k in range(1, len(row) + 1)]
        expected = [max(precision for recall, precision in points if recall >= level) for level in levels]
        assert curve == pytest.approx(expected)


@given(st.lists(st.booleans(), max_size=15), st.lists(st.booleans(), max_size=15))
def test_moving_a_hit_up_raises_average_precision(before, after):
    worse, better = np.array([[*before, False, True, *after], [*before, True, False, *after]])
    low, high, perfect = metrics.average_precision(np.array([worse, better, np.sort(better)[::-1]]))
    assert 0 < low < high <= perfect == 1


@given(HITS, st.integers(1, 40))
def test_misses_at_the_end_change_nothing(hits, k):
    longer = np.pad(hits, ((0, 0), (0, 5)))
    assert np.array_equal(metrics.average_precision(longer), metrics.average_precision(hits))
    assert np.array_equal(metrics.precision_at(longer, k), metrics.precision_at(hits, k))
