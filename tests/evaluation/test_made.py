"""Queries that are made by altering a gallery's own photos, and the methods that are compared on them."""

import json
import shutil
from functools import partial

import numpy as np
import pytest

from retrieval import DEFAULT, Alterations, Gallery, LabelSource, Stage, build
from retrieval.cues import CUES
from retrieval.errors import FolderError
from retrieval.evaluation.made import STRENGTHS, strength_curves
from retrieval.evaluation.methods import methods
from tests.support import PLATES, crops, encode, photo, write_files

COVERED = Alterations(covered=1)


def test_a_made_query_is_harder_and_never_finds_its_source(gallery):
    query_set = gallery.query_set(sample=8, harder=COVERED)
    for query in query_set.queries:
        assert np.flatnonzero(~query.search.candidates).tolist() == [gallery.paths.index(query.name)]
        assert query.name.split("/")[0] not in [plate.text for plate in query.search.query.plates]
    assert "altered copies (covered 1)" in query_set.note
    assert "8 were made from thumbnails" in query_set.note


def test_a_search_with_an_altered_photo_is_the_made_querys_own(gallery, photo_folder):
    harder = Alterations(far=0.8, dark=0.3)
    evaluation = gallery.evaluate(sample=4, harder=harder, photos=photo_folder)
    assert "thumbnails" not in evaluation.note
    for row, path in enumerate(evaluation.queries):
        source = gallery.as_query(gallery.paths.index(path), photo_folder)
        grades = gallery.grade(gallery.alter(source, harder).search(), path.split("/")[0])
        for stage, scores in evaluation.stages.items():
            assert grades[stage].average_precision[0] == pytest.approx(scores.average_precision[row])


def test_a_changed_or_missing_file_gives_way_to_its_thumbnail(gallery, photo_folder, tmp_path):
    folder = shutil.copytree(photo_folder, tmp_path / "photos")
    first, second, _ = gallery.evaluate(sample=3).queries
    (folder / first).unlink()
    (folder / second).write_bytes(encode(photo(PLATES[0], 77)))
    assert "2 were made from thumbnails" in gallery.evaluate(sample=3, harder=COVERED, photos=folder).note
    with pytest.raises(FolderError, match="no such folder"):
        gallery.evaluate(harder=COVERED, photos=tmp_path / "gone")


def test_a_query_folder_is_altered_too(gallery, query_folder):
    plain, covered = (
        gallery.evaluate(queries=query_folder, sample=3, harder=each) for each in (None, COVERED)
    )
    assert plain.reading.accuracy > covered.reading.accuracy == 0


def test_a_copy_of_an_added_photo_finds_it_only_if_asked(gallery):
    upload = gallery.describe(encode(photo("ZR205TK")))
    mine, harder = gallery.with_photos({"mine.jpg": upload}), Alterations(dark=0.4)
    assert mine.alter(upload, harder, finds_source=True).search().results[0].path == "mine.jpg"
    assert mine.alter(upload, harder).search().same_photo == ["mine.jpg"]


def test_without_labels_the_read_plates_stand_in(cli, tmp_path):
    build(write_files(tmp_path / "photos", crops(PLATES[:6], 2)), tmp_path / "index", labels=LabelSource.NONE)
    evaluation = Gallery.open(tmp_path / "index").evaluate(harder=Alterations(dark=0.1))
    assert (len(evaluation.queries), evaluation.mean_average_precision, evaluation.reading) == (12, 1, None)
    assert "the 6 groups of read plates stand in" in evaluation.note
    tuned = cli("tune", "--index", tmp_path / "index", "--harder", "far", "--json")
    assert "stand in" in json.loads(tuned.stdout)["note"]


def test_the_command_line_makes_the_same_queries(cli, gallery, index_folder, photo_folder):
    words = ("--harder", "blurred=0.9", "--harder", "glare", "--photos", photo_folder, "--sample", 3)
    printed = json.loads(cli("evaluate", "--index", index_folder, *words, "--json").stdout)
    harder = Alterations.parse(["blurred=0.9", "glare"])
    assert printed == gallery.evaluate(sample=3, harder=harder, photos=photo_folder).to_dict()


def test_the_strength_curves_share_their_start(gallery):
    asked = []
    evaluate = partial(gallery.evaluate, sample=1)
    curves = strength_curves(lambda harder: asked.append(harder) or evaluate(harder=harder))
    assert len(asked) == 1 + len(curves) * (len(STRENGTHS) - 1)
    assert {stages[Stage.EXPANSION][0] for stages in curves.values()} == {1}
    assert (
        curves["covered"][Stage.INITIAL][-1] == evaluate(harder=COVERED).stages[Stage.INITIAL].means()["mAP"]
    )


def test_each_cue_is_left_out_once_and_a_cue_alone_is_not_reordered(gallery):
    listed = methods(DEFAULT)
    assert [getattr(listed[f"no-{cue.name}"].settings, cue.setting) for cue in CUES] == [0] * len(CUES)
    for name, cue in (("asmk", "appearance"), ("text", "text")):
        answer = gallery.as_query(0).search(listed[name].settings)
        assert np.array_equal(answer.final.photos, answer.stages[Stage.INITIAL].photos)
        assert [share for share, value in answer.results[0].shares.items() if value] == [cue]
