"""How many characters of two readings surely differ."""

import numpy as np
import pytest

from retrieval import Reading
from retrieval.cues.alignment import compare
from retrieval.index.tables import PLATES, set_reading


def conflict(first, second):
    rows = np.zeros(1, PLATES.dtype)
    set_reading(rows[0], second)
    return compare(first, rows).conflict[0]


def unsure_at(text, place):
    reading = Reading.certain(text)
    reading.characters["probabilities"][place, 0] = 0.3
    return reading


def test_an_unsure_letter_excuses_a_missing_character_but_an_unsure_mark_does_not():
    whole = Reading.certain("浙A3F510")
    assert conflict(whole, unsure_at("浙A3F10", 1)) < 0.2
    assert conflict(whole, unsure_at("浙A3F10", 0)) == pytest.approx(1, abs=0.01)
