"""Plate formats help Chinese readings and leave other countries' alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.reading.formats import interpret
from retrieval.reading.lines import Line

LATIN = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
SYMBOLS = sorted(LATIN + "皖京院ЖД")


def line(*places):
    """The recogniser's output. A place is a string of sure characters, or one character's probabilities."""
    chances = [one for place in places for one in ([place] if isinstance(place, dict) else place)]
    columns = np.full((4 * len(chances) + 2, len(SYMBOLS)), 1e-8, np.float32)
    for number, chance in enumerate(chances):
        for sign, probability in (chance if isinstance(chance, dict) else {chance: 0.999}).items():
            columns[4 * number + 2, SYMBOLS.index(sign)] = probability
    return Line.decode(np.array([ord(sign) for sign in SYMBOLS]), columns, "")


@pytest.mark.parametrize(
    ("places", "text"),
    [
        (["皖A12345"], "皖A12345"),
        ([{"皖": 0.2}, "A12345"], "皖A12345"),
        ([{"R": 0.5, "京": 0.3}, "A12345"], "京A12345"),
        ([{"院": 0.8, "皖": 0.1}, "A12345"], "皖A12345"),
        (["皖AO2I45"], "皖A02145"),
        (["皖", {"8": 0.6, "B": 0.4}, "12345"], "皖B12345"),
        (["京AD12345"], "京AD12345"),
    ],
    ids=[
        "clear",
        "faint",
        "taken for a letter",
        "for another sign",
        "O and I",
        "no digit second",
        "electric",
    ],
)
def test_a_chinese_plate_is_read_under_its_format(places, text):
    assert interpret([line(*places)]).text == text


def test_a_forced_province_stays_doubtful():
    forced, clear = interpret([line({"皖": 0.05}, "A12345")]), interpret([line("皖A12345")])
    assert forced.text == clear.text
    assert forced.confidence < clear.confidence


@given(st.text(LATIN, min_size=2, max_size=10) | st.from_regex(r"[A-Z]{1,3}[0-9IO]{4,5}", fullmatch=True))
def test_latin_plates_are_left_alone(text):
    assert interpret([line(text)]).text == text


@pytest.mark.parametrize(
    ("places", "text"),
    [([{"K": 0.98, "京": 0.01}, "A12345"], "KA12345"), (["ЖД12345"], "ЖД12345"), (["A12345"], "A12345")],
    ids=["a hint against a sure letter", "another script", "no sign of a province"],
)
def test_a_format_needs_a_clear_sign(places, text):
    assert interpret([line(*places)]).text == text


def test_views_that_disagree_are_pooled():
    views = [line("KT", {"4": 0.55, "A": 0.45}, "82"), line("KT", {"A": 0.9, "4": 0.1}, "82")]
    assert interpret(views).text == "KTA82"
