"""Time the first use of each of the page's features, on a fresh server.

    python -m benchmarks.actions PHOTO [--index DIR]

PHOTO is uploaded at 12 megapixels. Without an index, the server shows the demo. An action's time runs from
the click until the page has settled, and includes about 0.1 s that the browser's driver takes.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil

from benchmarks.browser import Visit, chromium
from benchmarks.pictures import LARGE, encoded, scaled
from benchmarks.server import peak_megabytes, serving
from retrieval.cli.output import print_line
from retrieval.locations import DEMO_INDEX


def actions(visit: Visit, upload: bytes) -> dict[str, Callable[[], None]]:
    """By title, in an order in which each can follow the one before."""

    def slide(title: str) -> None:
        with visit.step():
            visit.slide(title, 0.5)

    return {
        "First results": visit.settle,
        "A slider": partial(slide, "HOG weight"),
        "Why this photo?": lambda: visit.press(visit.cards().first),
        "Back": visit.back,
        "The classic preset": partial(visit.click, "Classic"),
        "Reset": partial(visit.click, "Reset"),
        "A typed plate": partial(visit.type, "Type a plate", "A*1"),
        "A list of 20 plates": partial(visit.type, "Type a plate", ",".join(f"AB{n}CD" for n in range(20))),
        "A 12-megapixel upload": partial(visit.upload, "large.jpg", upload),
        "Adding it": visit.add_upload,
        "Make it harder": partial(visit.switch, "Make it harder"),
        "A harder copy": partial(slide, "Blur"),
        "Two methods side by side": partial(visit.switch, "Compare methods"),
        "How it works": partial(visit.go_to, "How it works"),
        "Gallery": partial(visit.go_to, "Gallery"),
        "Find a plate": partial(visit.type, "Find a plate", "1"),
        "Table of plates": partial(visit.click, "Table of plates"),
        "One plate's photos": lambda: visit.press(visit.page.locator(".records .plate").first),
        "Characters": partial(visit.go_to, "Characters"),
        "Another k for them": partial(slide, "Neighbours (k)"),
        "Tune": partial(visit.go_to, "Tune"),
        "Tune: each k": partial(visit.click, "Each k"),
        "Tune: all methods": partial(visit.click, "Compare methods"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path)
    parser.add_argument("--index", type=Path, default=DEMO_INDEX)
    arguments = parser.parse_args()
    upload = encoded(scaled([arguments.photo], LARGE, 1)[0], quality=95)
    with chromium() as browser, serving("--index", arguments.index) as server:
        visit, process = (
            Visit(browser, server.url, reduced_motion="reduce"),
            psutil.Process(server.process.pid),
        )
        print_line("Seconds  Server CPU  Peak MB")
        for title, action in actions(visit, upload).items():
            started, used = time.perf_counter(), sum(process.cpu_times()[:2])
            action()
            seconds, cpu = time.perf_counter() - started, sum(process.cpu_times()[:2]) - used
            print_line(f"{seconds:7.2f} {cpu:11.2f} {peak_megabytes(process.pid):8.0f}  {title}")


if __name__ == "__main__":
    main()
