import tempfile
import threading

import pytest

from retrieval.archives import Limits
from retrieval.errors import FolderError
from retrieval.progress import silent
from retrieval.ui import private, turns
from tests.support import PLATES, crop, encode


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where the private galleries are kept."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def make(*names):
    return private.make(
        [(name, encode(crop(PLATES[0], seed))) for seed, name in enumerate(names)], None, silent
    )[0]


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
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer) and key in thread.args:
            thread.join()
    assert private.find(key) is None
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["a.jpg", "b.jpg", "c.jpg"], "limit is 2 photos"),
        (["a.zip", "b.jpg"], "either photos or one zip"),
        (["a.zip"], "not a zip"),
        (["notes.txt"], "^Your upload: no photos"),
        ([".."], "cannot be stored"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(scratch, monkeypatch, names, cause):
    monkeypatch.setattr(private, "LIMITS", Limits(files=2))
    with pytest.raises(FolderError, match=cause):
        make(*names)
    assert not list(scratch.iterdir())


def test_a_second_long_job_waits_and_says_so():
    def give_up(step, done, total):
        raise TimeoutError(step)

    with turns.long_job(silent), pytest.raises(TimeoutError, match="Waiting"), turns.long_job(give_up):
        pass
