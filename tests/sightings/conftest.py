"""A car park's photos, read by a reader that is told what each one shows."""

import pytest

from retrieval import Gallery, build
from tests.support import ToldReader, write_files

SHOTS = {  # by path: the text that is read, and the vehicle's colour
    "gate/20240517_080000.png": ("KT482XM", "red"),
    "exit/20240517_080400.png": ("KT482XM", "red"),
    "gate/20240517_080900.png": ("KT482XM", "red"),
    "gate/20240517_173000.png": ("KT482XM", "red"),
    "undated.png": ("KT482XM", "red"),
    "gate/20240518_090000.png": ("NY9B2XW", "red"),
    "gate/20240518_100000.png": ("BR7H35", "blue"),
    "=cmd/20240519_100000.png": ("BR7H35", "white"),
    "sign.png": ("EXIT24", "grey"),
    "blur.png": ("", "grey"),
}


@pytest.fixture
def reader():
    return ToldReader()


@pytest.fixture
def folder(tmp_path, reader):
    return write_files(tmp_path / "photos", {path: reader.draw(*shot) for path, shot in SHOTS.items()})


@pytest.fixture
def index(folder, reader, tmp_path):
    build(folder, tmp_path / "index", reader=reader)
    return tmp_path / "index"


@pytest.fixture
def park(index, reader):
    return Gallery.open(index, reader=reader)
