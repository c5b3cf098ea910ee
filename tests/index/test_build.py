"""Building from any folder or zip, and updating."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from retrieval import CLASSIC, DEFAULT, Encoding, Gallery, LabelSource, Verdict, build
from retrieval.errors import FolderError, SettingsError, StorageError
from retrieval.index import drafts, survey
from retrieval.reading.reader import Reader
from tests.support import PLATES, FixedReader, crop, crops, encode, read_files, write_files, zipped

EVERY_WAY = (DEFAULT, CLASSIC, DEFAULT.replace(encoding=Encoding.VLAD))


@pytest.fixture
def readings(monkeypatch):
    """Gains an entry whenever the reader looks at a photo."""
    seen, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda *args, **named: seen.append(1) or read(*args, **named))
    return seen


def blanks(count):
    return {f"{n}.png": encode(Image.new("L", (1 + 40 * n, 1 + 20 * n), 60 * n), "PNG") for n in range(count)}


def ranking(index, settings=DEFAULT):
    answer = Gallery.open(index).search(encode(crop(PLATES[0], 50)), settings)
    return [(result.path, result.score) for result in answer.final.top(1000)]


def test_an_update_with_no_change_reads_and_writes_nothing(folder, index, readings, monkeypatch):
    before = read_files(index)
    monkeypatch.setattr(survey, "read_bytes", None)
    report = build(folder, index)
    assert (report.photos, report.added, report.removed, report.new_vocabulary) == (6, 0, 0, False)
    assert (readings, read_files(index)) == ([], before)


def test_an_update_describes_only_new_and_changed_photos(folder, index, readings):
    first, second, third = PLATES[:3]
    write_files(folder, {f"{first}/0.jpg": crop(PLATES[4]), "new.jpg": crop(PLATES[5])})
    (folder / second / "0.jpg").unlink()
    (folder / third / "0.jpg").rename(folder / "renamed.jpg")
    report = build(folder, index)
    assert (report.photos, report.added, report.removed, len(readings)) == (6, 2, 2, 2)
    gallery = Gallery.open(index)
    assert sorted(gallery.paths) == sorted(read_files(folder))
    assert [result.path for result in gallery.search_text(PLATES[4]).matches()] == [f"{first}/0.jpg"]
    assert [result.path for result in gallery.search_text(second).matches()] == [f"{second}/1.jpg"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps no time of the last change")
def test_a_change_that_keeps_size_and_date_is_noticed(folder, index):
    path = write_files(folder, {"a.bmp": encode(crop(PLATES[4]), "BMP")}) / "a.bmp"
    build(folder, index)
    status = path.stat()
    path.write_bytes(encode(crop(PLATES[5]), "BMP"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert build(folder, index).added == 1


def test_an_outgrown_vocabulary_is_renewed_as_if_built_at_once(folder, index, tmp_path, readings):
    assert not build(write_files(folder, crops(PLATES[3:4])), index).new_vocabulary
    assert build(write_files(folder, crops(PLATES[3:], 2)), index).new_vocabulary
    assert len(readings) == 10
    build(folder, tmp_path / "at-once")
    assert all(ranking(index, way) == ranking(tmp_path / "at-once", way) for way in EVERY_WAY)


def test_small_updates_add_up_to_a_new_vocabulary(folder, index):
    reports = [build(write_files(folder, crops([plate])), index) for plate in PLATES[3:]]
    assert sum(report.new_vocabulary for report in reports) == 1


def test_photos_beyond_the_vocabularys_sample_are_indexed_or_skipped(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "_SAMPLE_PHOTOS", 4)
    report = build(write_files(folder, {f"{n}.jpg": b"bad %d" % n for n in range(3)}), tmp_path / "new")
    assert (report.photos, len(report.skipped)) == (6, 3)
    assert len(Gallery.open(tmp_path / "new").search_text("*").matches()) == 6


def test_an_open_gallery_learns_of_an_update_and_keeps_working(folder, index):
    gallery = Gallery.open(index)
    assert gallery.is_current()
    build(write_files(folder, crops(PLATES[3:4])), index)
    assert not gallery.is_current()
    assert len(gallery.search(encode(crop(PLATES[0], 50))).matches()) == 2
    assert Gallery.open(index).search_text(PLATES[3]).verdict is Verdict.FOUND


def test_bad_photos_are_skipped_listed_and_tried_again(folder, index):
    bad = {"cut.jpg": encode(crop(PLATES[4]))[:900], "empty.png": b"", "text.jpg": b"a", "text2.jpg": b"a"}
    write_files(folder, bad)
    (folder / "gone.jpg").symlink_to("nowhere")
    for _ in range(2):
        report = build(folder, index)
        assert report.photos == 6
        assert [line.split(":")[0] for line in report.skipped] == sorted([*bad, "gone.jpg"])
    assert build(write_files(folder, {"cut.jpg": crop(PLATES[4])}), index).added == 1


def test_a_photo_that_changes_during_the_build_is_left_for_the_next(folder, index):
    def change(step, done, total):
        if step == "Checking files" and done == total:
            write_files(folder, {"new.jpg": crop(PLATES[5])})

    report = build(write_files(folder, {"new.jpg": crop(PLATES[4])}), index, progress=change)
    assert report.skipped == ("new.jpg: changed while it was being indexed",)
    assert build(folder, index).added == 1


def test_byte_copies_make_one_result(folder, index):
    original = f"{PLATES[0]}/0.jpg"
    copies = {f"{PLATES[0]}/0 - Copy ({n}).jpg": (folder / original).read_bytes() for n in range(9)}
    report = build(write_files(folder, copies), index)
    assert (report.photos, report.copies) == (6, 9)
    results = Gallery.open(index).search(encode(crop(PLATES[0], 50))).results
    assert len(results) == 6
    assert {result.path: result.copies for result in results if result.copies} == {original: list(copies)}


def test_awkward_names_come_back_as_they_are(tmp_path):
    names = ["皖A12345/正 面.v2.JPG", "café/=1+1.jpg", "a b/[x](y).jpg"]
    build(write_files(tmp_path / "p", dict(zip(names, map(crop, PLATES), strict=False))), tmp_path / "i")
    assert sorted(Gallery.open(tmp_path / "i").paths) == sorted(names)


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_tiny_gallery_can_be_searched(tmp_path, count):
    files = crops(PLATES[:count])
    build(write_files(tmp_path / "photos", files), tmp_path / "index")
    gallery = Gallery.open(tmp_path / "index")
    new, copy = gallery.describe(encode(crop(PLATES[0], 50))), gallery.describe(files[f"{PLATES[0]}/0.jpg"])
    assert [result.path for result in new.search().matches()] == [f"{PLATES[0]}/0.jpg"]
    for settings in EVERY_WAY:
        for query, expected in ((new, count), (copy, count - 1)):
            scores = [result.score for result in query.search(settings).results]
            assert len(scores) == expected
            assert np.isfinite(scores).all()


def test_a_gallery_of_blank_photos_matches_nothing(tmp_path):
    build(write_files(tmp_path / "photos", blanks(3)), tmp_path / "index")
    gallery = Gallery.open(tmp_path / "index")
    queries = [gallery.describe(encode(crop(PLATES[0]))), gallery.as_query(0)]
    answers = [query.search(settings) for query in queries for settings in EVERY_WAY]
    for answer in (*answers, gallery.search_text("*")):
        assert answer.matches() == answer.likely() == []
        assert np.isfinite([result.score for result in answer.results]).all()
    assert gallery.groups == {None: [0, 1, 2]}


@pytest.mark.parametrize(("files", "cause"), [({}, "no photos"), ({"a.jpg": b"a"}, "no photo can be read")])
def test_a_gallery_of_no_photos_is_refused(tmp_path, files, cause):
    with pytest.raises(FolderError, match=cause):
        build(write_files(tmp_path / "photos", files), tmp_path / "index")
    with pytest.raises(StorageError, match="no index here"):
        Gallery.open(tmp_path / "index")


def test_an_index_can_lie_inside_the_photo_folder_which_is_never_touched(folder):
    def state():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.glob("*/*.jpg")}

    before = state()
    build(folder, folder / "index")
    again = build(folder, folder / "index")
    assert (again.photos, again.added, again.skipped, state()) == (6, 0, (), before)


@pytest.mark.parametrize("name", ["notes.txt", ".git/HEAD", "generation-1/mine.bin", "generation-1/.env"])
def test_a_folder_that_is_not_an_index_is_left_alone(folder, tmp_path, name):
    other = write_files(tmp_path / "other", {name: b"mine"})
    for target in (other, other / name, folder):
        with pytest.raises(StorageError, match="not an index"):
            build(folder, target, replace=True)
    assert read_files(other) == {name: b"mine"}


def test_other_files_in_an_index_survive_an_update(folder, index):
    mine = {"notes.txt": b"mine", "generation-3/notes.txt": b"mine"}
    write_files(index, mine)
    for plate in PLATES[3:5]:
        build(write_files(folder, crops([plate])), index)
    assert mine.items() <= read_files(index).items()


def test_a_mistyped_unmounted_or_wrong_folder_does_not_empty_the_index(folder, index, tmp_path):
    before = read_files(index)
    unmounted = write_files(tmp_path / "mount", {})
    same_names = write_files(tmp_path / "other", {name: crop(PLATES[4]) for name in read_files(folder)})
    for wrong in (tmp_path / "typo", unmounted, same_names):
        with pytest.raises(FolderError):
            build(wrong, index)
    assert read_files(index) == before
    report = build(same_names, index, replace=True)
    assert (report.photos, report.removed) == (1, 6)


def test_the_choice_of_labels_is_remembered(folder, index, readings):
    assert build(folder, index, labels=LabelSource.NAME).labels.startswith("Labels from file names")
    assert build(folder, index).labels.startswith("Labels from file names")
    assert (set(Gallery.open(index).labels.values), readings) == ({"0", "1"}, [])


def test_a_moved_index_needs_neither_its_place_nor_the_photos(folder, index, tmp_path):
    before = ranking(index)
    moved = index.rename(tmp_path / "déplacé 索引")
    shutil.rmtree(folder)
    assert ranking(moved) == before
    assert Gallery.open(moved).thumbnail(0).startswith(b"RIFF")
    assert not any(tmp_path.name.encode() in data for data in read_files(moved).values())


def test_a_zip_is_indexed_and_updated_as_its_folder_is(folder, index, tmp_path, readings, monkeypatch):
    scratch = write_files(tmp_path / "scratch", {})
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    files, archive, other = read_files(folder), tmp_path / "photos.ZIP", tmp_path / "from-zip"
    archive.write_bytes(zipped(files | {"__MACOSX/._0.jpg": b"", "bad.jpg": b"a"}))
    assert [line.split(":")[0] for line in build(archive, other).skipped] == ["bad.jpg"]
    assert ranking(other) == ranking(index)
    before = read_files(other)
    build(archive, other)
    assert read_files(other) == before
    readings.clear()
    archive.write_bytes(zipped(files | {f"{PLATES[0]}/0.jpg": encode(crop(PLATES[4]))}))
    assert (build(archive, other).added, len(readings), list(scratch.iterdir())) == (1, 1, [])


def test_a_refused_zip_is_named_and_makes_no_index(tmp_path):
    write_files(tmp_path, {"a.zip": zipped({"../a.jpg": b"a"})})
    with pytest.raises(FolderError, match=r"a\.zip: .* leads outside"):
        build(tmp_path / "a.zip", tmp_path / "index")
    assert not (tmp_path / "index").exists()


def test_labels_can_be_named_by_a_string(folder, index):
    assert build(folder, index, labels="none").labels.startswith("No labels")
    with pytest.raises(SettingsError, match="auto, folder, name, none"):
        build(folder, index, labels="nothing")


def test_a_gallery_knows_its_index_after_a_change_of_directory(index, monkeypatch):
    monkeypatch.chdir(index.parent)
    gallery = Gallery.open(index.name)
    monkeypatch.chdir(index)
    assert gallery.is_current()


@pytest.fixture
def disk(folder, index, tmp_path):
    """Where one plate's sub-folder really lies; the photo folder holds a link to it."""
    disk = (folder / PLATES[0]).rename(tmp_path / "disk")
    (folder / PLATES[0]).symlink_to(disk)
    build(folder, index)
    return disk


@pytest.mark.parametrize("leaves_a_mount_point", [False, True])
def test_photos_on_an_unplugged_disk_stay_until_replaced(folder, index, disk, leaves_a_mount_point):
    disk.rename(disk.with_name("unplugged"))
    if leaves_a_mount_point:
        disk.mkdir()
    report = build(write_files(folder, crops(PLATES[3:])), index)
    assert (report.photos, report.removed, report.new_vocabulary) == (11, 0, False)
    assert [line.split(":")[0] for line in report.skipped] == [f"{PLATES[0]}/{n}.jpg" for n in (0, 1)]
    assert len(Gallery.open(index).search(encode(crop(PLATES[0], 50))).matches()) == 2
    assert build(folder, index, replace=True).removed == 2


def test_a_photo_deleted_from_a_linked_disk_goes(folder, index, disk):
    (disk / "0.jpg").unlink()
    assert build(folder, index).removed == 1


def test_a_photo_without_read_permission_stays(folder, index, monkeypatch):
    locked, open_path = folder / PLATES[0] / "0.jpg", Path.open

    def refuse(path, *args, **named):  # root, as which CI runs, may read any file
        if path == locked:
            raise PermissionError(13, "Permission denied")
        return open_path(path, *args, **named)

    os.utime(locked, (0, 0))
    monkeypatch.setattr(Path, "open", refuse)
    report = build(folder, index)
    assert (report.photos, report.removed) == (6, 0)
    assert report.skipped == (f"{PLATES[0]}/0.jpg: Permission denied, so it stays in the index as it was",)


def test_a_photo_that_was_out_of_reach_for_a_new_reader_is_read_once_it_is_back(folder, index, disk):
    unplugged, reader = disk.rename(disk.with_name("unplugged")), FixedReader("ZZ999")
    build(folder, index, reader=reader)
    assert len(Gallery.open(index).search_text("ZZ999").matches()) == 4
    assert len(Gallery.open(index).search_text(PLATES[0]).matches()) == 2
    unplugged.rename(disk)
    build(folder, index, reader=reader)
    assert len(Gallery.open(index).search_text("ZZ999").matches()) == 6
