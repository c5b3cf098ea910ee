"""Which photos count as queries, and under which labels."""

import pytest

from retrieval import CLASSIC, Gallery, LabelSource, Stage, build
from retrieval.errors import LabelError
from retrieval.evaluation import queries
from tests.support import PLATES, crop, crops, encode, write_files


def test_each_gallery_photo_is_a_query_unless_it_is_alone(gallery):
    evaluation = gallery.evaluate()
    assert sorted(evaluation.queries) == sorted(path for path in gallery.paths if PLATES[7] not in path)
    assert "Labels from folder names" in evaluation.note
    assert "1 of 21 queries have nothing to find" in evaluation.note
    assert evaluation.mean_average_precision > 0.98


def test_one_answer_is_graded_as_the_evaluation_grades_it(gallery):
    settings = CLASSIC.replace(results=50)
    evaluation = gallery.evaluate(settings)
    for row, path in enumerate(evaluation.queries):
        answer = gallery.as_query(gallery.paths.index(path)).search(settings)
        grades = gallery.grade(answer, path.split("/")[0].lower())
        for stage, scores in evaluation.stages.items():
            assert grades[stage].average_precision[0] == pytest.approx(scores.average_precision[row])
        assert grades[Stage.EXPANSION].precision[0] == evaluation.stages[Stage.EXPANSION].precision[row]


def test_batches_do_not_change_the_figures(gallery, monkeypatch):
    whole = gallery.evaluate(CLASSIC).to_dict()
    monkeypatch.setattr(queries, "_CELLS", 3 * len(gallery))
    assert gallery.evaluate(CLASSIC).to_dict() == whole


def test_a_sample_is_declared_and_repeatable(gallery):
    first, second = gallery.evaluate(sample=5), gallery.evaluate(sample=5)
    assert (len(first.queries), first.queries) == (5, second.queries)
    assert "A sample of 5 of 20" in first.note


def test_in_the_course_layout_a_querys_copy_never_counts(tmp_path):
    photos = crops(PLATES[:2], 2) | crops(PLATES[2:3])
    tests = {name: data for name, data in photos.items() if name.endswith("0.jpg")}
    tests |= crops(PLATES[3:4]) | {f"{PLATES[0]}/bad.jpg": b"a"}
    build(write_files(tmp_path / "image", photos), tmp_path / "index")
    evaluation = Gallery.open(tmp_path / "index").evaluate(queries=write_files(tmp_path / "test", tests))
    assert set(evaluation.queries) == {f"{plate}/0.jpg" for plate in PLATES[:2]}
    assert "2 of 5 queries have nothing to find" in evaluation.note
    assert [line.split(":")[0] for line in evaluation.skipped] == [f"{PLATES[0]}/bad.jpg"]
    for scores in evaluation.stages.values():
        assert scores.means() == {"mAP": 1, "top1": 1, "precision": 0.1, "recall": 1}


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("q", "KT482XM_1.jpg"),
        ("q", "night/kt-482-xm/1.jpg"),
        ("KT482XM", "1.jpg"),
        ("q", "KT482XM/C7X41_1.jpg"),
    ],
)
def test_queries_are_labelled_in_whichever_way_fits_the_gallery(gallery, tmp_path, folder, name):
    evaluation = gallery.evaluate(queries=write_files(tmp_path / folder, {name: crop(PLATES[0])}))
    assert (evaluation.queries, evaluation.mean_average_precision) == ([name], 1)


@pytest.mark.parametrize(
    ("files", "cause"),
    [({}, "no query has"), ({"IMG_0001.jpg": b"a"}, "no query has"), ({"KT482XM_1.jpg": b""}, "is empty")],
)
def test_a_folder_without_usable_queries_is_refused(gallery, tmp_path, files, cause):
    with pytest.raises(LabelError, match=cause):
        gallery.evaluate(queries=write_files(tmp_path, files))


def test_a_camera_dump_has_no_metrics_until_the_user_names_the_labels(tmp_path):
    files = {f"2024-05-1{day}/IMG_000{n}.jpg": encode(crop(PLATES[day], n)) for day in (0, 1) for n in (0, 1)}
    folder, index = write_files(tmp_path / "DCIM", files), tmp_path / "index"
    build(folder, index)
    with pytest.raises(LabelError, match="--labels"):
        Gallery.open(index).evaluate()
    assert set(Gallery.open(index).groups) == set(PLATES[:2])
    build(folder, index, labels=LabelSource.FOLDER)
    assert Gallery.open(index).evaluate().mean_average_precision == 1
