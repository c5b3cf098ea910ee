"""The Python API."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import retrieval
from retrieval import CLASSIC, DEFAULT, Encoding, Gallery, Stage
from retrieval.errors import SettingsError
from retrieval.index.segment import Segment
from retrieval.reading.reader import Reader
from tests.support import PLATES, FixedReader, crop, crops, encode, photo, write_files


def test_every_public_name_exists():
    assert all(getattr(retrieval, name) is not None for name in retrieval.__all__)


def test_a_path_a_string_and_bytes_give_one_answer(gallery, query_folder):
    path = query_folder / PLATES[0] / "new.jpg"
    answers = {
        json.dumps(gallery.search(source).to_dict()) for source in (path, str(path), path.read_bytes())
    }
    assert len(answers) == 1


def test_a_described_photo_is_ranked_again_without_being_read_again(gallery, monkeypatch):
    query = gallery.describe(encode(crop(PLATES[0])))
    monkeypatch.setattr(Reader, "read", None)
    assert query.search(CLASSIC).results != query.search(DEFAULT).results


def test_threads_that_share_a_gallery_get_the_answers_of_one_alone(gallery, index_folder):
    photos = [encode(crop(plate)) for plate in PLATES[:4]]
    ways = (DEFAULT, CLASSIC, DEFAULT.replace(encoding=Encoding.VLAD))
    jobs = [(photo, settings) for settings in ways for photo in photos]
    shared = Gallery.open(index_folder)  # a fresh one, so that the threads race to set up its look-ups
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda job: shared.search(*job).to_dict(), jobs))
    assert together == [gallery.search(*job).to_dict() for job in jobs]


def test_threads_can_share_a_query(gallery):
    ways = [DEFAULT.replace(shortlist=length, expansion=length % 4) for length in range(1, 19)]
    shared = gallery.as_query(0)
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda settings: shared.search(settings).final, ways))
    for settings, ranking in zip(ways, together, strict=True):
        assert ranking.scores == pytest.approx(gallery.as_query(0).search(settings).final.scores, abs=1e-5)


def test_a_folder_without_models_is_named(index_folder, tmp_path):
    with pytest.raises(SettingsError, match=r"\.onnx"):
        Gallery.open(index_folder, models=tmp_path)


def test_a_users_reader_serves_building_searching_and_reading(tmp_path):
    reader, data = FixedReader("TOY 42"), encode(crop(PLATES[2]))
    retrieval.build(write_files(tmp_path / "photos", crops(PLATES[:2])), tmp_path / "index", reader=reader)
    answer = Gallery.open(tmp_path / "index", reader=reader).search(data)
    assert (answer.text, [result.plate for result in answer.matches()]) == ("TOY42", ["TOY42"] * 2)
    assert [plate.text for plate in retrieval.read_plates(data, reader=reader)] == ["TOY42"]
    with pytest.raises(SettingsError, match="not both"):
        retrieval.read_plates(data, tmp_path, reader=reader)


@pytest.mark.parametrize("settings", [DEFAULT, CLASSIC, CLASSIC.replace(encoding=Encoding.VLAD)])
def test_added_photos_are_found_in_the_new_gallery_alone(gallery, settings):
    mine = gallery.with_photos({"mine.jpg": encode(photo("ZP758TC")), "copy.jpg": encode(photo(PLATES[0]))})
    query = gallery.describe(encode(photo("ZP758TC", 1)))
    answer = mine.search(query, settings)
    assert (len(mine), answer.stages[Stage.INITIAL].top(1)[0].path) == (len(gallery) + 1, "mine.jpg")
    assert [(result.path, result.label) for result in answer.matches()] == [("mine.jpg", None)]
    assert [result.path for result in mine.search_text("ZP758TC").matches()] == ["mine.jpg"]
    assert mine.thumbnail(len(gallery)).startswith(b"RIFF")
    assert query.search(settings).matches() == gallery.search_text("ZP758TC").matches() == []


def test_adding_photos_builds_none_of_the_shared_look_ups_again(gallery, monkeypatch):
    query, tables_read = gallery.describe(encode(photo("ZP758TC"))), []
    table = Segment.table
    monkeypatch.setattr(
        Segment, "table", lambda segment, *which: tables_read.append(len(segment)) or table(segment, *which)
    )
    query.search()
    tables_read.clear()
    gallery.with_photos({"mine.jpg": query}).search(encode(photo("ZP758TC", 1)))
    assert set(tables_read) == {1}


@pytest.mark.parametrize("count", [0, 1, 7])
def test_a_limited_gallery_finds_only_its_photos(gallery, count):
    some = gallery.among(range(count))
    for answer in (some.search(encode(crop(PLATES[0]))), some.search_text("*")):
        for ranking in answer.stages.values():
            assert sorted(ranking.photos.tolist()) == list(range(count))
        assert not (answer.is_match | answer.is_likely)[count:].any()
        assert all(neighbour.photo < count for neighbour in answer.neighbours)
