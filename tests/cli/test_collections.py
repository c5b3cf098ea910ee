"""The command line on collections as people have them: label files, folders, videos and lists of plates."""

import pytest

from tests.support import PLATES, crop, drive_by, records, taken_at, video, write_files


@pytest.fixture(scope="module")
def park(cli, tmp_path_factory):
    """The folder that holds `photos`, which show each plate once, and their `index`."""
    root = tmp_path_factory.mktemp("park")
    files = {f"gate/{n}.jpg": taken_at(crop(PLATES[n]), f"2024-05-1{n} 08:30:00") for n in range(2)}
    labels = f"0.jpg,{PLATES[0]}\n1.jpg,{PLATES[1]}\n2.jpg,ZZ999".encode()
    write_files(root, {"truth.csv": labels})
    write_files(root / "photos", files | {"exit/2.jpg": crop(PLATES[2])})
    process = cli("index", "photos", "--index", "index", "--labels", "truth.csv", cwd=root)
    assert (process.returncode, process.stderr) == (0, "")
    for words in ("Capture times on 2 of 3", "Labels from truth.csv: 3 plates", "  exit/2.jpg: ZZ999"):
        assert words in process.stdout
    return root


def test_evaluate_scores_the_readings_though_no_plate_has_a_second_photo(cli, park):
    process = cli("evaluate", "--index", park / "index")
    assert "Reading accuracy 0.667: 2 of 3" in process.stdout
    assert ["exit/2.jpg", "ZZ999", PLATES[2]] in [line.split() for line in process.stdout.splitlines()]


def test_every_typed_and_listed_plate_is_answered(cli, park):
    write_files(park, {"wanted.csv": f"Owner;Plate\r\nA;{PLATES[2]}\r\n;\r\nB;0012345".encode("utf-8-sig")})
    words = (
        "search",
        "--index",
        "index",
        "--text",
        PLATES[0],
        "--text",
        f"XY1, {PLATES[1]}",
        "--list",
        "wanted.csv",
    )
    seen = {each["query"]: each["seen"] for each in records(cli(*words, "--json", cwd=park))}
    assert seen == {PLATES[0]: True, "XY1": False, PLATES[1]: True, PLATES[2]: True, "0012345": False}
    process = cli(*words, "--since", "2024-05-11", "--camera", "gate", cwd=park)
    assert [PLATES[1], "seen", "1", *["2024-05-11", "08:30:00"] * 2, "gate"] in map(
        str.split, process.stdout.split("\n")
    )
    assert process.stdout.endswith("1 of 5 plates were seen.\n")
    assert process.stderr == "1 of 3 photos have no capture time, and are left out.\n"


def test_read_and_search_take_a_folder_with_a_video(cli, park):
    clip = video([*drive_by(PLATES[1], 5), *drive_by(PLATES[2], 6)])
    write_files(
        park / "new", {"a/1.jpg": crop(PLATES[0], 3), "b.mp4": clip, "c.mov": clip[:900], "d.txt": b""}
    )
    photo, film, bad = records(cli("read", "new", "--json", cwd=park), 1)
    assert photo["plates"][0]["text"] == PLATES[0]
    assert [(plate["text"], plate["start"]) for plate in film["plates"]] == [(PLATES[1], 0), (PLATES[2], 0.5)]
    assert "c.mov: the video is cut off or damaged" in bad["error"]
    *answers, _ = records(cli("search", "new", "--index", "index", "--json", cwd=park), 1)
    assert [(each["plate"], each["matches"], "offset" in each) for each in answers] == [
        (PLATES[n], 1, n > 0) for n in range(3)
    ]


def test_read_lists_the_plates_of_a_cut_off_video_and_then_says_where_it_ends(cli, tmp_path):
    clip = video(drive_by(PLATES[0], 8), "avi", "mjpeg", rate=1)
    write_files(tmp_path, {"a.avi": clip[: len(clip) // 3]})
    answer, failure = records(cli("read", "a.avi", "--json", cwd=tmp_path), 1)
    assert [plate["text"] for plate in answer["plates"]] == [PLATES[0]]
    assert failure["error"].startswith("a.avi: cut off or damaged after")
