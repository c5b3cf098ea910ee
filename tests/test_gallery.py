"""The Python API."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import retrieval
from retrieval import CLASSIC, DEFAULT, Encoding, Gallery
from retrieval.errors import SettingsError
from retrieval.reading.ppocr.reader import Reader
from tests.support import PLATES, crop, encode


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
