"""The locator, on the demo's drawings, which its training never saw."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.features.regions import frame, overlap
from retrieval.reading.locator import LEAST_PROBABILITY, MODEL, Locator
from retrieval.reading.looks import close_look, to_photo, wide_look
from retrieval.reading.maps import CLASSES
from tools.demo import Shot, draw_pair, draw_photo, draw_plate_crop, random_vehicle

TEXT = "AK347XH"


@pytest.fixture(scope="module")
def locator():
    return Locator()


def vehicle(**shot):
    rng = np.random.default_rng(3)
    return draw_photo(random_vehicle(rng, TEXT), Shot(**shot), rng)


def error(location, corners):
    """The worst corner's distance, as a share of the plate's width."""
    return np.linalg.norm(location.corners - corners, axis=1).max() / np.linalg.norm(corners[1] - corners[0])


@pytest.mark.parametrize(
    "shot", [{}, {"light": "night"}, {"view": "rear"}, {"turn": 0.9}, {"zoom": 0.4}], ids=str
)
def test_the_plate_is_the_one_sure_find(locator, shot):
    drawn = vehicle(**shot)
    first, *others = locator.locate(drawn.pixels)
    assert first.probability > 0.9 and error(first, drawn.corners) < 0.12
    assert all(each.probability < 0.5 for each in others)


@pytest.mark.parametrize("degrees", [35, 90, 180, 270])
def test_corners_come_in_reading_order_whichever_way_is_up(locator, degrees):
    drawn = vehicle()
    turn = cv2.getRotationMatrix2D(drawn.corners.mean(axis=0).tolist(), degrees, 1)
    first = locator.locate(cv2.warpAffine(drawn.pixels, turn, drawn.pixels.shape[1::-1]))[0]
    assert error(first, cv2.transform(drawn.corners[None], turn)[0]) < 0.12


def test_a_small_plate_in_a_large_photo_is_found(locator):
    drawn = vehicle()
    photo = np.pad(drawn.pixels, ((900, 200), (1500, 400), (0, 0)), constant_values=90)
    assert error(locator.locate(photo)[0], drawn.corners + np.array([1500, 900])) < 0.12


def test_both_of_two_vehicles_plates_are_found(locator):
    rng = np.random.default_rng(5)
    drawn = draw_pair(random_vehicle(rng, TEXT), random_vehicle(rng, "BR7H35"), Shot(), rng)
    assert sum(each.probability > 0.5 for each in locator.locate(drawn.pixels)) == 2


@pytest.mark.parametrize("scale", [0.6, 1, 8])
def test_a_picture_of_a_plate_alone_gives_its_characters(locator, scale):
    crop = cv2.resize(draw_plate_crop(TEXT, np.random.default_rng(1)), None, fx=scale, fy=scale)
    [found] = [each for each in locator.locate(crop) if each.probability > 0.5]
    clear = np.flatnonzero(found.character_scores > 0.4)
    order = clear[np.argsort(found.characters[clear, 0, 0])]
    assert "".join((CLASSES + "?")[each] for each in found.character_classes[order].argmax(axis=1)) == TEXT


def test_a_covered_plate_is_not_found(locator):
    drawn = vehicle(covered=True)
    place = drawn.corners.astype(np.float32)
    assert all(overlap(each.corners, place) == 0 for each in locator.locate(drawn.pixels))


def test_a_close_look_corrects_rough_corners(locator):
    drawn = vehicle()
    rough = (drawn.corners - drawn.corners.mean(axis=0)) * (0.75, 1.3) + drawn.corners.mean(axis=0) + 4
    assert error(locator.look_closely(drawn.pixels, rough.astype(np.float32)), drawn.corners) < 0.08


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(seed=st.integers(0, 2**32), height=st.integers(1, 400), width=st.integers(1, 900))
def test_any_picture_gives_finite_finds_in_order(locator, seed, height, width):
    noise = np.random.default_rng(seed).integers(0, 256, (4, 14, 3), dtype=np.uint8)
    found = locator.locate(cv2.resize(noise, (width, height)))
    probabilities = [each.probability for each in found]
    assert probabilities == sorted(probabilities, reverse=True)
    for each in found:
        assert LEAST_PROBABILITY <= each.probability <= 1
        assert np.isfinite(each.corners).all() and np.isfinite(each.characters).all()
        assert each.character_classes.shape == (len(each.characters), len(CLASSES) + 1)


@pytest.mark.parametrize(
    "look",
    [
        lambda photo: wide_look(photo, 288),
        lambda photo: close_look(photo, frame(700, 200) + 150),
    ],
)
def test_a_point_of_a_look_maps_back_to_the_photo(look):
    photo = np.zeros((500, 1000, 3), np.uint8)
    photo[240:260, 590:610] = 255
    picture, transform = look(photo)
    centre = np.argwhere(picture[..., 0] > 127).mean(axis=0)[::-1] + 0.5
    assert to_photo(centre, transform) == pytest.approx([600, 250], abs=2.5)


def test_the_model_is_small():
    assert MODEL.stat().st_size < 5_000_000
