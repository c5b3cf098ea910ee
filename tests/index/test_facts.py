"""What an index keeps of each file: its label, its capture time and its camera."""

import os

import pytest

from retrieval import Gallery, build
from retrieval.errors import LabelError, SettingsError
from tests.support import PLATES, crop, encode, read_files, taken_at, write_files, zipped

NAMES = {f"eu{10 + n}.jpg": PLATES[n // 2] for n in range(4)}
TABLE = ("file;plate\n" + "".join(f"{name};{plate}\n" for name, plate in NAMES.items())).encode()


@pytest.fixture
def nameless(tmp_path):
    return write_files(
        tmp_path / "set", {name: crop(plate, n) for n, (name, plate) in enumerate(NAMES.items())}
    )


def labels_in(index):
    gallery = Gallery.open(index)
    return {path: label for path, label in zip(gallery.paths, gallery.labels.values, strict=True) if label}


def test_labels_follow_the_table_beside_the_photos_and_outlive_its_damage(nameless, tmp_path):
    index = tmp_path / "i"
    assert (build(nameless, index).label_examples, labels_in(index)) == ({}, {})
    report = build(write_files(nameless, {"gt.csv": TABLE}), index)
    assert report.labels == "Labels from gt.csv: 2 plates on 4 of 4 photos."
    assert report.label_examples.items() < labels_in(index).items() == NAMES.items()
    before = read_files(index)
    report = build(write_files(nameless, {"gt.csv": b"\0\xff"}), index)
    assert ([line[:14] for line in report.skipped], read_files(index)) == (["gt.csv: no row"], before)
    (nameless / "gt.csv").unlink()
    assert (build(nameless, index).skipped, labels_in(index)) == ((), {})


def test_a_named_table_is_remembered_without_its_absolute_path(nameless, tmp_path):
    index, table = tmp_path / "i", write_files(tmp_path, {"mine.dat": TABLE}) / "mine.dat"
    build(nameless, index, labels=table)
    assert not any(tmp_path.name.encode() in data for data in read_files(index).values())
    table.write_bytes(TABLE.replace(PLATES[0].encode(), b"ZZ999", 1))
    build(nameless, index)
    assert labels_in(index) == NAMES | {"eu10.jpg": "ZZ999"}
    table.unlink()
    assert build(nameless, index).skipped == ("mine.dat: No such file or directory",)
    assert len(labels_in(index)) == 4


@pytest.mark.parametrize("text", [b"a.jpg,AB123", b"eu10.jpg,licence", b"file,plate\neu10.jpg,\xd6 1"])
def test_a_named_table_that_is_bad_changes_nothing(nameless, tmp_path, text):
    build(nameless, tmp_path / "i")
    before = read_files(tmp_path / "i")
    with pytest.raises(LabelError, match=r"bad\.csv"):
        build(nameless, tmp_path / "i", labels=write_files(tmp_path, {"bad.csv": text}) / "bad.csv")
    assert read_files(tmp_path / "i") == before


def test_a_zips_label_files_label_it_and_a_query_folders_label_that(nameless, tmp_path):
    lines = {f"{name[:-4]}.txt": f"{name}\t1\t2\t3\t4\t{plate}".encode() for name, plate in NAMES.items()}
    archive = write_files(tmp_path, {"a.zip": zipped(read_files(nameless) | lines)}) / "a.zip"
    assert build(archive, tmp_path / "i").labels.startswith("Labels from OpenALPR's files")
    files = {"1.jpg": crop(PLATES[0], 9), "2.jpg": crop(PLATES[2]), "a.csv": b"1.jpg,KT482XM\n2.jpg,br-7h35"}
    evaluation = Gallery.open(tmp_path / "i").evaluate(queries=write_files(tmp_path / "q", files))
    assert evaluation.queries == ["1.jpg", "2.jpg"]
    assert evaluation.to_dict()["reading"] == {
        "accuracy": 0.5,
        "photos": 2,
        "disagreements": [{"path": "2.jpg", "label": "br-7h35", "reading": PLATES[2]}],
    }


def test_labels_do_not_change_a_ranking(nameless, tmp_path):
    def ranking():
        build(nameless, tmp_path / "i")
        answer = Gallery.open(tmp_path / "i").search(encode(crop(PLATES[0], 9)))
        return [(result.path, result.score, result.match) for result in answer.results]

    unlabelled = ranking()
    write_files(nameless, {"labels.csv": TABLE.replace(PLATES[0].encode(), PLATES[1].encode(), 1)})
    assert ranking() == unlabelled


@pytest.fixture
def car_park(tmp_path):
    files = {
        f"gate/{PLATES[0]}/20200101_000000.jpg": taken_at(crop(PLATES[0], 0), "2024-05-17 08:30:00"),
        f"north/exit/2024-05-18/{PLATES[0]}/2024-05-18 17.45.10.jpg": crop(PLATES[0], 1),
        f"{PLATES[0]}/undated.jpg": crop(PLATES[0], 2),
    }
    folder = write_files(tmp_path / "park", files)
    os.utime(folder / PLATES[0] / "undated.jpg", (1.7e9, 1.7e9))
    build(folder, tmp_path / "i")
    return folder


def facts_in(index):
    opened = Gallery.open(index).index
    return set(zip(opened.facts("time"), opened.facts("camera"), strict=True))


def test_times_and_cameras_are_kept_until_they_are_unwanted(car_park, tmp_path):
    index = tmp_path / "i"
    expected = {("2024-05-17T08:30:00", "gate"), ("2024-05-18T17:45:10", "north/exit"), (None, None)}
    assert facts_in(index) == expected
    for times in (False, None):
        assert (build(car_park, index, times=times).timed, facts_in(index)) == (0, {(None, None)})
        assert not any(b"08:30" in data for data in read_files(index).values())
    with pytest.raises(SettingsError, match="no photo of this gallery has a capture time"):
        Gallery.open(index).within(since="2024-05-17")
    assert (build(car_park, index, times=True).timed, facts_in(index)) == (2, expected)


def test_a_search_is_limited_by_time_and_camera(car_park, tmp_path):
    gallery = Gallery.open(tmp_path / "i")

    def found(**limits):
        return sorted(result.path[:4] for result in gallery.within(**limits).search_text("*").matches())

    assert found() == ["KT48", "gate", "nort"]
    assert found(until="2024-05-17") == found(until="2024-05-17 08:30") == found(cameras="GATE") == ["gate"]
    assert found(since="2024-05-17T08:30:01") == found(cameras=["exit"]) == ["nort"]
    assert found(since="2024-05-18", cameras=["gate"]) == []
    for limits, cause in [
        ({"cameras": ["gat"]}, "has gate, north/exit"),
        ({"since": "01/02/2024"}, "is no time"),
        ({"until": "2024-02-30"}, "is no time"),
        ({"since": "2024-05-18", "until": "2024-05-17"}, "lies after"),
    ]:
        with pytest.raises(SettingsError, match=cause):
            gallery.within(**limits)


def test_each_plate_of_a_list_is_seen_or_not(car_park, tmp_path):
    seen, unseen, bad = Gallery.open(tmp_path / "i").check("kt 482-xm, ZZ999\r\n\r\n--;ZZ999")
    assert (seen.seen, seen.matches, seen.cameras) == (True, 3, ("gate", "north/exit"))
    assert (seen.first_seen, seen.last_seen) == ("2024-05-17T08:30:00", "2024-05-18T17:45:10")
    assert (unseen.query, unseen.seen, unseen.error, bad.error[:12]) == ("ZZ999", False, None, "type a plate")
