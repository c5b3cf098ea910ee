"""Take a screenshot of every page, tab and main state of the demo, at three widths, light and dark.

    python -m benchmarks.screenshots FOLDER [--only WIDTH-SCHEME ...] [--tours NAME ...]

`search-1280-light.png` is the README's picture, `docs/screenshot.png`.
"""

import argparse
from itertools import product
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.browser import Visit, chromium
from benchmarks.server import serving
from benchmarks.tours import TOURS

HEIGHTS = {1920: 1080, 1280: 800, 390: 844}

_CONTENT_HEIGHT = """() => Math.max(...[...document.querySelectorAll(
    '[data-testid=stMainBlockContainer], [role=dialog]')
].map(part => part.scrollHeight + (part.role ? 100 : 0)))"""


def screenshot(visit: Visit, path: Path) -> None:
    """Streamlit scrolls inside its own frame, so the window must grow to show a whole page."""
    visit.settle_charts()
    screen = visit.page.viewport_size
    assert screen
    visit.page.mouse.move(0, 0)
    visit.page.set_viewport_size({"width": screen["width"], "height": visit.page.evaluate(_CONTENT_HEIGHT)})
    visit.settle_charts()
    visit.page.screenshot(path=path, animations="disabled")
    visit.page.set_viewport_size(screen)


def take_tour(browser: Browser, url: str, tour: str, width: int, scheme: str, folder: Path) -> None:
    visit = Visit(browser, url, width, HEIGHTS[width], color_scheme=scheme)
    visit.settle()
    for state in TOURS[tour](visit):
        screenshot(visit, folder / f"{state}-{width}-{scheme}.png")
    visit.page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", metavar="WIDTH-SCHEME", help="such as 390-dark")
    parser.add_argument("--tours", nargs="+", choices=TOURS, default=list(TOURS))
    arguments = parser.parse_args()
    with chromium() as browser, serving() as server:
        for width, scheme, tour in product(HEIGHTS, ("light", "dark"), arguments.tours):
            if not arguments.only or f"{width}-{scheme}" in arguments.only:
                take_tour(browser, server.url, tour, width, scheme, arguments.folder)


if __name__ == "__main__":
    main()
