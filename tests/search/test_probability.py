"""The probability parts plates that read alike, and the groups of plates follow from it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from retrieval import DEFAULT, Gallery, Reading, Stage, Verdict, build
from retrieval.reading import choose_reader
from retrieval.search import grouping
from retrieval.search.probability import LIKELY, MATCH, MatchModel
from tests.support import PLATES, ToldReader, crop, encode, photo, vehicle, write_files
from tools.demo import Shot, draw_pair, draw_photo


class Misreader:
    """The bundled reader, with the text of the first plate passed through a function."""

    identity = "misreader"

    def __init__(self, change):
        self.change = change

    def read(self, pixels):
        plates = choose_reader().read(pixels)
        return [replace(plate, reading=self.change(plate.reading, pixels)) for plate in plates[:1]]


def on_one_vehicle(plate, seed):
    twin, rng = replace(vehicle(PLATES[0]), plate=plate), np.random.default_rng(seed)
    return draw_photo(twin, Shot(zoom=rng.uniform(0.95, 1.05), turn=rng.uniform(-0.3, 0.3)), rng).pixels


def gallery_of(root, files, reader=None):
    build(write_files(root / "photos", files), root / "index", labels="none", reader=reader)
    return Gallery.open(root / "index", reader=reader)


def paths(results):
    return sorted(result.path for result in results)


def test_results_carry_probabilities_that_the_marks_follow(gallery):
    for query in (photo(PLATES[0], 100), photo(PLATES[1], 100, covered=True), photo("ZP758TC")):
        for result in gallery.search(encode(query)).final.top(len(gallery)):
            assert 0 <= result.probability <= 1
            assert result.match or result.likely or result.probability < LIKELY
            assert result.probability >= 0.5 or not result.likely
            assert result.probability >= MATCH or not result.match
    assert gallery.search_text(PLATES[0]).results[0].probability is None


def test_a_glyph_that_cannot_be_read_parts_twins_on_the_same_vehicle(tmp_path):
    reader = Misreader(lambda reading, _: Reading.certain(f"{reading.text[:3]}?{reading.text[4:]}"))
    twins = ("KT4H2XM", "KT4S2XM")
    files = {f"{plate}-{seed}.jpg": on_one_vehicle(plate, seed) for plate in twins for seed in (0, 1)}
    gallery = gallery_of(tmp_path, files, reader)
    assert sorted(map(len, gallery.groups.values())) == [2, 2]
    for plate in twins:
        query = gallery.describe(encode(on_one_vehicle(plate, 2)))
        answer = query.search()
        assert (answer.text, paths(answer.matches())) == ("KT4?2XM", [f"{plate}-0.jpg", f"{plate}-1.jpg"])
        assert paths(answer.results[:2]) == paths(answer.matches())
        for result, differing in ((answer.results[0], []), (answer.results[-1], [3])):
            characters = query.explain(result.photo).characters
            assert [place for place, each in enumerate(characters) if each.differs] == differing


def test_a_legible_other_plate_is_not_even_likely_on_the_same_vehicle(gallery):
    answer = gallery.search(encode(on_one_vehicle("ZP758TC", 0)))
    assert (answer.verdict, answer.likely()) == (Verdict.ABSENT, [])
    assert max(result.probability for result in answer.results) < 0.2


def test_the_first_plates_vehicle_is_not_likely_for_the_second(tmp_path):
    first, second = vehicle(PLATES[1]), vehicle("ZP758TC")
    files = {f"{plate}.jpg": photo(plate, covered=plate == PLATES[1]) for plate in PLATES}
    query = gallery_of(tmp_path, files).describe(
        encode(draw_pair(first, second, Shot(), np.random.default_rng(0)).pixels)
    )
    answer = query.search(plate=1)
    assert (answer.text, answer.verdict, answer.likely()) == ("ZP758TC", Verdict.ABSENT, [])


def test_a_blurred_plate_finds_its_sharp_self_by_hog_and_lbp_alone(gallery):
    alone = DEFAULT.replace(initial_weight=0, character_weight=0, geometry_weight=0, colour_weight=0)
    for plate in PLATES[:5]:
        small = cv2.resize(crop(plate, 100), (40, 12), interpolation=cv2.INTER_AREA)
        assert gallery.search(encode(small), alone).stages[Stage.RERANK].top(1)[0].label == plate


def test_a_neighbour_lifts_only_the_other_photos_of_its_plate(gallery):
    for plate in (PLATES[0], PLATES[7]):
        answer = gallery.search(encode(photo(plate, 100, covered=True)), DEFAULT.replace(expansion=1))
        (neighbour,) = answer.neighbours
        lifted = {result.photo for result in answer.final.top(99) if result.shares["expansion"] > 0}
        assert lifted == set(gallery.groups[plate]) - {neighbour.photo}


def test_a_setting_without_effect_says_why(gallery):
    covered, alone = (
        gallery.describe(encode(photo(*args, **shot)))
        for args, shot in (((PLATES[0], 100), {"covered": True}), ((PLATES[7], 100), {}))
    )
    assert "No plate was read" in covered.search().idle["character_weight"]
    assert "hog_weight" not in covered.search().idle
    assert "no other photos" in alone.search(DEFAULT.replace(expansion=1)).idle["expansion"]
    assert "only 21 photos" in alone.search().idle["shortlist"]
    assert "shortlist" not in alone.search(DEFAULT.replace(shortlist=9, kept=5)).idle


@pytest.fixture
def misread(tmp_path):
    """Five photos of one plate whose province is read in three ways, and one of a plate with a B."""

    def with_province(reading, pixels):
        if reading.text != "A7C573":
            return reading
        read = Reading.certain("浙浙浙新B"[len(pixels) - 476] + reading.text)
        read.characters["probabilities"][0, 0] = 0.5
        return read

    class WithBoxes(Misreader):
        def read(self, pixels):
            return [replace(plate, boxes=None) for plate in super().read(pixels)]

    files = {f"{seed}.jpg": photo("A7C573", seed)[: 476 + seed] for seed in range(5)}
    return gallery_of(tmp_path, files | {"other.jpg": photo(PLATES[1])}, WithBoxes(with_province))


def test_a_plates_photos_correct_each_other_in_every_kind_of_search(misread):
    own = [f"{seed}.jpg" for seed in range(5)]
    assert {name: len(photos) for name, photos in misread.groups.items()} == {"浙A7C573": 5, PLATES[1]: 1}
    for typed in ("浙A7C573", "A7C573", "浙A7C*"):
        assert [
            (result.plate, result.path)
            for result in sorted(misread.search_text(typed).matches(), key=lambda r: r.path)
        ] == [("浙A7C573", path) for path in own]
    assert paths(misread.search_text("B*").matches()) == ["other.jpg"]
    fragment = misread.search_text("C573")
    assert (fragment.verdict, paths(fragment.likely())) == (Verdict.LIKELY, own)
    assert paths(misread.search(encode(photo("A7C573", 9))).matches()) == own


def test_groups_are_stored_so_that_opening_compares_no_plates(misread, monkeypatch):
    monkeypatch.setattr(grouping, "_best_match", None)
    assert Gallery.open(misread.index.folder).groups == misread.groups


def test_a_parked_vehicle_among_passing_ones_is_found_in_every_photo(tmp_path):
    parked, rng = vehicle(PLATES[0]), np.random.default_rng(0)
    files = {f"{plate}.jpg": draw_pair(vehicle(plate), parked, Shot(), rng).pixels for plate in PLATES[1:6]}
    gallery = gallery_of(tmp_path, files)
    assert paths(gallery.search_text(PLATES[0]).matches()) == sorted(files)
    assert len(gallery.groups[PLATES[0]]) == len(gallery.groups) - 1 == 5


def test_a_faint_line_joins_the_plate_that_it_reads_as_and_no_other(tmp_path):
    class Faint:
        identity = "faint"

        def read(self, pixels):
            plates = choose_reader().read(pixels)
            return [replace(plate, probability=0.15) for plate in plates] if len(pixels) < 480 else plates

    files = {"sure.jpg": photo(PLATES[0]), "faint.jpg": photo(PLATES[0], 1)[:470]}
    files |= {f"sign-{seed}.jpg": photo(PLATES[1], seed)[:470] for seed in (0, 1)}
    gallery = gallery_of(tmp_path, files, Faint())
    assert paths(gallery.search_text("*").matches()) == ["faint.jpg", "sure.jpg"]
    answer = gallery.search(encode(photo(PLATES[0], 2)[:470]))
    assert paths(answer.results[:2]) == ["faint.jpg", "sure.jpg"]
    assert gallery.search(encode(photo(PLATES[1], 2)[:470])).matches() == []


def test_equal_sure_readings_match_although_another_reader_framed_the_plates_loosely(tmp_path):
    reader = ToldReader()
    gallery_of(tmp_path, {f"{plate}.png": reader.draw(plate) for plate in PLATES[:4]}, reader)
    for plate in PLATES[:4]:
        assert paths(Gallery.open(tmp_path / "index").search(encode(photo(plate))).matches()) == [
            f"{plate}.png"
        ]


def test_a_match_overtakes_a_better_scoring_neighbour_that_is_none(tmp_path):
    files = {f"{plate}.jpg": photo(plate) for plate in PLATES[1:4]}
    files |= {"same vehicle.jpg": on_one_vehicle("ZP758TC", 0), "same plate.jpg": crop(PLATES[0])}
    by_looks = DEFAULT.replace(text_weight=0, character_weight=0, hog_weight=0, lbp_weight=0)
    answer = gallery_of(tmp_path, files).search(encode(on_one_vehicle(PLATES[0], 1)), by_looks)
    assert answer.stages[Stage.RERANK].top(1)[0].path == "same vehicle.jpg"
    assert [result.path for result in answer.results[:2]] == ["same plate.jpg", "same vehicle.jpg"]


@pytest.mark.parametrize(("probability", "verdict"), [(0.6, Verdict.LIKELY), (0.4, Verdict.ABSENT)])
def test_a_plate_that_reads_the_same_is_absent_only_if_less_likely_than_not(
    gallery, monkeypatch, probability, verdict
):
    near = {"constant": np.log(probability / (1 - probability))}
    model = MatchModel({"near": near, "same": {"constant": 20}})
    monkeypatch.setattr("retrieval.search.verdict.shipped_model", lambda: model)
    monkeypatch.setattr("retrieval.search.probability._exclusive", lambda probabilities, _: probabilities)
    answer = gallery.search(encode(photo(PLATES[0], 100)))
    assert answer.verdict is verdict
    assert {result.label for result in answer.likely()} <= {PLATES[0]}


def test_a_smudge_on_a_surely_read_mark_does_not_part_two_photos_of_a_plate(tmp_path):
    reader = Misreader(lambda reading, _: Reading.certain(f"浙{reading.text[1:]}"))
    gallery = gallery_of(tmp_path, {f"{plate}.jpg": crop(plate) for plate in PLATES[:3]}, reader)
    query = gallery.describe(encode(crop(f"Z{PLATES[0][1:]}")))
    (match,) = query.search().matches()
    assert query.explain(match.photo).characters[0].differs
    assert match.path == f"{PLATES[0]}.jpg"
