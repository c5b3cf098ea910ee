from collections import Counter

import numpy as np
import pytest
from PIL import Image

from retrieval.characters import load_character, read_samples, write_matrices
from retrieval.characters.tables import read_table
from retrieval.errors import FolderError, LabelError, PhotoError

ROWS = [" ".join("1" if column <= row else "0" for column in range(32)) for row in range(32)]
MATRIX = "\n".join(ROWS) + "\n"


def test_classes_come_from_folders(folder):
    (folder / "README.txt").write_text("notes")
    (folder / "A" / "._1.png").write_text("clutter")
    assert Counter(read_samples(folder).labels.tolist()) == {"7": 6, "A": 6, "京": 6}


def test_flat_files_take_their_class_from_the_table(tmp_path, draw):
    for name in ("0_1.png", "07_2_b.png"):
        Image.fromarray(draw("A")).save(tmp_path / name)
    assert read_samples(tmp_path).labels.tolist() == ["07", "0"]
    (tmp_path / "table.json").write_text('{"0": "沪", "7": 7, "8": "unused"}', encoding="utf-8")
    assert read_samples(tmp_path, tmp_path / "table.json").labels.tolist() == ["7", "沪"]


def test_matrices_are_written_as_published_and_read_back(folder, tmp_path):
    samples = read_samples(folder)
    write_matrices(samples, tmp_path / "out")
    rows = [line.split(" ") for line in (tmp_path / "out" / "2_5.txt").read_text().splitlines()]
    assert np.shape(rows) == (32, 32) and rows[0][0] == "0" and rows[16][16] == "1"
    again = read_samples(tmp_path / "out")
    np.testing.assert_array_equal(again.labels, samples.labels)
    np.testing.assert_array_equal(again.matrices, samples.matrices)
    with pytest.raises(FolderError, match="not empty"):
        write_matrices(samples, tmp_path / "out")


@pytest.mark.parametrize(
    "text",
    [
        MATRIX.encode(),
        MATRIX.replace("\n", " \r\n").encode("utf-8-sig"),
        MATRIX.replace(" ", "").encode(),
        f"\n{MATRIX}\n".replace(" ", "\t").encode("utf-16"),
    ],
    ids=["published", "bom-crlf", "unspaced", "utf-16-tabs-blank-lines"],
)
def test_a_matrix_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "0_0.txt").write_bytes(text)
    np.testing.assert_array_equal(load_character(tmp_path / "0_0.txt") == 0, np.tri(32, dtype=bool))


@pytest.mark.parametrize(
    ("rows", "message"),
    [(ROWS[1:], "this has 31"), ([*ROWS[:2], ROWS[2] + " 1"], "line 3"), (["2" * 32], "line 1")],
)
def test_a_wrong_matrix_names_its_fault(tmp_path, rows, message):
    (tmp_path / "0_0.txt").write_text("\n".join(rows))
    with pytest.raises(PhotoError, match=message):
        load_character(tmp_path / "0_0.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "table.json").write_bytes('{\r\n" 01": "京 ",\r\n"1": "京"}'.encode(encoding))
    assert read_table(tmp_path / "table.json") == {"1": "京"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"7": "A",', "not valid JSON"),
        (b'["A", "B"]', "must map class numbers"),
        (b'{"7": null}', "'7' must map to a character"),
        (b'{"7": "A", "7": "B"}', "both 'A' and 'B'"),
        (b'{"7": "7"}', "no entry for 'A'"),
        ('{"7": "京"}'.encode("gbk"), "save it as UTF-8"),
    ],
)
def test_a_wrong_table_names_its_fault(folder, content, message):
    (folder / "num_char.json").write_bytes(content)
    with pytest.raises(LabelError, match=message):
        read_samples(folder)


def test_a_blank_file_raises_unless_it_may_be_skipped(folder):
    Image.new("L", (20, 20)).save(folder / "A" / "blank.png")
    with pytest.raises(PhotoError, match=r"blank\.png: the image is blank"):
        read_samples(folder)
    skipped = []
    assert (len(read_samples(folder, on_skip=skipped.append)), len(skipped)) == (18, 1)


def test_a_photo_without_a_class_is_named(folder, draw):
    Image.fromarray(draw("A")).save(folder / "loose.png")
    with pytest.raises(LabelError, match=r"loose\.png: its path names no class"):
        read_samples(folder)
