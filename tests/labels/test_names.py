"""Plates become labels; cameras' names, dates and counters do not."""

import pytest

from retrieval import LabelSource
from retrieval.labels import label_photos, plain


@pytest.mark.parametrize("wrapper", ["", "image/", "B52X/image/"])
def test_folders_name_the_plates(wrapper):
    labels = label_photos([f"{wrapper}{name}" for name in ("A0C573/1.jpg", "A0C573/2.jpg", "皖A12345/1.jpg")])
    assert labels.values == ("A0C573", "A0C573", "皖A12345")
    assert labels.describe() == "Labels from folder names: 2 plates on 3 of 3 photos."


@pytest.mark.parametrize("wrapper", ["", "DCIM/100CANON/", "B52X/"])
def test_otherwise_the_file_names_prefix_does(wrapper):
    labels = label_photos([f"{wrapper}{name}" for name in ("A0C573_308_.jpg", "ab-123-cd.png", "IMG_01.jpg")])
    assert labels.values == ("A0C573", "ab-123-cd", None)
    assert labels.describe() == "Labels from file names: 2 plates on 2 of 3 photos."


@pytest.mark.parametrize(
    "template",
    [
        *("IMG_000#.jpg", "IMG000#.jpg", "DSC0123#.JPG", "P101000#.JPG", "PXL_2024051#_1.jpg", "0000#.jpg"),
        *("2024051#_120000.jpg", "24051#_001.jpg", "1234#.jpg", "photo (#).jpg", "171590000#.jpg"),
        *("DCIM/10#APPLE/IMG_0001.HEIC", "DCIM/10#_PANA/a.jpg", "2024-05-1#/a.jpg", "1#.05.2024/a.jpg"),
        *("1#052024/a.jpg", "202#/a.jpg", "May 202#/a.jpg", "Paris202#/a.jpg", "Camera #/a.jpg"),
        *("cam#/a.jpg", "Site #/a.jpg", "export#/a.jpg", "New folder (#)/a.jpg", "2024Q#/a.jpg"),
    ],
)
def test_cameras_names_dates_and_counters_are_no_labels(template):
    labels = label_photos([template.replace("#", digit) for digit in "1123"])
    assert (labels.source, set(labels.values)) == (LabelSource.NONE, {None})
    assert labels.describe().startswith("No labels")


def test_among_plates_unusual_plates_count_and_other_folders_do_not():
    plates = ["KTX4821", "BRH3507", "WZE9160", "HDC2784", "MPV5381", "FLU6042", "MAY2019", "HOTROD", "482913"]
    labels = label_photos([f"{name}/1.jpg" for name in (*plates, "DCIM", "unsorted", "2024-05-17")])
    assert labels.values == (*plates, None, None, None)


def test_a_chosen_source_takes_every_name():
    paths = ["red van/front_1.jpg", "rear_2.jpg"]
    assert label_photos(paths, LabelSource.FOLDER).values == ("red van", None)
    assert label_photos(paths, LabelSource.NAME).values == ("front", "rear")
    assert label_photos(["A0C573_1.jpg"], LabelSource.NONE).values == (None,)
    assert label_photos([]).values == ()


def test_case_punctuation_and_unicode_form_do_not_split_a_plate():
    labels = label_photos(["tö-ab 12/1.jpg", "TO\u0308AB12/1.jpg", "TOAB12/1.jpg"])
    assert list(map(plain, labels.values)) == ["TÖAB12", "TÖAB12", "TOAB12"]


def read_as(texts):
    return lambda path: [texts[path]] if texts[path] else []


@pytest.mark.parametrize("template", ["eu1#.jpg", "a8e1523#_jpg.rf.0c1f9d.jpg", "V00#2E8/1.jpg", "KT48#.jpg"])
def test_names_that_the_readings_do_not_confirm_are_no_labels(template):
    texts = {
        template.replace("#", str(n)): plate for n, plate in enumerate(("WA56660", "RK340AO", "1B80338"))
    }
    assert label_photos(list(texts), readings=read_as(texts)).values == (None,) * 3


def test_confirmed_names_include_digits_misreadings_and_illegible_photos():
    texts = {
        "1234567/a.jpg": "1234567",
        "7654321/a.jpg": "7654821",
        "5550123/a.jpg": "",
        "2024/a.jpg": "AB12",
    }
    labels = label_photos(list(texts), readings=read_as(texts))
    assert labels.values == ("1234567", "7654321", "5550123", None)


def test_a_label_is_confirmed_without_its_province_and_with_a_garbled_one():
    for name in ("A0C573", "╒πAOC573", "皖A0C573"):
        assert label_photos([f"{name}/1.jpg"], readings=lambda path: ["浙A0C573"]).values == (name,)


def test_ccpd_names_spell_their_plates():
    box = "025-95_113-154&383_386&473-386&473_177&454_154&383_363&402"
    names = [
        f"base/{box}-0_0_22_27_27_33_16-37-15.jpg",
        f"{box.replace('&', '-')}-11_0_3_24_25_26_27_28-144-9_jpg.rf.0c1f9d.jpg",
        f"{box}-0_0_22_27_27_33_99-37-15.jpg",
    ]
    assert label_photos(names).values == ("皖AY339S", "浙AD01234", None)
