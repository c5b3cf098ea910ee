"""Photograph every page of the demo, wide and narrow, light and dark.

    python -m benchmarks.screenshots FOLDER

`search-1440-light.png` is the README's picture, `docs/screenshot.png`.
"""

import argparse
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browser import Visit, chromium, serving

_SCREENS = ((1440, 900), (390, 844))
_CONTENT_HEIGHT = """() => Math.max(...[...document.querySelectorAll(
    '[data-testid=stMainBlockContainer], [role=dialog]')
].map(part => part.scrollHeight + (part.role ? 100 : 0)))"""


def tour(visit: Visit) -> Iterator[str]:
    """Stops at each sight, and names it."""
    yield "search"
    visit.cards().first.click()
    expect(visit.page.locator(".why")).to_be_visible()
    yield "why"
    visit.page.keyboard.press("Escape")
    for title in ("Tune", "Gallery", "Characters"):
        visit.go_to(title)
        yield title.lower()


def photograph(visit: Visit, path: Path) -> None:
    """Streamlit scrolls inside its own frame, so the window must grow to show a whole page."""
    visit.settle()
    screen = visit.page.viewport_size
    assert screen
    visit.page.mouse.move(0, 0)
    visit.page.set_viewport_size({"width": screen["width"], "height": visit.page.evaluate(_CONTENT_HEIGHT)})
    visit.page.screenshot(path=path, animations="disabled")
    visit.page.set_viewport_size(screen)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with chromium() as browser, serving() as server:
        for (width, height), scheme in product(_SCREENS, ("light", "dark")):
            visit = Visit(browser, server.url, width, height, color_scheme=scheme)
            visit.settle()
            for sight in tour(visit):
                photograph(visit, folder / f"{sight}-{width}-{scheme}.png")
            visit.page.close()


if __name__ == "__main__":
    main()
