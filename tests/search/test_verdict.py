"""What is a match, what is only likely, and what is neither."""

from dataclasses import replace

import numpy as np
import pytest

from retrieval import Gallery, Stage, Verdict, build, read_plates
from retrieval.errors import SettingsError
from tests.support import PLATES, crop, encode, photo, vehicle, write_files
from tools.demo import Shot, draw_pair, draw_photo, stamp

STRANGER = "ZP758TC"
UNREAD = (Verdict.UNREAD, Verdict.NO_PLATE)


def labels(results):
    return [result.label for result in results]


def photos_of(gallery, plate):
    return [label for label in gallery.labels.values if label == plate]


def gallery_of(root, files):
    build(write_files(root / "photos", files), root / "index")
    return Gallery.open(root / "index")


@pytest.mark.parametrize(
    "query",
    [photo, lambda plate, seed: photo(plate, seed, light="night", view="rear"), crop],
    ids=["by day", "from behind at night", "cropped"],
)
def test_all_photos_of_the_plate_match_and_no_others(gallery, query):
    for plate in PLATES[:3]:
        answer, expected = gallery.search(encode(query(plate, 100))), photos_of(gallery, plate)
        assert (answer.verdict, answer.text) == (Verdict.FOUND, plate)
        assert labels(answer.matches()) == labels(answer.results[: len(expected)]) == expected


def test_a_stranger_is_absent(gallery):
    answer = gallery.search(encode(photo(STRANGER)))
    assert (answer.verdict, answer.matches(), answer.likely()) == (Verdict.ABSENT, [], [])
    assert len(answer.results) == 10


@pytest.mark.parametrize("near", ["RT482XM", "KT432XM", "KT482XN", "KT48XM", "KT4827XM"])
def test_a_plate_one_character_away_is_no_match_even_on_the_same_vehicle(gallery, near):
    twin = replace(vehicle(PLATES[0]), plate=near)
    answer = gallery.search(encode(draw_photo(twin, Shot(), np.random.default_rng(0)).pixels))
    assert (answer.text, answer.matches()) == (near, [])
    assert answer.results[0].label == PLATES[0]


@pytest.mark.parametrize("plate", PLATES[:4])
def test_a_covered_plate_is_likely_and_never_absent(gallery, plate):
    answer = gallery.search(encode(photo(plate, 100, covered=True)))
    assert answer.verdict in UNREAD
    assert "could not read" in answer.verdict.message.lower()
    assert (answer.matches(), labels(answer.likely())) == ([], photos_of(gallery, plate))


@pytest.mark.parametrize("plate", PLATES[5:])
@pytest.mark.parametrize("covered", [False, True])
def test_expansion_does_not_drift_from_a_plate_with_one_or_two_photos(gallery, plate, covered):
    answer, expected = gallery.search(encode(photo(plate, 100, covered=covered))), photos_of(gallery, plate)
    assert len(expected) <= 2
    assert labels(answer.results[: len(expected)]) == expected


def test_a_photo_whose_only_twin_is_itself_has_no_match(gallery, photo_folder):
    answer = gallery.search(photo_folder / PLATES[7] / "0.jpg")
    assert (answer.same_photo, answer.matches()) == ([f"{PLATES[7]}/0.jpg"], [])


def test_a_neighbour_found_by_appearance_lends_its_plate(tmp_path):
    files = {f"{plate}/front.jpg": photo(plate) for plate in PLATES[:6]}
    files |= {f"{plate}/rear.jpg": photo(plate, light="night", view="rear") for plate in PLATES[:3]}
    answer = gallery_of(tmp_path, files).search(encode(photo(PLATES[1], 100, covered=True)))
    assert labels(answer.stages[Stage.INITIAL].top(2)) != [PLATES[1]] * 2
    assert labels(answer.results[:2]) == [PLATES[1]] * 2


@pytest.mark.parametrize("plate", PLATES[:3])
def test_a_two_line_plate_is_read_whole_and_matches_its_one_line_form(gallery, plate):
    for pixels in (photo(plate, two_line=True), crop(plate, two_line=True)):
        answer = gallery.search(encode(pixels))
        assert (answer.text, labels(answer.matches())) == (plate, photos_of(gallery, plate))


@pytest.fixture(scope="module")
def pair():
    return draw_pair(vehicle(PLATES[1]), vehicle(PLATES[2]), Shot(), np.random.default_rng(0))


def test_of_several_plates_the_larger_leads_and_is_outlined(pair):
    plates = read_plates(encode(pair.pixels))
    assert [plate.text for plate in plates[:2]] == [PLATES[1], PLATES[2]]
    assert np.abs(plates[0].corners - pair.corners).max() < 0.2 * np.ptp(pair.corners[:, 0])


def test_either_of_several_plates_can_be_picked(gallery, pair):
    query = gallery.describe(encode(pair.pixels))
    for choice, plate in ((None, PLATES[1]), (0, PLATES[1]), (1, PLATES[2])):
        answer = query.search(plate=choice)
        assert labels(answer.matches()) == labels(answer.results[:3]) == photos_of(gallery, plate)
    with pytest.raises(SettingsError, match="no such plate"):
        query.search(plate=len(query.plates))


def test_a_gallery_photo_is_found_by_each_of_its_plates(tmp_path, pair):
    gallery = gallery_of(tmp_path, {"pair.jpg": pair.pixels, "other.jpg": crop(PLATES[0])})
    for plate in PLATES[1:3]:
        assert [result.path for result in gallery.search(encode(crop(plate))).matches()] == ["pair.jpg"]


@pytest.fixture(scope="module", params=["2024-05-17 08:41:07", "GX4471B"], ids=["time stamp", "sign"])
def stamped(request, tmp_path_factory):
    """A gallery with one text burnt into every photo, and a way to search it with photos that bear it too."""
    files = {f"{plate}/0.jpg": photo(plate) for plate in PLATES[:6]}
    files[f"{PLATES[6]}/covered.jpg"] = photo(PLATES[6], covered=True)
    marked = {name: stamp(pixels, request.param) for name, pixels in files.items()}
    gallery = gallery_of(tmp_path_factory.mktemp("stamped"), marked)
    return lambda pixels: gallery.search(encode(stamp(pixels, request.param)))


def test_a_text_in_every_photo_does_not_hide_the_plate(stamped):
    answer = stamped(photo(PLATES[0], 100))
    assert (answer.text, labels(answer.matches())) == (PLATES[0], [PLATES[0]])


def test_a_text_in_every_photo_makes_no_match_of_a_stranger(stamped):
    answer = stamped(photo(STRANGER))
    assert (answer.verdict, answer.matches(), answer.likely()) == (Verdict.ABSENT, [], [])


@pytest.mark.parametrize(("plate", "likely"), [(PLATES[1], [PLATES[1]]), (STRANGER, [])])
def test_a_text_in_every_photo_makes_no_match_of_a_covered_plate(stamped, plate, likely):
    answer = stamped(photo(plate, 100, covered=True))
    assert answer.verdict in UNREAD
    assert (answer.matches(), labels(answer.likely())) == ([], likely)


def test_a_read_plate_whose_vehicle_is_there_with_a_covered_plate_is_likely(tmp_path):
    files = {f"{plate}/0.jpg": photo(plate) for plate in PLATES[1:]}
    gallery = gallery_of(tmp_path, files | {f"{PLATES[0]}/0.jpg": photo(PLATES[0], covered=True)})
    answer = gallery.search(encode(photo(PLATES[0], 100)))
    assert (answer.verdict, answer.matches(), labels(answer.likely())) == (Verdict.LIKELY, [], [PLATES[0]])
