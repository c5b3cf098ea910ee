"""One browser and two servers, for the page's tests: one on the demo, and one whose files they change."""

import os
import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from benchmarks.browser import NoBrowserError, Visit, chromium
from benchmarks.server import serving
from retrieval import Gallery, build
from retrieval.locations import DEMO_CHARACTERS, DEMO_INDEX, DEMO_QUERIES
from retrieval.ui.examples import EXAMPLES, OPENING
from tests.support import write_files
from tests.ui.support import ToyReader, toy_photo

OTHER_NAME = "plates.test"  # the browser takes this name for 127.0.0.1
FLAGS = (
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
    f"--host-resolver-rules=MAP {OTHER_NAME} 127.0.0.1",
    "--no-proxy-server",
)


@pytest.fixture(scope="package")
def browser():
    with ExitStack() as stack:
        try:
            yield stack.enter_context(chromium(*FLAGS))
        except NoBrowserError as error:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """It runs outside the checkout, as an installed copy does."""
    with serving(folder=tmp_path_factory.mktemp("elsewhere")) as running:
        yield running


@dataclass(frozen=True)
class Site:
    """A server of `controlled.py`, whose folder holds `index`, `queries` and `characters.npz`."""

    url: str
    folder: Path

    def index(self, files, **options):
        """Add these files to the photos, and index them. Returns the gallery."""
        options = {"reader": ToyReader(), "labels": "folder"} | options
        build(write_files(self.folder / "photos", files), self.folder / "index", **options)
        return Gallery.open(self.folder / "index")


@pytest.fixture(scope="package")
def controlled_server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build(write_files(folder / "queries", {"0.png": toy_photo(1)}), folder / "index", reader=ToyReader())
    shutil.copy(DEMO_CHARACTERS, folder / "characters.npz")
    arguments = ("--index=index", "--queries=queries", "--characters=characters.npz")
    with serving(*arguments, folder=folder, module="tests.ui.controlled") as running:
        yield Site(running.url, folder)


@pytest.fixture
def site(controlled_server):
    """It has no gallery until the test makes one."""
    folder = controlled_server.folder
    for name in ("index", "photos", "queries"):
        shutil.rmtree(folder / name, ignore_errors=True)
    (folder / "queries").mkdir()
    shutil.copy(DEMO_CHARACTERS, folder / "characters.npz")
    yield controlled_server
    for name in ("pause", "an-hour-later", "expired"):
        (folder / name).unlink(missing_ok=True)


@pytest.fixture
def arrive(browser, server):
    """`arrive(link)` opens a tab, as a new visitor."""

    def open_tab(link="", **options):
        visit = Visit(browser, link if "://" in link else f"{server.url}/{link}", **options)
        visit.settle()
        return visit

    yield open_tab
    for context in browser.contexts:
        context.close()


@pytest.fixture(scope="package")
def demo():
    return Gallery.open(DEMO_INDEX)


@pytest.fixture(scope="package")
def opening(demo):
    return demo.alter(demo.describe(DEMO_QUERIES / EXAMPLES[OPENING].path), EXAMPLES[OPENING].harder)
