"""Capture times come from EXIF or from a name, and cameras from folders."""

from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from retrieval.captures import camera_in, photo_time, time_in
from tests.support import encode

EVENING = datetime(2024, 5, 17, 20, 30, 5)


@pytest.mark.parametrize(
    "name",
    [
        *("IMG_20240517_203005.jpg", "IMG20240517203005.jpg", "PXL_20240517_203005123.MP.jpg"),
        *(
            "192.168.1.64_01_20240517203005123_VEHICLE.jpg",
            "2024-05-17T20-30-05Z.png",
            "2024_0517_203005_01.mov",
        ),
        *("WhatsApp Image 2024-05-17 at 20.30.05.jpeg", "Screenshot 2024-05-17 at 8.30.05\u202fPM.png"),
        *(
            "vlcsnap-2024-05-17-20h30m05s123.png",
            "gate/2024/05/17/20-30-05.jpg",
            "Shot 2024-05-17 203005.png",
        ),
    ],
)
def test_a_time_in_a_name_is_found(name):
    assert time_in(name) == EVENING


@pytest.mark.parametrize(
    "name",
    [
        *(
            "IMG-20240517-WA0001.jpg",
            "2024-05-17/000123.jpg",
            "20241317_203005.jpg",
            "01-02-2024 10.00.00.jpg",
        ),
        *("19700101_000012.jpg", "9920240517203005.jpg", "2024-05-17_12.jpg", "0000:00:00 00:00:00"),
    ],
)
def test_a_day_alone_a_counter_or_an_unset_clock_is_no_time(name):
    assert time_in(name) is None


@given(st.datetimes(datetime(1990, 1, 1), datetime(2099, 1, 1)), st.sampled_from(["", "-", "_", "."]))
def test_any_time_survives_its_name(time, sign):
    assert time_in(time.strftime(f"cam_%Y{sign}%m{sign}%d_%H{sign}%M{sign}%S.jpg")) == time.replace(
        microsecond=0
    )


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_the_time_of_capture_beats_the_name_and_that_beats_the_time_of_an_edit(kind):
    pixels, exif, name = np.zeros((16, 16, 3), np.uint8), Image.Exif(), "20200101_120000.jpg"
    exif[0x0132] = "2025:01:01 00:00:00"
    assert photo_time(encode(pixels, kind, exif=exif.tobytes()), name).year == 2020
    assert photo_time(encode(pixels, kind, exif=exif.tobytes()), "a.jpg").year == 2025
    exif.get_ifd(0x8769)[0x9003] = "2024:05:17 20:30:05"
    assert photo_time(encode(pixels, kind, exif=exif.tobytes()), name) == EVENING


def test_a_file_without_a_time_has_none():
    assert (
        photo_time(b"broken", "a.jpg") is photo_time(encode(np.zeros((9, 9, 3), np.uint8)), "a.jpg") is None
    )


@pytest.mark.parametrize(
    ("folders", "camera"),
    [
        ("north/gate", "north/gate"),
        ("gate/2024/05/17", "gate"),
        ("17.05.2024", None),
        ("20240517/lane/02", "lane/02"),
    ],
)
def test_dates_are_no_part_of_a_cameras_name(folders, camera):
    assert camera_in(folders.split("/")) == camera
