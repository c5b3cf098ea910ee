"""Typed plates and their wildcards."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from retrieval import Verdict
from retrieval.errors import SettingsError
from retrieval.search.grouping import groups_of
from retrieval.search.typed import EXACT, LOOK_ALIKE, SAME_SHAPE, _group_tiers, fit_tiers, tidy
from tests import support

READINGS = st.text("AB8O0I1", max_size=6)
PATTERNS = st.text("AB8O0I1?*", min_size=1, max_size=6)
PLATES = st.text("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", min_size=1, max_size=8)


def fits(pattern, reading):
    if not pattern:
        return not reading
    if pattern[0] == "*":
        return any(fits(pattern[1:], reading[start:]) for start in range(len(reading) + 1))
    return bool(reading) and pattern[0] in ("?", reading[0]) and fits(pattern[1:], reading[1:])


@given(PATTERNS, st.lists(READINGS, max_size=30))
def test_the_exact_tier_is_what_a_plain_matcher_finds(pattern, readings):
    tiers = fit_tiers(tidy(pattern), readings)
    assert (tiers == EXACT).tolist() == [bool(reading) and fits(pattern, reading) for reading in readings]


@given(PLATES, st.data())
def test_hiding_characters_behind_wildcards_never_loses_the_plate(plate, data):
    pattern = "".join(data.draw(st.sampled_from([sign, "?", "*", f"*{sign}"])) for sign in plate)
    assert fit_tiers(tidy(pattern), [plate]).tolist() == [EXACT]


@given(PLATES, st.data())
def test_case_width_spaces_and_dashes_do_not_count(plate, data):
    forms = [[sign, sign.lower(), f" {sign}-", f"{sign}·", chr(ord(sign) + 0xFEE0)] for sign in plate]
    assert tidy("".join(data.draw(st.sampled_from(form)) for form in forms)) == plate


@given(st.text(max_size=14))
@example("[A-Z]+(\\")
@example("*?" * 7)
def test_any_text_is_searched_or_refused(gallery, typed):
    try:
        answer = gallery.search_text(typed)
    except SettingsError:
        return
    assert sorted(answer.final.photos) == list(range(len(gallery)))
    assert answer.final.scores.tolist() == sorted(answer.final.scores, reverse=True)
    matches = [result.match for result in answer.final.top(len(gallery))]
    assert matches == sorted(matches, reverse=True)


def test_look_alikes_rank_after_exact_readings_and_before_parts():
    tiers = fit_tiers("B0I5", ["B0I5", "BO15", "801S", "XB0I5X", "B0I7"]).tolist()
    assert tiers == sorted(set(tiers), reverse=True)
    assert tiers[-1] == 0


def test_a_province_may_be_missing_on_either_side():
    readings = ["皖A12345", "A12345", "京A12345", "皖B12345"]
    assert fit_tiers("A12345", readings).tolist() == [EXACT, EXACT, EXACT, 0]
    assert fit_tiers("皖A12345", readings).tolist() == [EXACT, SAME_SHAPE, LOOK_ALIKE, 0]
    assert fit_tiers("皖*", readings).tolist() == [EXACT, 0, 0, EXACT]


def test_a_typed_province_with_wildcards_keeps_readings_without_one():
    assert fit_tiers("浙A0C*", ["浙A0C573", "A0C573", "新A0C573", "浙B0C573"]).tolist() == [
        EXACT,
        SAME_SHAPE,
        LOOK_ALIKE,
        0,
    ]


def test_an_unread_glyph_may_be_a_typed_one_of_another_script():
    assert fit_tiers(tidy("247무5831"), ["247?5831", "247가5831", "24715831"]).tolist() == [LOOK_ALIKE, 0, 0]


@pytest.mark.parametrize("typed", ["KT482XM", "kt-482 xm", "KT4?2XM", "KT*", "*482*", "КТ482ХМ"])
def test_a_typed_plate_finds_its_photos(gallery, typed):
    answer = gallery.search_text(typed)
    assert answer.verdict is Verdict.FOUND
    assert [(result.label, result.rank) for result in answer.matches()] == [
        ("KT482XM", n) for n in range(1, 5)
    ]


@pytest.mark.parametrize(("typed", "likely"), [("KT4B2XM", True), ("482XM", True), ("KT472XM", False)])
def test_a_near_miss_ranks_first_but_is_no_match(gallery, typed, likely):
    answer = gallery.search_text(typed)
    best = answer.results[0]
    assert (answer.verdict, answer.matches()) == (Verdict.LIKELY if likely else Verdict.ABSENT, [])
    assert (best.label, best.likely) == ("KT482XM", likely)


@pytest.mark.parametrize("typed", ["", " - ", "A" * 40])
def test_what_cannot_be_a_plate_is_refused(gallery, typed):
    with pytest.raises(SettingsError, match="plate"):
        gallery.search_text(typed)


@given(
    st.sampled_from(support.PLATES),
    st.lists(st.tuples(st.integers(0, 7), st.sampled_from("?*0O8B2Z皖")), max_size=3),
)
def test_a_search_skips_no_group_that_fits(gallery, plate, changes):
    for place, sign in changes:
        plate = plate[:place] + sign + plate[place + 1 :]
    expected = fit_tiers(tidy(plate), gallery.index.cached(groups_of).texts)
    assert _group_tiers(gallery.index, tidy(plate)).tolist() == expected.tolist()
