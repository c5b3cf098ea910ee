"""A car park's photos, read by a reader that is told what each one shows."""

import pytest

from retrieval import Gallery, build
from tests.support import SHOTS, ToldReader, write_files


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
