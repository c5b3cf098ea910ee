"""An index that cannot be used says why, and its remedy works."""

import json
import shutil

import numpy as np
import pytest

from retrieval import CLASSIC, DEFAULT, Gallery, LabelSource, Stage, build
from retrieval.building import TABLES
from retrieval.cues import hog, text
from retrieval.errors import FolderError, StorageError
from retrieval.index import contents, manifest
from tests.support import PLATES, FixedReader, crop, crops, encode, read_files, run_python, write_files

REMEDY = "run `plate-search index`"


def edit_manifest(index, **changes):
    path = index / manifest.NAME
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize(
    "harm",
    [flip, lambda path: path.write_bytes(b""), lambda path: path.unlink()],
    ids=["flip", "cut", "lose"],
)
def test_damage_to_any_file_is_reported_and_indexing_mends_it(folder, index, tmp_path, harm):
    build(folder, index, labels=LabelSource.NAME)
    for file in index.glob("generation-*/*"):
        copy = shutil.copytree(index, tmp_path / file.name)
        harm(copy / file.relative_to(index))
        with pytest.raises(StorageError, match=f"damaged .{file.name}.*{REMEDY}"):
            Gallery.open(copy)
    copy = tmp_path / "vlad.table"
    build(folder, copy)
    gallery = Gallery.open(copy)
    assert (len(gallery), gallery.labels.source) == (6, LabelSource.NAME)


@pytest.mark.parametrize("content", [b"", b"[]", b'{"format": 1}', b"\xff\x00\xfe"])
def test_a_damaged_manifest_is_reported_and_indexing_mends_it(folder, index, content):
    (index / manifest.NAME).write_bytes(content)
    with pytest.raises(StorageError, match=f"damaged.*{REMEDY}"):
        Gallery.open(index)
    assert build(folder, index).photos == len(Gallery.open(index)) == 6


def test_an_update_checks_even_files_too_large_to_check_at_each_opening(folder, index, monkeypatch):
    monkeypatch.setattr(contents, "_SMALL_BYTES", 0)
    flip(next(index.glob("generation-*/thumbnail.table")))
    assert build(folder, index).added == 6


def test_a_newer_format_is_neither_read_nor_replaced(folder, index):
    edit_manifest(index, format=manifest.FORMAT + 1, generation="another meaning")
    before = read_files(index)
    for attempt in (lambda: Gallery.open(index), lambda: build(folder, index, replace=True)):
        with pytest.raises(StorageError, match="upgrade Plate Search"):
            attempt()
    assert read_files(index) == before


@pytest.mark.parametrize("name", ["*/vlad.table", "*/file.table", "*/catalogue.json", manifest.NAME])
def test_a_damaged_index_still_refuses_the_wrong_folder(folder, index, tmp_path, name):
    (path,) = index.glob(name)
    path.write_bytes(path.read_bytes()[:-9])
    other, before = write_files(tmp_path / "other", crops(PLATES[3:5])), read_files(index)
    with pytest.raises(FolderError, match=r"holds only 0 of the index's [56] photos"):
        build(other, index)
    assert read_files(index) == before
    assert build(folder, index).photos == 6


def test_an_index_that_has_lost_its_digests_is_replaced_only_on_request(folder, index):
    next(index.glob("*/file.table")).unlink()
    with pytest.raises(FolderError, match=r"too damaged to tell.*--replace"):
        build(folder, index)
    assert build(folder, index, replace=True).photos == len(Gallery.open(index)) == 6


OVERWRITE = """
import shutil, sys
from retrieval import Gallery, PlateSearchError
from retrieval.index import contents
contents._SMALL_BYTES = int(sys.argv[3])
gallery = Gallery.open(sys.argv[1])
shutil.copytree(sys.argv[2], sys.argv[1], dirs_exist_ok=True)
try:
    print(len(gallery.as_query(20).search().results), gallery.is_current())
except PlateSearchError as error:
    print(error)
"""


@pytest.mark.parametrize(
    ("small_bytes", "printed"), [(10**9, "10 False"), (0, "overwritten while it was open")]
)
def test_copying_another_index_over_an_open_one_is_survived(index_folder, tmp_path, small_bytes, printed):
    build(write_files(tmp_path / "photos", crops(PLATES[:1])), tmp_path / "small")
    large = shutil.copytree(index_folder, tmp_path / "large")
    process = run_python("-c", OVERWRITE, large, tmp_path / "small", small_bytes)
    assert (process.returncode, printed in process.stdout) == (0, True), process.stderr


def test_an_index_that_is_read_from_disk_answers_as_one_in_memory(index_folder, gallery, monkeypatch):
    monkeypatch.setattr(contents, "_SMALL_BYTES", 0)
    for settings in (DEFAULT, CLASSIC):
        on_disk = Gallery.open(index_folder).as_query(3).search(settings)
        assert on_disk.to_dict() == gallery.as_query(3).search(settings).to_dict()


def test_another_readers_index_is_searched_as_it_is_until_it_is_renewed(folder, index):
    reader = FixedReader(PLATES[0])
    gallery = Gallery.open(index, reader=reader)
    assert gallery.is_outdated()
    assert [result.label for result in gallery.search(encode(crop(PLATES[5]))).matches()] == [PLATES[0]] * 2
    report = build(folder, index, reader=reader)
    assert (report.added, report.removed) == (0, 0)
    gallery = Gallery.open(index, reader=reader)
    assert (gallery.is_outdated(), len(gallery.search_text(PLATES[0]).matches())) == (False, 6)


@pytest.mark.parametrize("version", [None, 0], ids=["missing", "older"])
def test_a_table_is_migrated_from_what_is_stored_and_renewed_from_the_photos(folder, index, version):
    def cues(gallery):
        results = gallery.as_query(0).search(DEFAULT.replace(region="photo")).stages[Stage.RERANK].top(5)
        return np.array([(r.cues["text"], r.cues["hog"]) for r in sorted(results, key=lambda r: r.path)])

    fresh, segments = cues(Gallery.open(index)), json.loads((index / manifest.NAME).read_text())["segments"]
    for table in (*text.CUE.tables, hog.CUE.tables[0]):
        stored = segments[0]["tables"].pop(table.name)
        if version is not None:
            segments[0]["tables"][table.name] = stored | {"version": version}
    edit_manifest(index, segments=segments)
    assert Gallery.open(index).is_outdated()
    assert cues(Gallery.open(index)) == pytest.approx(fresh, abs=0.08)
    build(folder, index)
    assert not Gallery.open(index).is_outdated()
    assert cues(Gallery.open(index)) == pytest.approx(fresh)


def test_rows_are_those_of_each_photo_even_when_added_or_corrected(index):
    gallery = Gallery.open(index).with_photos({"mine.jpg": encode(crop(PLATES[4]))})
    for opened in (gallery.index, Gallery.open(index).correct.retype(PLATES[0], "ZZ999").index):
        photos = range(len(opened))[::-1]
        for table in TABLES:
            expected = [opened.photo(photo).rows(table).tobytes() for photo in photos]
            assert [rows.tobytes() for rows in opened.rows(table, photos)] == expected
