"""An index that cannot be used says why, and its remedy works."""

import json
import shutil

import numpy as np
import pytest

from retrieval import Gallery, LabelSource, build
from retrieval.errors import StorageError
from retrieval.index import manifest, snapshot
from retrieval.index.records import TABLES
from tests.support import FIXTURES, PLATES, crop, encode, read_files, write_files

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
    monkeypatch.setattr(snapshot, "_QUICK_CHECK_BYTES", 0)
    flip(next(index.glob("generation-*/thumbnail.bin")))
    assert build(folder, index).added == 6


def test_a_newer_format_is_neither_read_nor_replaced(folder, index):
    edit_manifest(index, format=manifest.FORMAT + 1, generation="another meaning")
    before = read_files(index)
    for attempt in (lambda: Gallery.open(index), lambda: build(folder, index, replace=True)):
        with pytest.raises(StorageError, match="upgrade Plate Search"):
            attempt()
    assert read_files(index) == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"reader": "other"}, "another reader model"), ({"descriptors": 0}, "describes photos differently")],
)
def test_another_model_or_release_is_reported_and_indexing_mends_it(folder, index, change, cause):
    edit_manifest(index, **change)
    with pytest.raises(StorageError, match=f"{cause}.*{REMEDY}"):
        Gallery.open(index)
    assert build(folder, index).new_vocabulary
    assert len(Gallery.open(index)) == 6


@pytest.mark.parametrize("row_bytes", [1, 10_007])
def test_another_releases_tables_are_never_misread(index, monkeypatch, row_bytes):
    edit_manifest(index, descriptors=0)
    monkeypatch.setitem(TABLES, "plates", np.dtype(f"S{row_bytes}"))
    with pytest.raises(StorageError, match=f"describes photos differently.*{REMEDY}"):
        snapshot.Snapshot.open(index)


def test_the_first_releases_index_opens_searches_and_updates(tmp_path):
    """The fixture is never made again: a release that cannot use it breaks its users' indexes."""
    root = shutil.copytree(FIXTURES / "index-v1", tmp_path / "fixture")
    folder, index = root / "photos", root / "index"
    assert snapshot.Snapshot.open(index, thorough=True).manifest.format == 1
    gallery = Gallery.open(index)
    assert sorted(gallery.paths) == sorted(read_files(folder))
    assert all(gallery.as_query(photo).preview.size for photo in range(len(gallery)))
    expected = {name for name in read_files(folder) if name.startswith(PLATES[0])}
    for answer in (gallery.search(encode(crop(PLATES[0], 50))), gallery.search_text(PLATES[0])):
        assert {result.path for result in answer.matches()} == expected != set()
    report = build(write_files(folder, {"new.jpg": crop(PLATES[7])}), index)
    assert (report.added, report.removed, report.new_vocabulary) == (1, 0, False)
    assert [result.path for result in Gallery.open(index).search_text(PLATES[7]).matches()] == ["new.jpg"]
