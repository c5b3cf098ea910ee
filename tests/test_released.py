"""What release 1.0.0 saved still opens, and programs that follow its manual still run.

The fixtures are never made again: a release that cannot use them breaks its users' data.
"""

import json
import shutil

import pytest

from retrieval import CLASSIC, DEFAULT, Encoding, Gallery, Settings, Stage, build, read_plates
from retrieval.index.manifest import FORMAT
from retrieval.index.store import Index
from tests.support import FIXTURES, PLATES, crop, encode, read_files, write_files


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(FIXTURES / "index-v1", tmp_path / "released")


def test_the_index_opens_whole_without_its_photos_and_is_not_written_to(released):
    index, names = released / "index", sorted(read_files(released / "photos"))
    shutil.rmtree(released / "photos")
    before = read_files(index)
    assert Index.open(index, thorough=True).manifest.format == 1
    gallery = Gallery.open(index)
    assert sorted(gallery.paths) == names
    for photo, label in enumerate(gallery.labels.values):
        query = gallery.as_query(photo)
        assert (query.plates[0].text, query.preview.ndim) == (label, 3)
        assert query.explain((photo + 1) % len(gallery)).plates is not None
    expected = {name for name in names if name.startswith(PLATES[0])}
    query = gallery.describe(encode(crop(PLATES[0], 50)))
    answers = [query.search(way) for way in (DEFAULT, CLASSIC, DEFAULT.replace(encoding=Encoding.VLAD))]
    for answer in (*answers, gallery.search_text(PLATES[0])):
        assert {result.path for result in answer.matches()} == expected != set()
    assert {result.path for result in answers[0].results[:2]} == expected
    assert read_files(index) == before


def test_indexing_renews_the_index(released):
    report = build(write_files(released / "photos", {"new.jpg": crop(PLATES[7])}), released / "index")
    gallery = Gallery.open(released / "index")
    assert (report.photos, report.added, report.removed) == (6, 1, 0)
    assert (gallery.index.manifest.format, gallery.is_outdated()) == (FORMAT, False)
    assert [result.path for result in gallery.search_text(PLATES[7]).matches()] == ["new.jpg"]
    assert not list(released.glob("index/*/vlad.bin"))


def test_a_full_settings_file_keeps_every_value():
    saved = json.loads((FIXTURES / "settings-v1.json").read_text())
    assert len(saved) == 17
    assert saved.items() <= Settings.load(FIXTURES / "settings-v1.json").model_dump(mode="json").items()


def test_the_manuals_python_example_runs(released, query_folder):
    car = query_folder / PLATES[0] / "new.jpg"
    report = build(str(released / "photos"), str(released / "my-index"))
    assert (report.photos, report.added, report.removed, report.skipped) == (5, 5, 0, ())
    gallery = Gallery.open(str(released / "my-index"))
    answer = gallery.search(str(car))
    assert (answer.verdict, answer.text, len(answer.matches())) == ("found", PLATES[0], 2)
    best = answer.stages[Stage.RERANK].top(5)[0]
    assert best.path.startswith(PLATES[0])
    assert best.score > 0 < best.cues["text"]
    query = gallery.describe(str(car))
    assert query.search(DEFAULT.replace(hog_weight=1.0)).results != query.search(CLASSIC).results
    assert query.explain(answer.results[0].photo).characters
    assert len(gallery.search_text("KT4?2*").matches()) == 2
    assert gallery.evaluate(queries=str(query_folder)).mean_average_precision > 0.9
    assert read_plates(str(car))[0].text == PLATES[0]


@pytest.mark.parametrize("preset", ["default", "classic"])
def test_the_manuals_json_keys_are_printed(cli, query_folder, preset):
    car, options = (
        query_folder / PLATES[0] / "new.jpg",
        ("--index", FIXTURES / "index-v1" / "index", "--json"),
    )
    answer = json.loads(cli("search", car, *options, "--preset", preset).stdout)
    assert answer.keys() >= {"query", "verdict", "plate", "matches", "same_photo", "results"}
    best, cues = answer["results"][0], {"text", "appearance", "hog", "lbp", "characters", "geometry"}
    assert best.keys() >= {"rank", "path", "score", "match", "likely", "plate", "label", "moved", "copies"}
    assert best["cues"].keys() >= cues <= best["shares"].keys()
    evaluation = json.loads(cli("evaluate", *options, "--preset", preset).stdout)
    means = {"mAP", "top1", "precision", "recall"}
    assert evaluation.keys() >= means | {"k", "stages", "recall_levels", "average_precision"}
    assert all(stage.keys() >= means | {"curve"} for stage in evaluation["stages"].values())
    (plate, *_) = json.loads(cli("read", car, "--json").stdout)["plates"]
    assert plate.keys() >= {"text", "confidence", "corners", "is_plate"}
