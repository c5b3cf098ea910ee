"""Ways through the demo that together reach every state of the page. A tour yields each state's name."""

import io
from collections.abc import Callable, Iterator
from zipfile import ZipFile

from playwright.sync_api import Locator, expect

from benchmarks.browser import Visit
from retrieval.locations import DEMO_GALLERY, DEMO_QUERIES
from retrieval.ui.examples import EXAMPLES

States = Iterator[str]

_PRIVATE_PHOTOS = 16


def search(visit: Visit) -> States:
    yield "search"
    yield from _dialog(visit, "why", visit.cards().first)
    yield from _dialog(visit, "large", visit.page.get_by_title("Open the query large"))
    visit.button("Download").click()
    yield "download"
    visit.button("Download").scroll_into_view_if_needed()
    yield from _dialog(visit, "rankings", visit.button("The rankings as a picture"))
    visit.click("Two plates")
    visit.press(visit.page.get_by_text("List all"))
    yield "two-plates"
    visit.click("Covered")
    visit.button("More").nth(1).click()
    yield "covered"
    visit.page.keyboard.press("Escape")
    for name, typed in {"typed": "W660N?", "list": "W660NF, YF26A28, ZZ999", "problem": "--"}.items():
        visit.type("Type a plate", typed)
        yield name


def upload(visit: Visit) -> States:
    visit.open_uploader()
    yield "uploader"
    with visit.step():
        visit.choose_file("mine.webp", (DEMO_QUERIES / EXAMPLES["stranger"].path).read_bytes())
    yield "upload"
    visit.add_upload()
    yield "added"
    visit.switch("Make it harder")
    visit.switch("Compare methods")
    with visit.step():
        visit.slide("Tilt", 0.5)
    yield "harder"


def tune(visit: Visit) -> States:
    visit.go_to("Tune")
    yield "tune"
    yield from _dialog(visit, "heat-map", visit.page.get_by_text("This map as a figure"))
    with visit.step():
        visit.slide("HOG weight", 0.9)
    yield from _dialog(visit, "curves", visit.page.get_by_text("These curves as a figure"))
    for tab in ("Each k", "Queries", "Compare methods"):
        visit.click(tab)
        yield tab.lower().replace(" ", "-")
    visit.click("Auto-tune")
    visit.click("Find better settings")
    yield "auto-tune"
    visit.click("Reset")
    visit.click("Strength")
    visit.click("Plot mAP against strength")
    yield "strength"


def other_pages(visit: Visit) -> States:
    for name, title in {"how": "How it works", "characters": "Characters", "gallery": "Gallery"}.items():
        visit.go_to(title)
        yield name


def private_gallery(visit: Visit) -> States:
    """It has times and cameras, and no labels."""
    visit.go_to("Gallery")
    visit.page.get_by_text("Make a private gallery").click()
    visit.choose_file("photos.zip", _timed_photos())
    visit.click("Make the gallery")
    visit.click("Table of plates")
    yield "plates"
    visit.press(visit.page.locator(".records .plate").first)
    visit.switch("Make a correction")
    yield "correction"
    visit.go_to("Search")
    visit.button("When and where").click()
    yield "private-search"
    visit.page.keyboard.press("Escape")
    visit.go_to("Tune")
    yield "private-tune"


TOURS: dict[str, Callable[[Visit], States]] = {
    tour.__name__: tour for tour in (search, upload, tune, other_pages, private_gallery)
}


def _dialog(visit: Visit, name: str, opener: Locator) -> States:
    visit.press(opener)
    dialog = visit.page.get_by_role("dialog").filter(has=visit.page.get_by_label("Close", exact=True))
    expect(dialog).to_be_visible()
    yield name
    visit.press(dialog.get_by_label("Close", exact=True))


def _timed_photos() -> bytes:
    """A zip of some of the demo's photos, filed under two cameras and named after times."""
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for number, path in enumerate(sorted(DEMO_GALLERY.rglob("*.webp"))[:_PRIVATE_PHOTOS]):
            camera = "gate" if number % 3 else "yard"
            archive.write(path, f"{camera}/2024-05-{17 + number % 4} {8 + number // 2:02}.30.webp")
    return buffer.getvalue()
