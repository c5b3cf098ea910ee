"""Finding photos among everything else that lies in a folder."""

import errno
import os

import pytest

from retrieval.errors import FolderError
from retrieval.folders import find_photos
from tests.support import write_files


def test_photos_are_found_under_any_name_and_clutter_is_not(tmp_path):
    photos = ["皖A12345/正面.jpg", "café/é.PNG", "a b/c.d.e.JpEg", "x/y/z/deep.heic", "album.jpg/top.webp"]
    clutter = [".DS_Store", "Thumbs.db", "__MACOSX/a b/c.jpg", "a b/._c.jpg", ".cache/a.png", "notes.txt"]
    assert find_photos(write_files(tmp_path, dict.fromkeys(photos + clutter, b""))) == sorted(photos)


def test_the_folder_itself_may_be_hidden(tmp_path):
    assert find_photos(write_files(tmp_path / ".photos", {"a.jpg": b""})) == ["a.jpg"]


def test_links_are_followed_once_and_loops_end(tmp_path):
    write_files(tmp_path, {"photos/real/a.jpg": b"", "elsewhere/b.jpg": b"", "private/c.jpg": b""})
    folder = tmp_path / "photos"
    links = {"alias": "real", "real/loop": "..", "self": "self", "up": "..", "more": "../elsewhere"}
    for link, target in links.items():
        (folder / link).symlink_to(target, target_is_directory=True)
    assert find_photos(folder) == ["more/b.jpg", "real/a.jpg"]


def test_of_two_links_to_one_folder_the_first_by_name_is_followed(tmp_path):
    write_files(tmp_path, {"photos/a/.keep": b"", "photos/b/.keep": b"", "elsewhere/1.jpg": b""})
    for name in "ab":
        (tmp_path / "photos" / name / "link").symlink_to(tmp_path / "elsewhere", target_is_directory=True)
    assert find_photos(tmp_path / "photos") == ["a/link/1.jpg"]


def test_a_missing_folder_and_a_file_are_refused(tmp_path):
    with pytest.raises(FolderError, match="typo: no such folder"):
        find_photos(tmp_path / "typo")
    with pytest.raises(FolderError, match=r"a\.jpg: "):
        find_photos(write_files(tmp_path, {"a.jpg": b""}) / "a.jpg")


def test_a_folder_that_cannot_be_listed_is_not_taken_for_empty(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.jpg": b"", "locked/b.jpg": b""})
    scandir = os.scandir

    def refuse(path):  # permissions would not stop root
        if str(path).endswith("locked"):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    with pytest.raises(FolderError, match="locked: Permission denied"):
        find_photos(tmp_path)
