"""Formats settle doubtful characters, and leave clear ones and unusual plates alone."""

import itertools
import tomllib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.reading.decoding import Posterior
from retrieval.reading.evidence import PlaceEvidence
from retrieval.reading.formats import ALPHABET, SOURCE, Formats, expand, known_formats, may_lack_mark
from retrieval.reading.places import CharacterPlace
from retrieval.reading.readings import UNREAD
from retrieval.reading.weights import fitted_weights

SIGNS = "".join(map(chr, ALPHABET))
LATIN = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def read(*parts, unboxed=()):
    """A part is a string of clear characters, or one place's probabilities. The locator boxed each place."""
    seen = [one for part in parts for one in ([part] if isinstance(part, dict) else part)]
    places = [CharacterPlace(number, -1 if number in unboxed else number) for number in range(len(seen))]
    for place, one in zip(places, seen, strict=True):
        place.seen.append(np.zeros(len(ALPHABET)))
        for sign, probability in (one if isinstance(one, dict) else {one: 0.999}).items():
            place.seen[0][SIGNS.index(sign)] = probability
    classes = np.full((len(places), 37), 1 / 37)
    classes[[not one for one in seen], -1] = 0.5
    evidence = PlaceEvidence.of(places, np.full(len(places), 0.85), classes)
    posterior = Posterior.of(*evidence.likelihoods(fitted_weights().characters), known_formats())
    return posterior.reading(np.full(len(places), UNREAD))


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        ([{"H": 0.6, "M": 0.4}, "H47ZX4821"], "MH47ZX4821"),
        (["MH47", {"2": 0.6, "Z": 0.4}, "X4821"], "MH47ZX4821"),
        (["K482T", {"X": 0.4, "Z": 0.6}, "197"], "K482TX197"),
        (["皖", {"8": 0.6, "B": 0.4}, "12345"], "皖B12345"),
        ([{"皖": 0.2}, "A12345"], "皖A12345"),
        ([{"R": 0.5, "京": 0.3}, "A12345"], "京A12345"),
        ([{"?": 0.8, "皖": 0.1}, "A12345"], "皖A12345"),
    ],
)
def test_a_format_settles_a_doubtful_character(parts, text):
    assert read(*parts).text == text


@pytest.mark.parametrize(
    ("seen", "text"), [("皖AO2I45", "皖A02145"), ("MHO2AB48I1", "MH02AB4811"), ("G0FISHN", "GOFISHN")]
)
def test_a_format_settles_o_or_0_and_i_or_1(seen, text):
    assert read(seen).text == text


@given(st.text(LATIN, min_size=1, max_size=12))
def test_a_clear_reading_is_never_overruled(text):
    reading, merged = read(text), str.maketrans("OI", "01")
    assert reading.text.translate(merged) == text.translate(merged)
    assert reading.confidence > 0.99


def test_a_clear_character_stays_though_another_would_fit_a_format():
    assert read({"H": 0.995, "M": 0.005}, "H47ZX4821").text == "HH47ZX4821"


def test_a_faint_character_counts_if_it_has_a_box():
    assert read("KT4", {"7": 0.3}, "2XM").text == "KT472XM"
    assert read("KT482XM", {"1": 0.3}, unboxed=[7]).text == "KT482XM"


def test_a_glyph_that_is_seen_but_not_read_stays_in_the_text():
    reading = read("247", {}, "5831")
    assert reading.text == "247?5831"
    assert reading.confidence <= 7 / 8


def test_a_doubt_that_no_format_settles_is_kept():
    (place,) = read("KT4", {"8": 0.55, "3": 0.45}, "2XM").characters[3:4]
    assert place["codes"][:2].tolist() == [ord("8"), ord("3")]
    assert 0.5 < place["probabilities"][0] < 0.7


def test_a_pattern_stands_for_all_its_shapes():
    assert expand("(A|B[C-E]) @{0,1} #", "XY") == [
        (*start, *letter, "0123456789") for start in (["A"], ["B", "CDE"]) for letter in ([], ["XY"])
    ]


def test_at_least_30_countries_have_formats_of_known_characters():
    countries = tomllib.loads(SOURCE)
    assert len(countries) > 30
    for country in countries.values():
        for pattern in country["patterns"]:
            shapes = expand(pattern, country.get("letters", "A-Z"))
            assert all(0 < len(shape) <= 12 and set("".join(shape)) <= set(SIGNS) for shape in shapes), (
                pattern
            )


@given(st.integers(0, 10**6))
def test_weighing_equals_a_sum_over_every_text(seed):
    formats = Formats.of(
        {"a": {"vehicles": 4, "patterns": ["[AB][12]"]}, "b": {"vehicles": 1, "patterns": ["A[A1]"]}}
    )
    likelihoods = np.random.default_rng(seed).random((2, len(SIGNS)))
    joint = np.zeros((len(SIGNS), len(SIGNS)))
    for share, texts in ((2 / 3, list(itertools.product("AB", "12"))), (1 / 3, ["AA", "A1"])):
        for first, second in texts:
            joint[SIGNS.index(first), SIGNS.index(second)] += share / len(texts) * 36**2
    joint *= np.outer(*likelihoods)
    evidence, posterior = formats.weigh(likelihoods)
    assert evidence == pytest.approx(joint.sum())
    np.testing.assert_allclose(posterior, [joint.sum(axis=1), joint.sum(axis=0)] / joint.sum(), atol=1e-9)


@pytest.mark.parametrize(
    ("text", "may"), [("A12345", True), ("AD12345", True), ("ABCDE1", False), ("A123", False)]
)
def test_only_a_whole_chinese_body_may_lack_its_province(text, may):
    assert may_lack_mark(text) == may
