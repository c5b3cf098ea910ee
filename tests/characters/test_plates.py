from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.characters import crop_plate, cut_plate, learn_from_plates, locate_plate, read_plate
from retrieval.errors import LabelError, PhotoError
from retrieval.features.regions import frame
from retrieval.reading import Plate, Reading
from tools.demo import Shot, draw_photo, draw_plate_crop, random_vehicle

TEXT = "AK147XH"


@pytest.fixture
def plate():
    return draw_plate_crop(TEXT, np.random.default_rng(1))


def tilted(plate, degrees, slant):
    padded = cv2.copyMakeBorder(plate, 20, 20, 15, 15, cv2.BORDER_REPLICATE)
    height, width = padded.shape[:2]
    warp = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    warp[0] += [0, slant, -slant * height / 2]
    return cv2.warpAffine(padded, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda plate: plate, id="as-drawn"),
        pytest.param(lambda plate: 255 - plate, id="reversed"),
        pytest.param(lambda plate: plate[..., 1], id="grey"),
        pytest.param(lambda plate: plate // 8, id="dark"),
        pytest.param(lambda plate: cv2.resize(plate, None, fx=8, fy=8), id="large"),
        pytest.param(lambda plate: cv2.resize(plate, (96, 34), interpolation=cv2.INTER_AREA), id="small"),
        pytest.param(lambda plate: tilted(plate, 0, 0), id="wide-margin"),
        pytest.param(lambda plate: tilted(plate, 12, 0), id="tilted"),
        pytest.param(lambda plate: tilted(plate, -5, 0.25), id="slanted"),
        pytest.param(lambda plate: (plate * np.linspace(0.4, 1, 160)[:, None]).astype(np.uint8), id="shadow"),
    ],
)
def test_an_unseen_plate_is_read(plate_model, plate, change):
    assert read_plate(plate_model, change(plate)).text == TEXT


def test_a_plate_of_two_rows_is_read_from_the_top(plate_model):
    assert (
        read_plate(plate_model, draw_plate_crop(TEXT, np.random.default_rng(1), two_line=True)).text == TEXT
    )


def test_a_plate_is_found_on_a_vehicle(plate_model):
    rng = np.random.default_rng(3)
    photo = draw_photo(random_vehicle(rng, TEXT), Shot(), rng).pixels
    assert read_plate(plate_model, locate_plate(photo)).text == TEXT


def test_a_plate_is_found_by_the_given_reader(plate_model, plate):
    photo = np.pad(plate, ((300, 20), (200, 20), (0, 0)))
    corners = frame(*plate.shape[1::-1]) + np.float32([200, 300])
    reader = SimpleNamespace(identity="toy", read=lambda pixels: [Plate(Reading.certain("X"), corners)])
    assert read_plate(plate_model, locate_plate(photo, reader)).text == TEXT


def test_a_plate_is_cropped_to_its_characters_boxes():
    photo = np.zeros((200, 400, 3), np.uint8)
    photo[80:120, 120:280] = 255
    boxes = np.array([frame(30, 40) + np.float32([left, 80]) for left in (120, 250)])
    picture = crop_plate(photo, Plate(Reading.certain("AB"), frame(400, 200), boxes=boxes))
    assert 0.6 < (picture > 127).mean() < 0.8


def test_borders_rivets_and_emblems_are_passed_over_and_strokes_stay_together(draw):
    plate = np.full((70, 300, 3), 255, np.uint8)
    cv2.rectangle(plate, (3, 3), (296, 66), (0, 0, 0), 2)
    for left in (16, 26, 36):  # 川
        plate[15:55, left : left + 4] = 0
    for left, character in zip((52, 112, 148, 184, 250), "A4827", strict=True):
        plate[15:55, left : left + 25] = cv2.resize(draw(character, 60, 0, 1, 0), (25, 40))[..., None]
    for centre in ((94, 35), (80, 10), (200, 10)):  # a separator and two rivets
        cv2.circle(plate, centre, 3, (0, 0, 0), -1)
    cv2.ellipse(plate, (229, 35), (9, 19), 0, 0, 360, (220, 30, 30), 5)  # an emblem shaped like a 0
    cut = cut_plate(plate)
    centres = [(left + right) / 2 * 300 / cut.picture.shape[1] for left, _, right, _ in cut.boxes]
    assert centres == pytest.approx([28, 64, 124, 160, 196, 262], abs=4)


@settings(max_examples=40)
@given(seed=st.integers(0, 2**32), height=st.integers(1, 90), width=st.integers(1, 300))
def test_any_picture_gives_ordered_boxes_inside_the_cut(seed, height, width):
    noise = np.random.default_rng(seed).integers(0, 256, (3, 14), dtype=np.uint8)
    cut = cut_plate(cv2.cvtColor(cv2.resize(noise, (width, height)), cv2.COLOR_GRAY2RGB))
    sides = [0, *(side for left, _, right, _ in cut.boxes for side in (left, right)), cut.picture.shape[1]]
    assert sides == sorted(sides)
    assert len(cut.characters) == len(cut.boxes)


def test_a_blank_plate_is_named(plate_model):
    with pytest.raises(PhotoError, match=r"grey\.png: the image is blank"):
        read_plate(plate_model, np.full((40, 120, 3), 128, np.uint8), name="grey.png")


def test_plates_that_do_not_fit_their_label_are_skipped(plates, plate):
    wrong = [(plate, "AK1"), (plate, "2222222"), (np.zeros_like(plate), TEXT)]
    learnt = learn_from_plates([*plates[:15], (plate, "ak-147 xh"), *wrong])
    assert (learnt.fitted, learnt.skipped) == (16, 3)
    assert "".join(learnt.model.samples.labels) == "".join(text for _, text in plates[:15]) + TEXT


def test_labels_may_omit_the_leading_character(plates):
    learnt = learn_from_plates((picture, text[1:]) for picture, text in plates[:15])
    assert "".join(learnt.model.samples.labels) == "".join(f"?{text[1:]}" for _, text in plates[:15])


def test_nothing_to_learn_from_is_an_error(plate):
    with pytest.raises(LabelError, match="none of the 1 plate pictures"):
        learn_from_plates([(plate, "A1")])
