"""The table of plates, and a plate's visits."""

import csv
import io

import numpy as np
import pytest

from retrieval import Gallery, build
from retrieval.sightings.table import sort_rows, to_csv
from tests.support import write_files


def test_each_plate_has_a_row_with_its_visits_times_and_cameras(park):
    clone, sign, regular, _ = park.plates()
    assert regular.to_dict() == {
        "plate": "KT482XM",
        "photos": 5,
        "visits": 2,
        "first_seen": "2024-05-17T08:00:00",
        "last_seen": "2024-05-17T17:30:00",
        "cameras": ("exit", "gate"),
        "different_vehicles": None,
        "corrected": False,
        "name": "KT482XM",
    }
    assert (sign.plate, sign.photos, sign.visits, sign.first_seen, sign.cameras) == (
        "EXIT24",
        1,
        None,
        None,
        (),
    )
    assert (clone.plate, clone.visits, clone.different_vehicles) == ("BR7H35", 2, "blue and white")


def test_photos_up_to_five_minutes_apart_are_one_visit(park):
    morning, evening, undated = park.visits("kt 482-xm")
    assert (morning.start, morning.end, morning.cameras) == (
        "2024-05-17T08:00:00",
        "2024-05-17T08:09:00",
        ("exit", "gate"),
    )
    assert [park.paths[photo][:4] for photo in morning.photos] == ["gate", "exit", "gate"]
    assert (len(evening.photos), undated.start, len(undated.photos)) == (1, None, 1)


def test_limits_apply_to_the_table_and_the_visits(park):
    gate = park.within(until="2024-05-17", cameras="gate")
    assert [(row.plate, row.photos, row.visits) for row in gate.plates()] == [("KT482XM", 3, 3)]
    assert len(gate.visits("KT482XM")) == 3
    assert park.among([]).plates() == gate.visits("BR7H35") == []


def test_matches_carry_their_times_and_can_be_put_in_that_order(park):
    results = park.search_text("KT482XM").matches_by_time()
    assert [(result.time and result.time[11:16], result.camera) for result in results] == [
        ("08:00", "gate"),
        ("08:04", "exit"),
        ("08:09", "gate"),
        ("17:30", "gate"),
        (None, None),
    ]


@pytest.mark.parametrize("descending", [False, True])
def test_rows_without_a_value_sort_last(park, descending):
    plates = [row.plate for row in sort_rows(park.plates(), "last_seen", descending)]
    assert plates == [*["KT482XM", "NY9B2XW", "BR7H35"][:: -1 if descending else 1], "EXIT24"]


def test_a_folders_name_stays_text_in_a_spreadsheet(park):
    first = next(csv.DictReader(io.StringIO(to_csv(park.plates()).decode("utf-8-sig"))))
    assert (first["cameras"], first["first_seen"]) == ("'=cmd; gate", "2024-05-18 10:00:00")


def test_a_gallery_without_plates_has_an_empty_table(tmp_path):
    build(write_files(tmp_path / "p", {"a.jpg": np.zeros((9, 9, 3), np.uint8)}), tmp_path / "i")
    assert Gallery.open(tmp_path / "i").plates() == []
