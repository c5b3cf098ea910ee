"""A gallery of plate crops that each test may change."""

import shutil

import pytest

import retrieval
from tests.support import PLATES, crops, write_files


@pytest.fixture(scope="session")
def _crop_gallery(tmp_path_factory):
    root = tmp_path_factory.mktemp("crops")
    retrieval.build(write_files(root / "photos", crops(PLATES[:3], 2)), root / "index")
    return root


@pytest.fixture
def folder(_crop_gallery, tmp_path):
    """Two crops of each of three plates."""
    return shutil.copytree(_crop_gallery / "photos", tmp_path / "photos")


@pytest.fixture
def index(_crop_gallery, folder, tmp_path):
    """The up-to-date index of `folder`."""
    copy = shutil.copytree(_crop_gallery / "index", tmp_path / "index")
    retrieval.build(folder, copy)
    return copy
