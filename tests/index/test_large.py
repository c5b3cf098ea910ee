"""A large segment stores its inverted lists, and is copied in runs. It must answer as a small one does."""

import pytest

from retrieval import CLASSIC, DEFAULT, Encoding, Gallery, build
from retrieval.building import TABLES
from retrieval.errors import StorageError
from retrieval.index import contents, plan, postings, segment
from retrieval.index.store import Index
from tests.support import PLATES, crop, crops, encode, read_files, write_files

EVERY_WAY = (DEFAULT, CLASSIC, DEFAULT.replace(encoding=Encoding.VLAD))


@pytest.fixture
def become_large(monkeypatch):
    """Makes six photos a large segment of several blocks, with every file read from the disk."""

    def patch():
        monkeypatch.setattr(plan, "_LARGE_SEGMENT", 6)
        monkeypatch.setattr(plan, "_MOST_APPENDED", 0.4)
        monkeypatch.setattr(segment, "_BLOCK_PHOTOS", 4)
        monkeypatch.setattr(postings, "_BLOCK_ROWS", 200)
        monkeypatch.setattr(contents, "_SMALL_BYTES", 0)

    return patch


def scores(index):
    query = Gallery.open(index).describe(encode(crop(PLATES[0], 50)))
    answers = map(query.search, EVERY_WAY)
    return [{result.path: result.score for result in answer.final.top(99)} for answer in answers]


def rows_by_path(index):
    opened = Index.open(index, thorough=True)
    return {
        path: [opened.photo(number).rows(table).tobytes() for table in TABLES]
        for number, path in enumerate(opened.paths)
    }


def test_stored_lists_rank_as_those_in_memory_do(folder, index, tmp_path, become_large):
    expected = scores(index)
    become_large()
    build(folder, tmp_path / "large")
    assert [len(list(each.glob("*/asmk_lists.table"))) for each in (index, tmp_path / "large")] == [0, 1]
    assert scores(tmp_path / "large") == [pytest.approx(each, abs=2e-5) for each in expected]


def test_a_few_photos_join_a_large_index_without_its_being_rewritten(folder, tmp_path, become_large):
    become_large()
    build(folder, index := tmp_path / "large")
    (table,) = index.glob("*/thumbnail.table")
    for plate in PLATES[3:5]:
        build(write_files(folder, crops([plate])), index)
        assert table.exists()
        assert len(list(index.glob("*/catalogue.json"))) == 1
    gallery = Gallery.open(index)
    assert (len(gallery.index.segments), sorted(gallery.paths)) == (2, sorted(read_files(folder)))
    for plate, settings in zip((PLATES[0], *PLATES[3:5]), EVERY_WAY, strict=True):
        assert {result.label for result in gallery.search(encode(crop(plate, 50)), settings).matches()} == {
            plate
        }
    (folder / PLATES[0] / "0.jpg").unlink()
    build(folder, index)
    assert not table.exists()  # a deleted photo's thumbnail must not stay on the disk


def test_a_large_index_without_lists_gains_them_at_its_next_change(folder, index, become_large):
    become_large()
    build(write_files(folder, crops(PLATES[3:4])), index)
    assert (len(Index.open(index).segments), len(list(index.glob("*/asmk_lists.table")))) == (1, 1)


def test_removing_a_photo_merges_the_segments_and_keeps_every_other_row(folder, tmp_path, become_large):
    become_large()
    build(folder, large := tmp_path / "large")
    build(write_files(folder, crops(PLATES[3:5])), large)
    expected = rows_by_path(large)
    assert len(Index.open(large).segments) == 2
    (folder / (gone := Index.open(large).paths[2])).unlink()
    build(folder, large)
    (merged,) = Index.open(large).segments
    assert merged.digests == sorted(merged.digests)
    assert rows_by_path(large) == {path: rows for path, rows in expected.items() if path != gone}


@pytest.mark.parametrize("start", [0, 4 << 16], ids=["lengths", "entries"])
def test_damaged_lists_are_reported_and_indexing_mends_them(folder, tmp_path, become_large, start):
    become_large()
    build(folder, large := tmp_path / "large")
    expected, (path,) = scores(large), large.glob("*/asmk_lists.table")
    path.write_bytes(path.read_bytes()[:start].ljust(path.stat().st_size, b"\x7f"))
    with pytest.raises(StorageError, match="damaged; run `plate-search index`"):
        scores(large)
    build(folder, large)
    assert scores(large) == expected
