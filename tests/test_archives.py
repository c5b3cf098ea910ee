"""Zips as people make them, and zips that must be refused."""

import struct
import zipfile
import zlib
from collections import Counter

import numpy as np
import pytest

from retrieval import archives
from retrieval.archives import Limits, unpack_file, unpack_photos
from retrieval.errors import FolderError
from retrieval.folders import find_photos
from retrieval.labels import label_photos
from tests.support import PLATES, crop, encode, read_files, zipped


def refusal(data, tmp_path, **limits):
    """The one line with which a zip is refused, leaving no file behind."""
    with pytest.raises(FolderError) as caught:
        unpack_photos(data, tmp_path / "out" / "photos", Limits(**limits))
    assert read_files(tmp_path) == {}
    assert "\n" not in str(caught.value)
    return str(caught.value)


def with_field(data, offset, layout, value):
    """A zip with one field changed in the last entry of its directory."""
    changed = bytearray(data)
    struct.pack_into(layout, changed, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def test_photos_are_unpacked_and_clutter_is_left_out(tmp_path):
    photos = {"trip/皖A12345/a b.c.JPG": b"1", "trip/café/b.png": b"2", "c..jpg": b"3"}
    clutter = ["trip/", "__MACOSX/trip/._a.jpg", "._c.jpg", ".DS_Store", "Thumbs.db", "a.doc", "x.jpg/"]
    assert unpack_photos(zipped(photos | dict.fromkeys(clutter, b"")), tmp_path) == sorted(photos)
    assert read_files(tmp_path) == photos


def test_backslashes_and_leading_dots_are_folders(tmp_path):
    data = zipped({"AB123\\1.jpg": b"1", "./CD456//2.jpg": b"2", "__MACOSX\\3.jpg": b""})
    assert unpack_photos(data, tmp_path) == ["AB123/1.jpg", "CD456/2.jpg"]


def unflagged(names, encoding):
    """A zip whose names are in an encoding that it does not declare. Each file holds its own number."""
    stored = [name.encode(encoding) for name in names]
    stand_ins = [chr(ord("q") + number) * len(name) for number, name in enumerate(stored)]
    data = zipped({stand_in: bytes([number]) for number, stand_in in enumerate(stand_ins)})
    for stand_in, name in zip(stand_ins, stored, strict=True):
        data = data.replace(stand_in.encode(), name)
    return data


@pytest.mark.parametrize("encoding", ["gbk", "big5", "shift_jis", "utf-8"])
@pytest.mark.parametrize("slash", "/\\")
def test_names_in_an_undeclared_encoding_still_group_the_photos(tmp_path, encoding, slash):
    names = [f"天下{slash}{mark}A12345{slash}{n}.jpg" for mark in "表功川" for n in (1, 2)]
    paths = unpack_photos(unflagged(names, encoding), tmp_path)
    assert [path.count("/") for path in paths] == [2] * 6
    assert label_photos(paths).describe() == "Labels from folder names: 3 plates on 6 of 6 photos."


def test_unflagged_utf8_names_are_read_as_such(tmp_path):
    names = ["café/é.jpg", "皖A12345/" + "正面" * 30 + ".jpg"]
    assert unpack_photos(unflagged(names, "utf-8"), tmp_path) == names


def test_a_name_in_the_unicode_path_field_is_used(tmp_path):
    entry, name = zipfile.ZipInfo("_.jpg"), "車.jpg".encode()
    entry.extra = struct.pack("<2sHBI", b"up", 5 + len(name), 1, zlib.crc32(b"_.jpg")) + name
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(entry, b"1")
    assert unpack_file(tmp_path / "a.zip", tmp_path / "out") == ["車.jpg"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("shift_jis", ["予定表.jpg", "ｱ表.jpg", "表./a.jpg", "ソ/ソ.png", "予" * 120 + ".jpg"]),
        ("big5", ["成功.jpg", "許.jpg"]),
        (
            "utf-8",
            ["車" * 200 + "1.jpg", "車" * 200 + "2.jpg", "x" * 300 + "/a.jpg", "deep/" * 900 + "a.jpg"],
        ),
        ("utf-8", ["a\0b.jpg", "CON.jpg", "what?.jpg", "dot./a.jpg"]),
    ],
)
def test_no_name_loses_a_photo(tmp_path, encoding, names):
    (tmp_path / "a.zip").write_bytes(unflagged(names, encoding))
    paths = unpack_file(tmp_path / "a.zip", tmp_path / "out")
    assert find_photos(tmp_path / "out") == paths
    assert sorted((tmp_path / "out" / path).read_bytes()[0] for path in paths) == list(range(len(names)))


def test_long_folder_names_stay_apart(tmp_path):
    paths = unpack_photos(
        zipped({f"{'車' * 100}{end}/{n}.jpg": b"1" for end in "AB" for n in "12"}), tmp_path
    )
    assert sorted(Counter(path.split("/")[0] for path in paths).values()) == [2, 2]


def test_in_an_upload_the_content_decides_and_other_files_are_reported(tmp_path):
    picture, skipped = encode(crop(PLATES[0]), "PNG"), []
    data = zipped({"A/scan": picture, "A/b.dat": picture, "notes.doc": b"text", "A/": b"", ".DS_Store": b""})
    assert unpack_photos(data, tmp_path, skip=skipped.append) == ["A/b.dat.png", "A/scan.png"]
    assert skipped == ["notes.doc"]


@pytest.mark.parametrize(
    "name", ["../a.jpg", "b/../../a.jpg", "..\\a.jpg", "{outside}/a.jpg", "C:\\a.jpg", "../notes.txt"]
)
def test_a_name_that_leads_outside_is_refused(tmp_path, name):
    data = zipped({"fine.jpg": b"1", name.format(outside=tmp_path): b"2"})
    assert "leads outside" in refusal(data, tmp_path)


def test_a_link_becomes_a_plain_file(tmp_path):
    link = with_field(zipped({"a.jpg": b"../b.jpg"}), 38, "<I", 0o120777 << 16)
    unpack_photos(link, tmp_path)
    assert not (tmp_path / "a.jpg").is_symlink()


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_entries_never_overwrite_each_other_or_a_file(tmp_path):
    (tmp_path / "b.jpg").write_bytes(b"mine")
    names = ["a.jpg", "a.jpg", "A.JPG", "a_2.jpg", "./a.jpg", "b.jpg", "c.jpg", "c.jpg/d.jpg"]
    paths = unpack_photos(zipped([(name, bytes([n])) for n, name in enumerate(names)]), tmp_path)
    assert sorted((tmp_path / path).read_bytes()[0] for path in paths) == list(range(len(names)))
    assert len({path.casefold() for path in paths}) == len(names)
    assert (tmp_path / "b.jpg").read_bytes() == b"mine"


def test_limits_count_photos_and_are_checked_before_unpacking(tmp_path):
    data = zipped({"a.jpg": bytes(600), "b.jpg": bytes(400), "song.mp3": bytes(5000)})
    assert "limit of 1" in refusal(data, tmp_path, files=1)
    assert "unpacks to more" in refusal(data, tmp_path, unpacked_bytes=999)
    assert not (tmp_path / "out").exists()
    assert len(unpack_photos(data, tmp_path, Limits(files=2, unpacked_bytes=1000))) == 2


def test_too_many_entries_are_refused_before_the_directory_is_parsed(tmp_path, monkeypatch):
    data = zipped({f"{number}.txt": b"" for number in range(11)})
    monkeypatch.setattr(archives, "MAX_ENTRIES", 10)
    monkeypatch.setattr(archives, "ZipFile", None)
    assert "limit of 10 files and folders" in refusal(data, tmp_path)


def test_an_entry_that_understates_its_size_is_damaged(tmp_path):
    data = with_field(zipped({"a.jpg": b"1", "b.jpg": bytes(10**6)}), 24, "<I", 10)
    assert "damaged" in refusal(data, tmp_path, unpacked_bytes=100)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a zip"),
        (b"plain text", "not a zip"),
        (zipped({"a.jpg": b"1"})[:-30], "cut off"),
        (zipped({"a.txt": b"1"}), "no photos"),
        (with_field(zipped({"a.jpg": b"1"}), 8, "<H", 1), "encrypted"),
        (zipped({"a.jpg": b"1"}, zipfile.ZIP_BZIP2), "compression"),
    ],
    ids=["empty", "text", "cut off", "no photos", "encrypted", "bzip2"],
)
def test_an_unusable_zip_gets_one_line(tmp_path, data, cause):
    assert cause in refusal(data, tmp_path)


def test_any_changed_byte_gives_whole_photos_or_a_refusal(tmp_path):
    data, rng = zipped({"é/a.jpg": b"photo" * 20, "b.jpg": b"photo" * 20}), np.random.default_rng(0)
    for place in range(len(data)):
        changed = bytearray(data)
        changed[place] ^= int(rng.integers(1, 256))
        try:
            unpack_photos(bytes(changed), tmp_path / str(place))
        except FolderError:
            assert read_files(tmp_path / str(place)) == {}
        else:
            assert set(read_files(tmp_path / str(place)).values()) == {b"photo" * 20}


def test_a_zip_on_disk_is_named_in_its_refusal(tmp_path):
    (tmp_path / "trip.zip").write_bytes(b"plain text")
    with pytest.raises(FolderError, match=r"trip\.zip: not a zip"):
        unpack_file(tmp_path / "trip.zip", tmp_path / "out")
