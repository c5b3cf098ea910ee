"""Each alteration does what its name says, and the same each time."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval import Alterations
from retrieval.errors import SettingsError
from retrieval.evaluation.alterations import USUAL_STRENGTH, alter
from retrieval.features.regions import frame

NAMES = list(Alterations.model_fields)
PIXELS = np.random.default_rng(0).integers(60, 200, (200, 300, 3), np.uint8)
PLATE = frame(96, 24) + np.float32([100, 120])


def altered(seed="a", **strengths):
    return alter(PIXELS, PLATE, Alterations(**strengths), seed)


def test_no_strength_changes_nothing():
    assert np.array_equal(altered(), PIXELS)


@pytest.mark.parametrize(
    ("name", "what_is_left"),
    [
        ("far", lambda pixels: pixels.size),
        ("blurred", lambda pixels: cv2.Laplacian(pixels, cv2.CV_32F).var()),
        ("dark", lambda pixels: pixels.mean()),
        ("glare", lambda pixels: (255 - pixels[120:144, 100:196]).mean()),
        ("tilted", lambda pixels: (pixels != pixels[0, 0]).any(axis=2).mean()),
        ("covered", lambda pixels: (pixels == PIXELS).mean()),
    ],
)
def test_more_strength_leaves_less(name, what_is_left):
    left = [what_is_left(altered(**{name: strength})) for strength in (0, 0.3, 0.6, 1)]
    assert (np.diff(left) < 0).all()


def test_the_farthest_plate_is_twelve_pixels_wide():
    assert altered(far=1).shape == (25, 38, 3)


def test_a_cover_hides_its_share_of_the_plate_and_little_else():
    changed = (altered(covered=0.5) != PIXELS).any(axis=2)
    assert changed[120:144, 100:196].mean() == pytest.approx(0.5, abs=0.03)
    changed[115:150, 95:202] = False
    assert not changed.any()


def test_the_seed_alone_decides_the_chance_parts():
    strengths = {"dark": 0.5, "glare": 0.5, "covered": 0.5}
    assert np.array_equal(altered("a", **strengths), altered("a", **strengths))
    assert not np.array_equal(altered("a", **strengths), altered("b", **strengths))


@settings(max_examples=60)
@given(
    st.tuples(st.integers(1, 90), st.integers(1, 90)),
    st.none() | st.tuples(st.integers(0, 200), st.integers(0, 60), st.integers(-50, 100)),
    st.builds(Alterations, **dict.fromkeys(NAMES, st.sampled_from([0, 0.05, 0.5, 1]))),
)
def test_any_photo_and_any_plate_give_a_photo_and_leave_the_source_alone(size, place, alterations):
    source = PIXELS[: size[0], : size[1]].copy()
    result = alter(source, place and frame(*place[:2]) + place[2], alterations, "a")
    assert (result.dtype, result.shape[2]) == (np.uint8, 3)
    assert result.size
    assert np.array_equal(source, PIXELS[: size[0], : size[1]])


def test_words_name_the_strengths():
    assert Alterations.parse(["far", "dark=0.25"]) == Alterations(far=USUAL_STRENGTH, dark=0.25)


@pytest.mark.parametrize("word", ["foggy", "far=2", "far=", "far=nan", "=1"])
def test_a_wrong_word_is_refused_with_the_choices(word):
    with pytest.raises(SettingsError, match="far, blurred, dark"):
        Alterations.parse([word])
