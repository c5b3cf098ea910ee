"""Videos in a gallery, and as the query."""

import numpy as np
import pytest

from retrieval import Gallery, Verdict, build, read_plates, read_video
from retrieval.errors import PhotoError
from retrieval.index import frames
from tests.support import (
    PLATES,
    FixedReader,
    crops,
    drive_by,
    encode,
    photo,
    read_files,
    video,
    write_files,
    zipped,
)

NAME = "gate/VID_20240517_083000.mp4"


@pytest.fixture(scope="module")
def clip():
    """Two vehicles in turn, for a second each, filmed with the phone upright."""
    return video([np.rot90(frame) for plate in PLATES[3:5] for frame in drive_by(plate)], rotation=-90)


@pytest.fixture
def filmed(folder, index, clip):
    return build(write_files(folder, {NAME: clip}), index)


def frames_of(index, plate):
    gallery = Gallery.open(index)
    return [gallery.index.files(result.photo)[0] for result in gallery.search_text(plate).matches()]


def test_a_few_frames_of_each_pass_are_found_with_their_times(filmed, index):
    assert (filmed.videos, filmed.skipped) == (1, ())
    for second, plate in enumerate(PLATES[3:5]):
        files = frames_of(index, plate)
        assert 1 <= len(files) <= 3
        facts = {(file.path, int(file.offset), file.time, file.camera) for file in files}
        assert facts == {(NAME, second, f"2024-05-17T08:30:0{second}", "gate")}
    gallery = Gallery.open(index)
    assert len(set(gallery.paths)) == len(gallery)
    assert gallery.search(encode(photo(PLATES[3], 5))).matches()[0].path.startswith(f"{NAME}#t=0.")


def test_a_video_is_read_once_whatever_else_happens(filmed, folder, index, tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "follow_plates", None)
    before, offsets = read_files(index), [file.offset for file in frames_of(index, PLATES[3])]
    build(folder, index)
    assert read_files(index) == before
    (folder / NAME).rename(folder / "moved.mov")
    assert build(write_files(folder, crops(PLATES[5:], 2)), index).new_vocabulary
    write_files(tmp_path, {"all.zip": zipped(read_files(folder))})
    assert build(tmp_path / "all.zip", index).added == 0
    assert {(file.path, file.time) for file in frames_of(index, PLATES[3])} == {("moved.mov", None)}
    assert [file.offset for file in frames_of(index, PLATES[3])] == offsets


def test_a_new_reader_reads_it_again(filmed, folder, index):
    build(folder, index, reader=FixedReader("ZZ999"))
    assert frames_of(index, PLATES[3]) == []
    assert NAME in {file.path for file in frames_of(index, "ZZ999")}


def test_a_damaged_video_is_named_and_its_frames_stay_until_replaced(filmed, folder, index, clip):
    write_files(folder, {NAME: clip[:5000], "new.avi": b"RIFF"})
    for _ in range(2):
        damaged, new = build(folder, index).skipped
        assert damaged.startswith(f"{NAME}: the video is cut off")
        assert new == "new.avi: not a video (MP4, MOV, AVI), or cut off"
        assert frames_of(index, PLATES[3])
    assert build(folder, index, replace=True).photos == 6


def test_of_a_new_recording_that_was_cut_off_the_start_is_indexed(folder, index):
    data = video(drive_by(PLATES[3], 8), "avi", "mjpeg", rate=1)
    (line,) = build(write_files(folder, {"a.avi": data[: len(data) // 3]}), index).skipped
    assert (line[:31], line[-26:]) == ("a.avi: cut off or damaged after", "the part before is indexed")
    assert frames_of(index, PLATES[3])


def test_a_video_as_the_query_gives_an_answer_for_each_pass(gallery, clip):
    answers = [query.search() for query in gallery.describe_video(clip)]
    assert [{result.label for result in answer.matches()} for answer in answers] == [{p} for p in PLATES[3:5]]
    assert gallery.search(clip).text == PLATES[3]
    assert [(seen.plate.text, seen.start) for seen in read_video(clip)] == [(PLATES[3], 0), (PLATES[4], 1)]
    assert [plate.text for plate in read_plates(clip)] == list(PLATES[3:5])


def test_an_indexed_video_does_not_find_itself(filmed, index, clip):
    answer = Gallery.open(index).search(clip)
    assert (answer.same_photo, answer.matches()) == ([NAME], [])


def test_a_video_without_a_plate_and_a_cut_off_one_say_so(gallery):
    assert gallery.search(video([np.zeros((64, 64, 3), np.uint8)] * 3)).verdict is Verdict.NO_PLATE
    data = video(drive_by(PLATES[0], 8), "avi", "mjpeg", rate=1)
    queries = gallery.describe_video(data[: len(data) // 3], "a.avi")
    assert next(queries).search().text == PLATES[0]
    with pytest.raises(PhotoError, match=r"a\.avi: cut off or damaged after"):
        next(queries)
