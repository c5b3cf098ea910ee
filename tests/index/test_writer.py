"""A kill, a full disk, Ctrl-C or a second writer leaves the old index or the new one, whole."""

import errno
import itertools
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from retrieval import Gallery, build
from retrieval.errors import StorageError
from retrieval.index import store
from retrieval.index.store import Index
from tests.support import PLATES, crops, read_files, run_python, write_files, zipped

DIE_AT = """
import os, sys, pathlib, shutil
from retrieval import build
from retrieval.index.writer import Generation
owner, name = sys.argv[1].split(".")
owners = {"Generation": Generation, "Path": pathlib.Path, "shutil": shutil}
setattr(owners[owner], name, lambda *_, **__: os._exit(9))  # like a kill, it runs no clean-up
build(*sys.argv[2:])
"""

WITH_LITTLE_ROOM = """
import resource
from retrieval.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
main()
"""


def photos_in(index):
    return len(Index.open(index, thorough=True))


def generations(index):
    return len(list(index.glob("generation-*")))


@pytest.mark.parametrize(
    ("moment", "photos"), [("Generation.commit", 6), ("Path.replace", 6), ("shutil.rmtree", 7)]
)
def test_a_killed_update_leaves_a_whole_index_and_the_next_run_completes(folder, index, moment, photos):
    write_files(folder, crops(PLATES[3:4]))
    assert run_python("-c", DIE_AT, moment, folder, index).returncode == 9
    assert (photos_in(index), generations(index)) == (photos, 2)
    build(folder, index)
    assert (photos_in(index), generations(index)) == (7, 1)


def test_a_killed_first_build_leaves_no_index_and_the_next_run_completes(folder, tmp_path):
    index = tmp_path / "new"
    assert run_python("-c", DIE_AT, "Path.replace", folder, index).returncode == 9
    with pytest.raises(StorageError, match="no index here"):
        Gallery.open(index)
    build(folder, index)
    assert (photos_in(index), generations(index)) == (6, 1)


@pytest.mark.parametrize("source", ["photos", "photos.zip"])
def test_a_write_that_the_system_refuses_gets_one_line_and_changes_nothing(folder, index, tmp_path, source):
    pytest.importorskip("resource")
    write_files(tmp_path, {"photos.zip": zipped(read_files(write_files(folder, crops(PLATES[3:4]))))})
    before = read_files(index)
    process = run_python("-B", "-c", WITH_LITTLE_ROOM, "index", tmp_path / source, "--index", index)
    assert (process.returncode, len(process.stderr.splitlines())) == (1, 1), process.stderr
    assert "too large" in process.stderr
    assert read_files(index) == before


def test_a_disk_that_is_full_at_any_flush_leaves_a_whole_index(folder, index, tmp_path, monkeypatch):
    (folder / PLATES[0] / "0.jpg").unlink()
    outcomes = []
    for moment in itertools.count():
        copy, calls = shutil.copytree(index, tmp_path / str(moment)), itertools.count()

        def fsync(_, calls=calls, moment=moment):
            if next(calls) == moment:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)
        try:
            build(folder, copy)
            break
        except StorageError as error:
            assert "No space left" in str(error)
        outcomes.append(photos_in(copy))
        assert outcomes[-1] == 5 or generations(copy) == 1
        build(folder, copy)
        assert (photos_in(copy), generations(copy)) == (5, 1)
    assert outcomes[0] == 6
    assert set(outcomes) <= {5, 6}


@pytest.mark.parametrize("step", ["Checking files", "Reading photos", "Writing the index"])
def test_ctrl_c_changes_nothing(folder, index, step):
    def interrupt(now, done, total):
        if now == step:
            raise KeyboardInterrupt

    before = read_files(index)
    with pytest.raises(KeyboardInterrupt):
        build(write_files(folder, crops(PLATES[3:4])), index, progress=interrupt)
    assert read_files(index) == before
    assert build(folder, index).added == 1


def test_during_a_write_a_second_writer_is_refused_and_a_reader_is_not(folder, index, cli):
    seen = []

    def intrude(step, done, total):
        if step == "Writing the index" and done == total:
            with pytest.raises(StorageError, match="another process is writing"):
                build(folder, index)
            seen.extend([cli("index", folder, "--index", index), photos_in(index)])

    build(write_files(folder, crops(PLATES[3:4])), index, progress=intrude)
    second, photos_meanwhile = seen
    assert (second.returncode, photos_meanwhile, photos_in(index)) == (1, 6, 7)
    assert "another process is writing" in second.stderr


def test_a_reader_follows_a_commit_that_comes_as_it_opens(folder, index, monkeypatch):
    read_manifest = store.read_manifest

    def read_then_update(path):
        manifest = read_manifest(path)
        monkeypatch.undo()
        build(write_files(folder, crops(PLATES[3:4])), index)
        return manifest

    monkeypatch.setattr(store, "read_manifest", read_then_update)
    assert photos_in(index) == 7


def test_readers_are_never_broken_by_a_busy_writer(folder, index):
    finished = threading.Event()

    def read():
        counts = set()
        while not (counts and finished.is_set()):
            counts.add(len(Gallery.open(index).search_text(PLATES[1]).matches()))
        return counts

    with ThreadPoolExecutor(1) as pool:
        reader, path = pool.submit(read), folder / PLATES[0] / "0.jpg"
        try:
            for number in range(8):
                path = path.rename(folder / f"{number}.jpg")
                build(folder, index)
        finally:
            finished.set()
    assert reader.result() == {2}
