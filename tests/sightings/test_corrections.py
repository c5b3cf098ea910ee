"""Corrections apply at once, outlast every update, and can be undone."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from retrieval import Gallery, build
from retrieval.errors import SettingsError, StorageError
from retrieval.index.manifest import NAME
from tests.support import FIXTURES, PLATES, FixedReader, drive_by, read_files, run_python, video, write_files

AS_READ = {"BR7H35": 2, "EXIT24": 1, "KT482XM": 5, "NY9B2XW": 1}
MISREAD, CLONE = "gate/20240518_090000.png", "=cmd/20240519_100000.png"

DIE_AT = """
import os, sys, pathlib
from retrieval import Gallery
gallery = Gallery.open(sys.argv[2])
setattr(os if sys.argv[1] == "fsync" else pathlib.Path, sys.argv[1], lambda *_: os._exit(9))
gallery.correct.no_plate("EXIT24")
"""


def rows(gallery):
    return {row.name: row.photos for row in gallery.plates()}


def found(answer):
    return {result.path: result.plate for result in answer.matches()}


def test_a_retyped_plate_is_found_by_its_new_text_alone(park, reader, index):
    fixed = park.correct.retype("NY9B2XW", "zp-758 tc")
    for gallery in (fixed, Gallery.open(index, reader=reader)):
        assert found(gallery.search_text("ZP758TC")) == {MISREAD: "ZP758TC"}
        assert gallery.search(reader.draw("ZP758TC", "red")).matches()[0].path == MISREAD
        assert found(gallery.search_text("NY9B2XW")) == {}
        assert gallery.as_query(gallery.paths.index(MISREAD)).search().text == "ZP758TC"
        assert [row.plate for row in gallery.plates() if row.corrected] == ["ZP758TC"]
    assert (rows(park), park.is_current(), fixed.is_current()) == (AS_READ, False, True)
    assert (
        len(fixed.with_photos({"a.png": reader.draw("ZP758TC", "red")}).search_text("ZP758TC").matches()) == 2
    )


@pytest.mark.parametrize(
    ("correct", "change"),
    [
        (lambda c: c.retype("NY9B2XW", "KT482XM"), {"NY9B2XW": 0, "KT482XM": 6}),
        (lambda c: c.retype("BR7H35", "AB123", [CLONE]), {"BR7H35": 1, "AB123": 1}),
        (lambda c: c.retype("?", "BR7H35", ["blur.png"]), {"BR7H35": 3}),
        (lambda c: c.no_plate("exit 24"), {"EXIT24": 0}),
        (lambda c: c.merge("KT482XM", "NY9B2XW"), {"NY9B2XW": 6, "KT482XM": 0}),
        (lambda c: c.part("BR7H35", [CLONE]), {"BR7H35": 1, "BR7H35 (2)": 1}),
        (lambda c: c.part("BR7H35", [CLONE]).correct.merge("BR7H35 (2)", "BR7H35"), {}),
    ],
)
def test_a_correction_outlasts_updates_and_rebuilds_until_it_is_undone(
    park, folder, index, reader, correct, change
):
    expected = {name: count for name, count in (AS_READ | change).items() if count}
    assert rows(correct(park.correct)) == expected
    (folder / "gate").rename(folder / "moved")
    build(folder, index, reader=reader, replace=True)
    assert rows(Gallery.open(index)) == expected
    (index / NAME).unlink()
    reader.identity, reader.box = "another", reader.box + 3
    build(folder, index, reader=reader)
    gallery = Gallery.open(index)
    assert rows(gallery) == expected
    while gallery.corrections:
        gallery = gallery.correct.undo()
    assert rows(gallery) == rows(Gallery.open(index)) == AS_READ


@pytest.mark.parametrize("path", ["gate\\20240518_090000.png", f"./{MISREAD}", MISREAD.upper()])
def test_a_photo_may_be_named_as_any_shell_completes_it(park, path):
    assert "NY9B2XW" not in rows(park.correct.no_plate("NY9B2XW", [path]))


def test_a_correction_of_a_whole_row_holds_for_its_later_photos(park, folder, index, reader):
    park.correct.retype("NY9B2XW", "ZP758TC").correct.no_plate("EXIT24").correct.retype(
        "BR7H35", "AB123", [CLONE]
    )
    texts = ("NY9B2XW", "ZP758TC", "EXIT24", "BR7H35")
    build(write_files(folder, {f"{text}.png": reader.draw(text) for text in texts}), index, reader=reader)
    assert rows(Gallery.open(index)) == {"AB123": 1, "BR7H35": 2, "KT482XM": 5, "ZP758TC": 3}


def test_a_correction_waits_for_its_photo_and_evaluation_counts_those_in_force(park, folder, index, reader):
    park.correct.no_plate("EXIT24").correct.retype("NY9B2XW", "KT482XM")
    shutil.move(folder / "sign.png", folder.parent)
    build(folder, index, reader=reader, labels="folder")
    evaluation = Gallery.open(index).evaluate()
    assert (evaluation.to_dict()["corrections"], "1 correction is in force" in evaluation.note) == (1, True)
    shutil.move(folder.parent / "sign.png", folder)
    build(folder, index, reader=reader)
    assert rows(Gallery.open(index)) == {"BR7H35": 2, "KT482XM": 6}


def test_a_videos_corrected_frames_are_kept_by_a_new_reader(tmp_path):
    folder, index = write_files(tmp_path / "p", {"a.mp4": video(drive_by(PLATES[0], 30))}), tmp_path / "i"
    build(folder, index)
    before = Gallery.open(index).correct.retype(PLATES[0], "AB123", ["a.mp4"]).paths
    build(folder, index, reader=FixedReader("ZZ999"))
    gallery = Gallery.open(index)
    assert set(before) <= set(found(gallery.search_text("AB123")))


def test_a_released_index_is_corrected_and_its_upgrade_keeps_that(tmp_path):
    released = shutil.copytree(FIXTURES / "index-v1", tmp_path / "released")
    expected = {"BR7H35": 2, "W916ZEA": 1, "ZP758TC": 2}
    assert rows(Gallery.open(released / "index").correct.retype("KT482XM", "ZP758TC")) == expected
    build(released / "photos", released / "index")
    assert rows(Gallery.open(released / "index")) == expected


@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_a_kill_while_one_is_written_keeps_the_others(park, folder, index, reader, moment):
    expected = rows(park.correct.merge("NY9B2XW", "KT482XM"))
    assert run_python("-c", DIE_AT, moment, index).returncode == 9
    build(folder, index, reader=reader)
    assert rows(Gallery.open(index)) == expected
    assert [each.number for each in Gallery.open(index).correct.no_plate("EXIT24").corrections] == [1, 2]


def test_corrections_made_at_once_are_all_kept(park, index):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(park.correct.no_plate, AS_READ))
    assert rows(Gallery.open(index)) == {}


def test_a_damaged_file_is_named_and_never_overwritten(park, folder, index, reader):
    before = read_files(write_files(index, {"corrections.json": b'{"corrections": [{"kind": "retyp'}))
    for job in (lambda: Gallery.open(index), park.correct.undo, lambda: build(folder, index, reader=reader)):
        with pytest.raises(StorageError, match=r"corrections\.json: cannot be understood"):
            job()
    assert before.items() <= read_files(index).items()


@pytest.mark.parametrize(
    ("correct", "cause"),
    [
        (lambda c: c.retype("ZZ999", "AB123"), "no row of `plates` reads ZZ999"),
        (lambda c: c.retype("BR7H35", "AB*"), "without"),
        (lambda c: c.retype("BR7H35", "--"), "type a plate"),
        (lambda c: c.no_plate("BR7H35", ["sign.png"]), "sign.png: shows no plate BR7H35"),
        (lambda c: c.no_plate("BR7H35", ["typo.png"]), "no such photo"),
        (lambda c: c.merge("BR7H35", "br7h35"), "one row already"),
        (lambda c: c.part("NY9B2XW", [MISREAD]), "not all"),
        (lambda c: c.undo(), "no correction to undo"),
    ],
)
def test_a_wrong_correction_is_refused_and_saves_nothing(park, index, correct, cause):
    with pytest.raises(SettingsError, match=cause):
        correct(park.correct)
    assert not (index / "corrections.json").exists()
