"""Label files as data sets publish them, and as spreadsheets save them."""

import pytest

from retrieval.labels.agreement import confirmed_labels
from retrieval.labels.choice import files_beside
from tests.support import write_files

TRUTH = {"images/a.jpg": "KT482XM", "images/b c.jpg": "0012345", "images/é.png": "TÖ AB 12"}


def labels_from(tmp_path, files, photos=TRUTH, is_trusted=False):
    """The labels, and the problems, where every photo reads as `photos` says."""
    data = {name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()}
    found = files_beside(write_files(tmp_path, data), list(data), list(photos), is_trusted)
    labels, _ = found.labels(lambda labels: confirmed_labels(labels, lambda path: [photos[path]]))
    return labels, found.problems


def table(row, header="", end="\n"):
    lines = [row.format(path=p, name=p[7:], stem=p[7:-4], plate=plate) for p, plate in TRUTH.items()]
    return end.join([header, *lines] if header else lines) + end


def voc(*objects, photo=""):
    box = "<bndbox><xmin>0</xmin><ymin>0</ymin><xmax>{}</xmax><ymax>9.5</ymax></bndbox>"
    parts = (f"<object><name>{name}</name>{box.format(width)}</object>" for name, width in objects)
    return f"<annotation><filename>{photo}</filename>{''.join(parts)}</annotation>"


@pytest.mark.parametrize(
    "text",
    [
        table("{path},{plate}", "file,plate"),
        table("{name},{plate}"),
        table("{name},wa,{plate},licence"),
        table('"{plate}";"{stem}";1,5', "Gate 2;;\r\n;;\r\nKennzeichen;Foto;Dauer", "\r\n").encode(
            "utf-8-sig"
        ),
        table("{name}\t{plate}", "Image\tLicense Plate", "\r\n").encode("utf-16"),
        table('C:\\Users\\me\\images\\{name}, ="{plate}"', "sep=,\npath, label", "\r"),
        table("old/{stem}.JPEG|{plate}"),
        table('"{name}" "{plate}"'),
        table("{name},{plate},{plate}", "file,predicted,truth") + ",,\nTotal,3,\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, text):
    assert labels_from(tmp_path, {"data.csv": text}) == (TRUTH, [])


@pytest.mark.parametrize("unrelated", [0, 9000])
def test_a_long_table_is_read_wherever_its_photos_start(tmp_path, unrelated):
    photos = {f"{number}.jpg": f"AB{number}" for number in range(9000)}
    rows = [f"{number};other{number};XY1" for number in range(9000, 9000 + unrelated)]
    rows += [f"{number + 1};{name};{plate}" for number, (name, plate) in enumerate(photos.items())]
    assert labels_from(tmp_path, {"labels.csv": "\n".join(["n;file;plate", *rows])}, photos) == (photos, [])


def test_a_column_headed_as_plates_needs_no_readings(tmp_path):
    illegible = dict.fromkeys(TRUTH, "X")
    assert labels_from(tmp_path, {"a.csv": table("{name},{plate}", "file,plate")}, illegible)[0] == TRUTH
    assert labels_from(tmp_path, {"a.csv": table("{name},{plate}")}, illegible)[0] == {}
    assert labels_from(tmp_path, {"a.csv": table("{name},{plate}")}, illegible, is_trusted=True)[0] == TRUTH


def test_each_split_is_labelled_by_its_own_table(tmp_path):
    photos = {"train/images/1.jpg": "AB123", "test/images/1.jpg": "CD456"}
    files = {f"{path.split('/')[0]}/gt.csv": f"1.jpg,{plate}" for path, plate in photos.items()}
    assert labels_from(tmp_path, files, photos) == (photos, [])


def test_rows_that_fit_no_photo_or_several_are_reported(tmp_path):
    photos = {"x/1.jpg": "AB123", "y/1.jpg": "CD456", "x/2.jpg": "EF789", "x/3.jpg": "GH012"}
    text = "file,plate\n1.jpg,AB123\n2.jpg,EF789\ny/3.jpg,ZZ999\n2.jpg,XY555\nx/3.jpg,n/a"
    assert labels_from(tmp_path, {"a.csv": text}, photos) == (
        {"x/2.jpg": "EF789"},
        [
            "a.csv, line 2 and 1 more like it: 1.jpg fits no photo, or several",
            "a.csv, line 5: 2.jpg has a plate already",
        ],
    )


def test_openalpr_and_voc_give_each_photos_largest_plate(tmp_path):
    files = {
        "images/a.txt": "a.jpg\t1\t2\t30\t9\tZZ999\r\na.jpg\t-1\t2\t78\t18\tKT482XM\r\n",
        "Annotations/b c.xml": voc(("car", 400), ("licence", 90), ("ZZ999", 20), ("0012345", 80)),
        "Annotations/7.xml": voc(("TÖ AB 12", 80), photo="é.png"),
    }
    assert labels_from(tmp_path, files) == (TRUTH, [])


@pytest.mark.parametrize("is_trusted", [False, True])
def test_classes_boxes_and_other_files_are_no_labels(tmp_path, is_trusted):
    files = {
        "labels/a.txt": "0 0.5 0.5 0.2 0.1\n1 1 1 1 1 1 1\n",
        "labels/é.txt": "",
        "classes.txt": "licence\n",
        "README.txt": b"Caf\xe9, 3 photos",
        "b c.xml": voc(("License_Plate", 80), ("LP", 70), ("7", 9)),
        "_annotations.csv": table("{name},license-plate", "filename,class"),
        "settings.xml": "<not closed",
    }
    assert labels_from(tmp_path, files, is_trusted=is_trusted) == ({}, [])


def test_voc_classes_of_any_name_are_no_labels_unless_read(tmp_path):
    assert labels_from(tmp_path, {"a.xml": voc(("tablica1", 80))}) == ({}, [])


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"labels.csv": b"file,plate\na.jpg,T\xd6 AB 12"}, "labels.csv, line 2: T\ufffd AB 12 is not UTF-8"),
        ({"labels.csv": "file,plate\na.jpg,1.23457E+11"}, "line 2: 1.23457E+11 has been rounded"),
        ({"labels.csv": 'file,plate\na.jpg,"AB' + "\nb.jpg,CD456" * 9}, "quotation mark"),
        ({"labels.csv": "file,plate\nz.jpg,AB123"}, "labels.csv: no row holds"),
        ({"labels.csv": b"PK\x03\x04\x14"}, "labels.csv: a workbook"),
        ({"gt.csv": table("{name},{plate},{plate}")}, "gt.csv: cannot tell which column"),
        ({"a.xml": voc(("AB123", 9))[:-9]}, "a.xml: not well-formed XML"),
        ({"a.txt": "a.jpg 1 2 3 4 AB123", "é.txt": "é.png 1 2 CD456"}, "é.txt: not OpenALPR's form"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, files, problem):
    (line,) = labels_from(tmp_path, files)[1]
    assert problem in line
