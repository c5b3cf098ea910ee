"""One browser and one server on the demo, shared by the page's tests."""

import os
from contextlib import ExitStack

import pytest

from benchmarks.browser import NoBrowserError, Visit, chromium, serving
from retrieval import Gallery
from retrieval.locations import DEMO_INDEX, DEMO_QUERIES
from retrieval.ui.examples import EXAMPLES, OPENING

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
    return demo.describe(DEMO_QUERIES / EXAMPLES[OPENING].path)
