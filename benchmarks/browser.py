"""Use the page in Chromium. The benchmarks, the screenshots and the tests share this."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from retrieval.choices import Stage

PATIENCE = 90  # seconds; only a failure waits this long
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

_IS_SETTLED = """() => {
    const drawn = document.querySelector('.block footer')?.dataset.address;
    const same = address => new URLSearchParams(address).toString();
    return drawn !== undefined && same(drawn) === same(location.search)
        && document.querySelector('[data-test-script-state=notRunning]')
        && !document.querySelector('.job, [data-stale=true], [data-testid=stSkeleton]');
}"""
_CHARTS_ARE_DRAWN = """() => [...document.querySelectorAll('[class*=st-key-chart-]')].every(
    chart => chart.querySelector('[aria-label^="Download as PNG"]'))"""

expect.set_options(timeout=1000 * PATIENCE)


class NoBrowserError(Exception):
    """Neither the system nor Playwright has a Chromium."""


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
        if not (path := next(filter(None, map(shutil.which, names)), None)):
            raise NoBrowserError("no Chromium found: install it, or run `playwright install chromium`")
        with playwright.chromium.launch(executable_path=path, args=[*_QUIET, *flags]) as browser:
            yield browser


class Visit:
    """One visitor's tab."""

    def __init__(
        self, browser: Browser, url: str, width: int = 1440, height: int = 900, **options: Any
    ) -> None:
        self.page: Page = browser.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(1000 * PATIENCE)
        self.page.goto(url)

    def settle(self) -> None:
        """Wait until the page has drawn what its address says, and no job is running."""
        self.page.wait_for_function(_IS_SETTLED, polling=50)

    def settle_charts(self) -> None:
        """A chart offers its download once it is drawn."""
        self.settle()
        self.page.wait_for_function(_CHARTS_ARE_DRAWN, polling=50)

    @contextmanager
    def step(self) -> Iterator[None]:
        """Wait for the outcome of an action that changes the address."""
        before = self.page.url
        yield
        expect(self.page).not_to_have_url(before)
        self.settle()

    def click(self, name: str) -> None:
        self.press(self.button(name))

    def press(self, target: Locator) -> None:
        with self.step():
            target.click()

    def type(self, title: str, text: str) -> None:
        with self.step():
            self.page.get_by_role("textbox", name=title).fill(text)
            self.page.keyboard.press("Enter")

    def switch(self, title: str) -> None:
        with self.step():
            self.page.get_by_test_id("stCheckbox").get_by_text(title).click()

    def back(self) -> None:
        with self.step():
            self.page.go_back()

    def forward(self) -> None:
        with self.step():
            self.page.go_forward()

    def open(self, url: str) -> None:
        """As a new visit."""
        self.page.goto(url)
        self.settle()

    def reload(self) -> None:
        self.page.reload()
        self.settle()

    def button(self, name: str) -> Locator:
        """Whether Streamlit has made it a button, a choice or a tab."""
        return self.page.locator("button:visible, [role=tab]").filter(
            has=self.page.get_by_text(name, exact=True)
        )

    def go_to(self, title: str) -> None:
        link = self.page.get_by_role("navigation").get_by_role("link", name=title)
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        self.settle()

    def slider(self, title: str) -> Locator:
        """While a run replaces a slider, the stale one lingers after it."""
        return self.page.locator(f'input[type=range][aria-label="{title}"]').first

    def hold(self, title: str, share: float) -> None:
        """Drag a slider to this share of its length, and keep the mouse button down."""
        widget = self.page.get_by_test_id("stSlider").filter(has=self.slider(title))
        widget.scroll_into_view_if_needed()
        track, thumb = widget.bounding_box(), self.slider(title).locator("../..").bounding_box()
        assert track and thumb
        level = thumb["y"] + thumb["height"] / 2
        self.page.mouse.move(thumb["x"] + thumb["width"] / 2, level)
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + share * track["width"], level, steps=2)

    def slide(self, title: str, share: float) -> None:
        self.hold(title, share)
        self.page.mouse.up()

    def open_uploader(self) -> None:
        self.settle()
        self.button("Upload a photo").click()

    def choose_file(self, name: str, data: bytes) -> None:
        field = self.page.locator("input[type=file]")
        field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})

    def upload(self, name: str, data: bytes) -> None:
        self.open_uploader()
        with self.step():
            self.choose_file(name, data)

    def add_upload(self) -> None:
        self.button("Add it to my gallery").click()
        expect(self.button("Remove this photo")).to_be_visible()
        self.settle()

    def cards(self, stage: Stage = Stage.EXPANSION) -> Locator:
        return self.page.locator(f"[data-stage={stage}] .card")

    def order(self, stage: Stage = Stage.EXPANSION) -> list[str]:
        return list(self.cards(stage).evaluate_all("cards => cards.map(card => card.title)"))

    def expect_order(self, paths: list[str], stage: Stage = Stage.EXPANSION) -> None:
        expect(self.cards(stage)).to_have_count(len(paths))
        for place, path in enumerate(paths):
            expect(self.cards(stage).nth(place)).to_have_attribute("title", path)
