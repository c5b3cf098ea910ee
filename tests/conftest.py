"""A small drawn gallery with its index, and the command line as a process.

All tests share these folders: a test that changes one works on a copy.
"""

import pytest
from hypothesis import HealthCheck, settings

import retrieval
from tests.support import PLATES, photo, run_python, write_files

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

PHOTO_COUNTS = dict(zip(PLATES, (4, 3, 3, 3, 3, 2, 2, 1), strict=True))


def pytest_configure(config):
    """pytest drops the filters that the package sets as it is imported."""
    for rule in ("ignore:One of the clusters is empty", "ignore:::PIL.TiffImagePlugin", "ignore:Image size"):
        config.addinivalue_line("filterwarnings", rule)


@pytest.fixture(scope="session")
def photo_folder(tmp_path_factory):
    """21 photos of 8 vehicles, as `<PLATE>/<n>.jpg`."""
    files = {
        f"{plate}/{seed}.jpg": photo(plate, seed)
        for plate, count in PHOTO_COUNTS.items()
        for seed in range(count)
    }
    return write_files(tmp_path_factory.mktemp("photos"), files)


@pytest.fixture(scope="session")
def query_folder(tmp_path_factory):
    """One more photo of each vehicle, as `<PLATE>/new.jpg`."""
    files = {f"{plate}/new.jpg": photo(plate, 100) for plate in PLATES}
    return write_files(tmp_path_factory.mktemp("queries"), files)


@pytest.fixture(scope="session")
def index_folder(photo_folder, tmp_path_factory):
    index = tmp_path_factory.mktemp("index")
    retrieval.build(photo_folder, index)
    return index


@pytest.fixture(scope="session")
def gallery(index_folder):
    return retrieval.Gallery.open(index_folder)


@pytest.fixture(scope="session")
def cli():
    """`cli("search", photo, "--index", index)` runs the command line and returns the finished process."""
    return lambda *words, **options: run_python("-m", "retrieval", *words, **options)
