"""Character agreement and alignment against plain loops."""

import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.reading import readings as reading
from retrieval.reading.readings import LONGEST, Reading, agreement, align

SYMBOLS = np.array([ord(sign) for sign in "018ABIO"])
SEEDS = st.integers(0, 10**6)


def doubtful(rng):
    return Reading.weigh(SYMBOLS, rng.dirichlet([0.3] * len(SYMBOLS), rng.integers(1, LONGEST + 1)))


def odds_of(character):
    odds = Counter()
    for code, chance in zip(character["codes"].tolist(), character["probabilities"].tolist(), strict=True):
        odds[chr(code).replace("O", "0").replace("I", "1")] += chance
    return {sign: chance / math.hypot(*odds.values()) for sign, chance in odds.items()}


def best_total(gains):
    """Needleman-Wunsch, by its definition."""

    @cache
    def best(row, column):
        if row == len(gains) or column == gains.shape[1]:
            return 0
        return max(
            gains[row, column] + best(row + 1, column + 1), best(row + 1, column), best(row, column + 1)
        )

    return best(0, 0)


@given(SEEDS)
def test_agreement_is_the_cosine_of_two_characters_odds(seed):
    rng = np.random.default_rng(seed)
    first, second = doubtful(rng), doubtful(rng)
    expected = np.zeros((len(first.text), LONGEST))
    for row, one in enumerate(map(odds_of, first.characters)):
        for column, other in enumerate(map(odds_of, second.characters)):
            expected[row, column] = sum(one[sign] * other.get(sign, 0) for sign in one)
    np.testing.assert_allclose(agreement(first.characters, second.padded()[None])[0], expected, atol=1e-4)


@given(SEEDS)
def test_alignment_is_in_order_and_the_best_there_is(seed):
    rng = np.random.default_rng(seed)
    tables = (rng.random((4, rng.integers(1, 9), LONGEST)) ** 4).round(1).astype(np.float32)
    lengths = rng.integers(0, LONGEST + 1, 4)
    for table, length, partners in zip(tables, lengths, align(tables, lengths), strict=True):
        gains, rows = table[:, :length] + reading._GAP, np.flatnonzero(partners >= 0)
        assert (np.diff(partners[rows]) > 0).all()
        assert gains[rows, partners[rows]].sum() == pytest.approx(best_total(gains), abs=1e-4)


@pytest.mark.parametrize(
    ("other", "partners"),
    [
        ("AB123", [0, 1, 2, 3, 4]),
        ("AB23", [0, 1, -1, 2, 3]),
        ("XABI23", [1, 2, 3, 4, 5]),
        ("AB723", range(5)),
    ],
)
def test_a_lost_or_stray_character_does_not_shift_the_rest(other, partners):
    table = agreement(Reading.certain("AB123").characters, Reading.certain(other).padded()[None])
    assert align(table, np.array([len(other)]))[0].tolist() == list(partners)


def test_a_reading_keeps_where_its_groups_part():
    one, other = Reading.certain("K-LE 4821"), Reading.certain("KL-E 4821")
    assert one.text == other.text == "KLE4821"
    assert (one.spaced, other.spaced) == ("K LE 4821", "KL E 4821")
    assert Reading(one.characters).spaced == "KLE4821"


def test_an_unread_glyph_lowers_the_confidence():
    assert Reading.certain("247?5831").confidence == 7 / 8
