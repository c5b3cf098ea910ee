"""Readings of one plate outvote each other's mistakes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval import Reading
from retrieval.reading.pooling import pool


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["AB 123", "A8 123", "AB 128"], "AB 123"),
        (["AB 123", "AB 123", "AB 1231", "B 123", ""], "AB 123"),
        (["新A 0C573", "浙A 0C573", "浙A 0C513", "辽A 0C573"], "浙A 0C573"),
        (["浙A 0C573", "BA 0C573", "A 0C573"], "浙A 0C573"),
        (["浙KT 482X", *["KT 482X"] * 5], "KT 482X"),
        (["浙A 0C573", "MA 0C573", "MA 0C573", *["?A 0C573"] * 9], "浙A 0C573"),
        (["?A 0C573"] * 2, "?A 0C573"),
        (["247? 5831", "247? 5831"], "247? 5831"),
        (["2?7 583", "2?7 583", "247 583"], "247 583"),
        (["", ""], ""),
    ],
)
def test_the_majority_wins_each_place(texts, expected):
    assert pool([Reading.certain(text) for text in texts]).spaced == expected


@given(st.text("AB12 ", max_size=12), st.integers(1, 4))
def test_equal_readings_pool_to_themselves(text, count):
    reading = Reading.certain(text)
    pooled = pool([reading] * count)
    assert (pooled.spaced, pooled.confidence) == (reading.spaced, reading.confidence)


def test_two_spellings_of_one_glyph_leave_no_doubt():
    pooled = pool([Reading.certain(text) for text in ("A1O", "AIO", "A10")])
    assert (pooled.text, pooled.confidence) == ("A1O", pytest.approx(1, abs=1e-3))
