import os
import tempfile
import threading

import numpy as np
import psutil
import pytest
from PIL import Image

from retrieval.archives import Limits
from retrieval.errors import FolderError
from retrieval.progress import silent
from retrieval.ui import intake, locks, private
from tests.support import PLATES, crop, encode, video, zipped


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where the private galleries are kept."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def make(*names):
    return private.make(
        [(name, encode(crop(PLATES[0], seed))) for seed, name in enumerate(names)], None, silent
    ).key


def wait_for_timers():
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer) and thread.interval < 1:
            thread.join()


def test_names_lose_their_folders_and_no_photo_is_overwritten(scratch):
    key = make("../../a.jpg", "C:\\photos\\a.jpg", "/b.jpg")
    assert sorted(private.find(key).gallery.paths) == ["a.jpg", "a_2.jpg", "b.jpg"]
    assert not list(scratch.rglob("*.jpg"))
    private.discard(key)
    assert private.find(key) is None
    assert not list(scratch.iterdir())


def test_one_gallery_too_many_displaces_the_oldest(scratch, monkeypatch):
    monkeypatch.setattr(private, "MOST_GALLERIES", 1)
    first, second = make("a.jpg"), make("b.jpg")
    assert private.find(first) is None
    assert private.find(second)
    private.discard(second)


def test_a_gallery_expires(scratch, monkeypatch):
    monkeypatch.setattr(private, "MINUTES", 0)
    key = make("a.jpg")
    wait_for_timers()
    assert private.find(key) is None
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["a.jpg", "b.jpg", "c.jpg"], "limit is 2 photos"),
        (["a.zip", "b.jpg"], "either photos or one zip"),
        (["a.zip"], "not a zip"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(scratch, monkeypatch, names, cause):
    monkeypatch.setattr(intake, "LIMITS", Limits(files=2))
    with pytest.raises(FolderError, match=cause):
        make(*names)
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("as_zip", [False, True])
def test_content_decides_and_every_other_file_is_listed(scratch, as_zip):
    photos = {name: encode(crop(PLATES[0], seed)) for seed, name in enumerate(["scan", "b.dat", "c.jpg"])}
    large = encode(Image.new("RGB", (4000, 4000)), "WEBP", method=0)
    files = photos | {"notes.txt": b"text", "cut.jpg": photos["scan"][:-500], "large.webp": large}
    receipt = private.make([("upload", zipped(files))] if as_zip else list(files.items()), None, silent)
    assert sorted(private.find(receipt.key).gallery.paths) == ["b.dat.jpeg", "c.jpg", "scan.jpeg"]
    assert [line.split(":")[0] for line in receipt.skipped] == ["cut.jpg", "large.webp", "notes.txt"]
    private.discard(receipt.key)


def test_no_name_loses_an_upload(scratch):
    key = make("..", ".hidden.jpg", "", "車" * 200 + ".jpg", "a\0b.jpg")
    assert len(private.find(key).gallery) == 5
    private.discard(key)


def test_an_upload_without_a_photo_is_refused_with_the_cause(scratch):
    with pytest.raises(FolderError, match=r"^Your upload: no photo can be read \(notes.txt: not an image"):
        private.make([("notes.txt", b"text")], None, silent)
    assert not list(scratch.iterdir())


def test_a_gallery_in_use_holds_no_file_open_or_mapped(scratch):
    """Windows cannot delete such a file."""
    key = make("a.jpg", "b.jpg")
    library = private.find(key)
    assert len(library.describe(library.examples.opening).query.search().results) == 1
    assert library.thumbnail(0).startswith("data:image/webp")
    process = psutil.Process()
    held = [*process.open_files(), *(process.memory_maps() if hasattr(process, "memory_maps") else [])]
    assert [each.path for each in held if each.path.startswith(str(scratch.resolve()))] == []
    assert private.discard(key) is True


def test_a_failed_deletion_is_reported_and_tried_again(scratch, monkeypatch, caplog):
    key, rmdir, failures = make("a.jpg"), os.rmdir, [OSError(16, "in use")]

    def fail_once(*arguments, **options):
        if failures:
            raise failures.pop()
        rmdir(*arguments, **options)

    monkeypatch.setattr(os, "rmdir", fail_once)
    monkeypatch.setattr(private, "_RETRY_MINUTES", 0)
    assert private.discard(key) is False
    assert private.find(key) is None
    assert "Cannot delete the private gallery" in caplog.text
    wait_for_timers()
    assert not list(scratch.iterdir())


def test_a_second_long_job_waits_and_says_so():
    def give_up(step, done, total):
        raise TimeoutError(step)

    with locks.long_job(silent), pytest.raises(TimeoutError, match="Waiting"), locks.long_job(give_up):
        pass


def test_videos_and_label_files_have_limits_for_all_of_them_together(tmp_path):
    minutes = video([np.zeros((16, 16, 3), np.uint8)] * 110, rate=1)
    files = [
        ("a", minutes),
        ("b.jpg", minutes),
        ("c.mp4", minutes),
        ("d.csv", bytes(600_000)),
        ("e.xml", bytes(600_000)),
    ]
    assert intake.store_photos(files, tmp_path) == [
        "c.mp4: past the limit of 5 minutes for all videos together",
        "e.xml: past the limit of 1 MB for all label files",
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.mov", "b.jpg.mov", "d.csv"]
