"""Time the page in Chromium, measure its server's memory, and let eight visitors use it at once.

    python -m benchmarks.page [FOLDER | --index DIR]

Without either, it measures the demo. A slider's time runs from the mouse's release to the first frame that
shows the outcome; photos that have changed rank then glide to their places.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Browser, expect

from benchmarks.browser import Visit, chromium
from benchmarks.server import Server, peak_megabytes, serving
from retrieval import DEFAULT, Gallery, build
from retrieval.locations import DEMO_INDEX
from retrieval.ui.links import settings_parameters

TARGETS = {
    "start_seconds": 6,
    "slider_ms": 120,
    "harder_ms": 400,
    "tune_first_visit_seconds": 1.5,
    "tune_slider_ms": 500,
    "heat_map_seconds": 3,
    "peak_megabytes": 550,
    "wrong_answers_of_eight": 0,
}
VISITORS = 8

_POSITIONS = (0.9, 0.1, 0.7, 0.3, 0.8, 0.4, 0.6)
# Where a slider happens to change nothing, the clock stops once the run has ended and drawn the footer.
_STOPWATCH = """selector => {
    const shown = () => [...document.querySelectorAll(selector)].at(-1)?.outerHTML;
    const drawn = () => document.querySelector('.block footer')?.dataset.address;
    const [before, address] = [shown(), drawn()];
    const isIdle = () => document.querySelector('[data-test-script-state=notRunning]');
    window.stopwatch = new Promise(resolve => addEventListener('pointerup', release => {
        const look = () => shown() !== before || (drawn() !== address && isIdle())
            ? setTimeout(() => resolve(performance.now() - release.timeStamp))
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, {once: true, capture: true}));
}"""


def measure(index: Path = DEMO_INDEX) -> dict[str, float]:
    """The figures named in TARGETS, and one more. Those of the Tune page need a labelled gallery."""
    with chromium() as browser:
        started = time.perf_counter()
        with serving("--index", index) as server:
            visit = Visit(browser, server.url)
            expect(visit.cards().first).to_be_visible()
            figures = {"start_seconds": time.perf_counter() - started}
            visit.settle()
            sliders = ("HOG weight", "LBP weight", "Appearance weight")
            figures["slider_ms"] = _median_time(visit, sliders, "[data-stage=expansion]")
            visit.switch("Make it harder")
            figures["harder_ms"] = _median_time(visit, ("Blur", "Darkness", "Tilt"), ".altered")
            visit.switch("Make it harder")
            figures |= _tune(visit)
            for title in ("How it works", "Gallery", "Characters"):
                visit.go_to(title)
            figures["peak_megabytes"] = peak_megabytes(server.process.pid)
            visit.page.close()
            figures["wrong_answers_of_eight"] = wrong_answers(browser, server, Gallery.open(index))
            figures["peak_megabytes_after_eight"] = peak_megabytes(server.process.pid)
    return {name: round(value, 2) for name, value in figures.items()}


def wrong_answers(browser: Browser, server: Server, gallery: Gallery) -> int:
    """Visitors with their own settings upload different photos, of one name, at once."""
    photos = [gallery.thumbnail(photo) for photo in np.linspace(0, len(gallery) - 1, VISITORS, dtype=int)]
    settings = [DEFAULT.replace(hog_weight=number / 4, results=5 + number) for number in range(VISITORS)]
    visits = [Visit(browser, f"{server.url}/?{urlencode(settings_parameters(each))}") for each in settings]
    for visit in visits:
        visit.open_uploader()
    for visit, photo in zip(visits, photos, strict=True):
        visit.choose_file("mine.webp", photo)
    wrong = 0
    for visit, photo, each in zip(visits, photos, settings, strict=True):
        expect(visit.page.get_by_role("img", name="The query: mine.webp")).to_be_visible()
        visit.settle()
        wrong += visit.order() != [result.path for result in gallery.search(photo, each).results]
        visit.page.close()
    return wrong


def _tune(visit: Visit) -> dict[str, float]:
    visit.button("Reset").click()
    started = time.perf_counter()
    visit.go_to("Tune")
    if not visit.page.locator(".heat").count():
        return {}
    return {
        "tune_first_visit_seconds": time.perf_counter() - started,
        "tune_slider_ms": _median_time(visit, ("HOG weight", "LBP weight"), ".block:has(.scores)"),
        # A setting that is not on its axes makes the whole map stale.
        "heat_map_seconds": _median_time(visit, ("Appearance weight",), ".heat") / 1000,
    }


def _median_time(visit: Visit, sliders: tuple[str, ...], selector: str) -> float:
    """In milliseconds, until the last element that fits `selector` has changed."""
    times: list[float] = []
    for position in _POSITIONS:
        for title in sliders:
            visit.hold(title, position)
            visit.page.evaluate(_STOPWATCH, selector)
            visit.page.mouse.up()
            times.append(visit.page.evaluate("stopwatch"))
            visit.settle()
            visit.page.wait_for_timeout(300)  # a person's pause, in which the photos finish gliding
    return median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("folder", type=Path, nargs="?")
    source.add_argument("--index", type=Path, default=DEMO_INDEX)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if arguments.folder:
            build(arguments.folder, scratch)
        figures = measure(Path(scratch) if arguments.folder else arguments.index)
    print(json.dumps({"figures": figures, "targets": TARGETS}, indent=2))


if __name__ == "__main__":
    main()
