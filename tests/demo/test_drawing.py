"""The drawn photos have the properties that the demo, the tests and the benchmarks rely on."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import get_args

import cv2
import numpy as np
import pytest
from PIL import Image

from tools.demo import (
    ALPHABET,
    Drawn,
    Shot,
    Vehicle,
    draw_photo,
    draw_plate_crop,
    random_plate,
    random_shot,
    random_vehicle,
    stamp,
    write_demo,
)
from tools.demo.canvas import Pixels
from tools.demo.fleet import demo_fleet
from tools.demo.plates import draw_plate
from tools.demo.vehicles import Body, View

CAR = Vehicle("KT482MX", two_line=False, body="saloon", paint=(164, 170, 178), model=1, marks=2)


def seeded(seed: int = 0) -> np.random.Generator:
    return np.random.default_rng(seed)


def grey(pixels: Pixels) -> Pixels:
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


def likeness_to_plate(drawn: Drawn, vehicle: Vehicle) -> float:
    """Correlation between the flat plate and what lies within the reported corners."""
    face = grey(draw_plate(vehicle.plate, vehicle.two_line))
    height, width = face.shape
    flat = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    homography = cv2.getPerspectiveTransform(drawn.corners.astype(np.float32), flat)
    seen = cv2.warpPerspective(grey(drawn.pixels), homography, (width, height))
    return float(np.corrcoef(seen.ravel(), cv2.blur(face, (7, 7)).ravel())[0, 1])


def keypoint_matches(first: Pixels, second: Pixels) -> int:
    ours, theirs = (cv2.SIFT.create().detectAndCompute(grey(photo), None)[1] for photo in (first, second))
    neighbours = cv2.BFMatcher().knnMatch(ours, theirs, k=2)
    return sum(best.distance < 0.7 * runner_up.distance for best, runner_up in neighbours)


def one_apart(first: str, second: str) -> bool:
    return len(first) == len(second) and sum(a != b for a, b in zip(first, second, strict=True)) == 1


def plates_in(folder: Path) -> Counter[str]:
    return Counter(path.parent.name for path in folder.rglob("*.webp"))


@pytest.fixture(scope="module")
def demo(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("demo")
    write_demo(folder)
    return folder


def test_plates_mix_letters_and_digits() -> None:
    rng = seeded()
    plates = [random_plate(rng) for _ in range(200)]
    assert {len(plate) for plate in plates} == {6, 7}
    assert set("".join(plates)) == set(ALPHABET)
    assert not set(ALPHABET) & set("IOQ")
    assert not any(plate.isalpha() or plate.isdigit() for plate in plates)


@pytest.mark.parametrize("two_line", [False, True])
def test_characters_touch_neither_each_other_nor_the_border(two_line: bool) -> None:
    for character in ALPHABET:
        face = grey(draw_plate(character * 7, two_line))
        ink = cv2.absdiff(face, np.full_like(face, face[0, 0])) > 60
        shapes, _ = cv2.connectedComponents(ink.astype(np.uint8))
        assert shapes == 7 + 2, character  # with the border and the ground


def test_the_seed_alone_decides_a_photo() -> None:
    def photo(seed: int) -> Pixels:
        rng = seeded(seed)
        return draw_photo(random_vehicle(rng), random_shot(rng), rng).pixels

    first, other, again = photo(1), photo(2), photo(1)
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("body", get_args(Body))
@pytest.mark.parametrize("view", get_args(View))
@pytest.mark.parametrize("two_line", [False, True])
def test_the_corners_frame_the_plate(body: Body, view: View, two_line: bool) -> None:
    vehicle = replace(CAR, body=body, two_line=two_line)
    drawn = draw_photo(vehicle, Shot(view=view, turn=0.8, roll=-3), seeded())
    assert drawn.pixels.shape == (480, 480, 3)
    assert drawn.pixels.dtype == np.uint8
    assert likeness_to_plate(drawn, vehicle) > 0.8


@pytest.mark.parametrize(
    ("shot", "most"),
    [
        (Shot(covered=True), 0.25),
        (Shot(mud=1), 0.4),
        (Shot(hidden=0.5), 0.75),
        (Shot(glare=1), 0.8),
        (Shot(blur=12), 0.75),
    ],
)
def test_hard_conditions_spoil_the_plate(shot: Shot, most: float) -> None:
    assert likeness_to_plate(draw_photo(CAR, shot, seeded()), CAR) < most


def test_night_is_dark_but_the_plate_shows() -> None:
    day, night = (draw_photo(CAR, shot, seeded()) for shot in (Shot(), Shot(light="night")))
    assert np.median(night.pixels) < np.median(day.pixels) / 2
    assert likeness_to_plate(night, CAR) > 0.8


def test_keypoints_tell_a_vehicle_from_its_look_alike_without_the_plate() -> None:
    query = draw_photo(CAR, Shot(covered=True, turn=0.4, zoom=0.95), seeded(1)).pixels
    itself, look_alike, unrelated = (
        keypoint_matches(query, draw_photo(vehicle, Shot(), seeded(2)).pixels)
        for vehicle in (CAR, replace(CAR, marks=3), replace(CAR, marks=3, model=4))
    )
    assert itself > look_alike > unrelated


def test_a_crop_shows_its_own_plate() -> None:
    crop, same, other = (draw_plate_crop(plate, seeded()) for plate in ("KT482MX", "KT482MX", "KT482MA"))
    changed_columns = np.flatnonzero((crop != other).any(axis=(0, 2)))
    assert crop.shape == (56, 160, 3)
    assert np.array_equal(crop, same)
    assert changed_columns.min() > 115


def test_a_stamp_changes_only_a_corner_of_a_copy() -> None:
    photo = np.full((480, 480, 3), 120, np.uint8)
    stamped = stamp(photo, "2031-04-05 08:15:42")
    rows, columns = np.nonzero((stamped != 120).any(axis=2))
    assert (photo == 120).all()
    assert stamped.max() > 240
    assert rows.max() < 40 and columns.max() < 300


@pytest.mark.parametrize("seed", range(3))
def test_the_fleet_is_confusable_and_uses_every_character(seed: int) -> None:
    fleet = demo_fleet(seeded(seed))
    kinds = {(a.model == b.model, one_apart(a.plate, b.plate)) for a, b in combinations(fleet, 2)}
    uses = Counter("".join(vehicle.plate for vehicle in fleet))
    assert kinds == {(True, True), (True, False), (False, True), (False, False)}
    assert min(uses[character] for character in ALPHABET) >= 2
    assert {vehicle.body for vehicle in fleet} == set(get_args(Body))
    assert sum(vehicle.two_line for vehicle in fleet) == 2


def test_the_gallery_is_uneven_and_small(demo: Path) -> None:
    counts = plates_in(demo / "gallery")
    assert (len(counts), counts.total()) == (40, 250)
    assert (min(counts.values()), max(counts.values())) == (1, 12)
    for part, limit in (("gallery", 4_200_000), ("queries", 1_200_000)):
        assert sum(path.stat().st_size for path in (demo / part).rglob("*.webp")) <= limit


def test_queries_are_new_photos_filed_by_kind_and_plate(demo: Path) -> None:
    counts = {kind.name: plates_in(kind).total() for kind in (demo / "queries").iterdir()}
    paths = list(demo.rglob("*.webp"))
    assert counts == {
        "day": 6, "night": 6, "crop": 6, "far": 30, "covered": 20, "glare": 20, "stranger": 3, "pair": 2,
    }  # fmt: skip
    assert len({path.read_bytes() for path in paths}) == len({path.name for path in paths}) == len(paths)
    assert all(path.name.startswith(f"{path.parent.name}_") for path in paths)
    with Image.open(next((demo / "queries/far").rglob("*.webp"))) as far:
        assert far.size == (160, 160)


def test_only_strangers_are_missing_from_the_gallery(demo: Path) -> None:
    known, strangers = set(plates_in(demo / "gallery")), set(plates_in(demo / "queries/stranger"))
    assert set(plates_in(demo / "queries")) - known == strangers
    assert any(one_apart(stranger, plate) for stranger in strangers for plate in known)
