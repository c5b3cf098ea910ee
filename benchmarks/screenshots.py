"""Photograph every page of the demo, at three widths, light and dark.

    python -m benchmarks.screenshots FOLDER [--only WIDTH-SCHEME ...]

`search-1280-light.png` is the README's picture, `docs/screenshot.png`.
"""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from playwright.sync_api import Locator, expect

from benchmarks.browser import Visit, chromium, serving
from retrieval.locations import DEMO_QUERIES
from retrieval.ui.examples import EXAMPLES

_SCREENS = ((1920, 1080), (1280, 800), (390, 844))
_CONTENT_HEIGHT = """() => Math.max(...[...document.querySelectorAll(
    '[data-testid=stMainBlockContainer], [role=dialog]')
].map(part => part.scrollHeight + (part.role ? 100 : 0)))"""


def tour(visit: Visit) -> Iterator[str]:
    """Stops at each sight, and names it."""
    yield "search"
    yield from _dialog(visit, "why", visit.cards().first)
    yield from _dialog(visit, "large", visit.page.get_by_title("Open the query large"))
    visit.button("Download").click()
    yield from _dialog(visit, "rankings", visit.button("The rankings as a picture"))
    visit.go_to("How it works")
    yield "how"
    visit.go_to("Tune")
    yield "tune"
    yield from _dialog(visit, "heat-map", visit.page.get_by_text("This map as a figure"))
    for tab in ("Each k", "Compare methods"):
        visit.click(tab)
        yield tab.lower().replace(" ", "-")
    for title in ("Gallery", "Characters"):
        visit.go_to(title)
        yield title.lower()
    visit.go_to("Search")
    visit.upload("mine.webp", (DEMO_QUERIES / EXAMPLES["stranger"].path).read_bytes())
    yield "upload"
    visit.add_upload()
    visit.switch("Make it harder")
    visit.switch("Compare methods")
    with visit.step():
        visit.slide("Tilt", 0.5)
    yield "harder"


def _dialog(visit: Visit, name: str, opener: Locator) -> Iterator[str]:
    with visit.step():
        opener.click()
    expect(visit.page.get_by_role("dialog")).to_be_visible()
    yield name
    with visit.step():
        visit.page.get_by_role("dialog").get_by_role("button", name="Close", exact=True).click()


def photograph(visit: Visit, path: Path) -> None:
    """Streamlit scrolls inside its own frame, so the window must grow to show a whole page."""
    visit.settle_charts()
    screen = visit.page.viewport_size
    assert screen
    visit.page.mouse.move(0, 0)
    visit.page.set_viewport_size({"width": screen["width"], "height": visit.page.evaluate(_CONTENT_HEIGHT)})
    visit.settle_charts()
    visit.page.screenshot(path=path, animations="disabled")
    visit.page.set_viewport_size(screen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", metavar="WIDTH-SCHEME", help="such as 390-dark")
    arguments = parser.parse_args()
    with chromium() as browser, serving() as server:
        for (width, height), scheme in product(_SCREENS, ("light", "dark")):
            if arguments.only and f"{width}-{scheme}" not in arguments.only:
                continue
            visit = Visit(browser, server.url, width, height, color_scheme=scheme)
            visit.settle()
            for sight in tour(visit):
                photograph(visit, arguments.folder / f"{sight}-{width}-{scheme}.png")
            visit.page.close()


if __name__ == "__main__":
    main()
