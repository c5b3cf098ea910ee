"""`plates` and `correct` as processes."""

import json


def words(process):
    assert process.returncode == 0, process.stderr
    return [line.split() for line in process.stdout.splitlines()]


def test_plates_prints_a_table_json_csv_and_visits(cli, index):
    lines = words(cli("plates", "--index", index, "--sort", "photos", "--descending"))
    assert lines[1] == [
        "KT482XM",
        "5",
        "2",
        "2024-05-17",
        "08:00:00",
        "2024-05-17",
        "17:30:00",
        "exit,",
        "gate",
    ]
    assert " ".join(lines[2]).endswith("on different vehicles: blue and white")
    (row,) = map(
        json.loads, cli("plates", "--index", index, "--json", "--camera", "exit").stdout.splitlines()
    )
    assert (row["plate"], row["photos"], row["cameras"]) == ("KT482XM", 1, ["exit"])
    assert cli("plates", "--index", index, "--csv").stdout.startswith(
        "\ufeffplate,photos,visits,first_seen,last_seen,"
    )
    assert [line[-2] for line in words(cli("plates", "kt482xm", "--index", index))[1:]] == ["3", "1", "1"]


def test_a_plate_without_a_visit_within_the_limits_says_so(cli, index):
    process = cli("plates", "BR7H35", "--camera", "exit", "--index", index)
    assert process.stdout == "BR7H35 was not seen within these limits.\n"


def test_a_correction_is_made_listed_used_and_undone(cli, index):
    said = "1. NY9B2XW in gate/20240518_090000.png is merged into KT482XM.\n"
    assert cli("correct", "merge", "NY9B2XW", "KT482XM", "--index", index).stdout == said
    assert cli("correct", "list", "--index", index).stdout == said
    answer = json.loads(cli("search", "--text", "KT482XM", "--by-time", "--json", "--index", index).stdout)
    assert [result["time"] for result in answer["results"]][-2:] == ["2024-05-18T09:00:00", None]
    assert cli("correct", "undo", "--index", index).stdout == f"Undid {said}"
