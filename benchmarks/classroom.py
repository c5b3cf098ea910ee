"""Give a live demo in Chromium with real photos, and then let a whole class add theirs.

    python -m benchmarks.classroom STREETS VEHICLES [--only demo|class]

STREETS holds street photos, and VEHICLES a sub-folder of photos for each vehicle. The server shows the demo.
The class's peak memory needs Linux.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser
from websockets.sync.client import connect

from benchmarks.browser import Visit, chromium
from benchmarks.client import Client
from benchmarks.pictures import LARGE, encoded, scaled
from benchmarks.server import peak_megabytes, serving
from benchmarks.workbench import photos_in
from retrieval.cli.output import print_line

TRIALS = 5
VISITORS, PHOTOS_EACH = 30, 5
AT_ONCE = 4  # visitors who upload at the same moment
STRENGTH = 0.5


def finds_first(visit: Visit, name: str) -> bool:
    return visit.order()[0] == f"Your photos/{name}"


def make_harder(visit: Visit, title: str, strength: float) -> None:
    with visit.step():
        visit.slide(title, strength)


def demonstrate(browser: Browser, streets: Sequence[Path], pairs: Sequence[Sequence[Path]]) -> None:
    """One visitor adds every photo, so the earlier ones compete with the later."""
    found = Counter[str]()
    with serving() as server:
        visit = Visit(browser, server.url, reduced_motion="reduce")
        for number, path in enumerate(streets):
            visit.upload(name := f"street-{number}", path.read_bytes())
            visit.add_upload()
            for title in ("Distance", "Darkness", "Tilt"):
                visit.switch("Make it harder")
                make_harder(visit, title, STRENGTH)
                found[f"A copy with {title.lower()} {STRENGTH}"] += finds_first(visit, name)
                visit.switch("Make it harder")
        for number, (first, second) in enumerate(pairs):
            visit.upload(name := f"vehicle-{number}", first.read_bytes())
            visit.add_upload()
            visit.upload("second", second.read_bytes())
            found["A second photo of the vehicle"] += finds_first(visit, name)
        visit.page.close()
    for query, count in found.items():
        print_line(f"{query} finds the added photo first in {count} of {TRIALS} trials.")


def serve_a_class(streets: Sequence[Path]) -> None:
    """All add the same scenes, as files of their own. Another visitor's would therefore rank at the top."""
    files = [encoded(image, quality=95) for image in scaled(streets, LARGE, PHOTOS_EACH)]
    with serving(plain=True) as server, ExitStack() as sockets, ThreadPoolExecutor(AT_ONCE) as pool:
        stream = f"{server.url.replace('http', 'ws')}/_stcore/stream"
        clients = [
            Client(
                server.url,
                sockets.enter_context(
                    connect(stream, max_size=None, max_queue=None, proxy=None, ping_interval=None)
                ),
            )
            for _ in range(VISITORS)
        ]
        list(pool.map(partial(_add_photos, files), range(VISITORS), clients))
        alone = sum(pool.map(_finds_own_alone, range(VISITORS), clients))
        print_line(f"{alone} of {VISITORS} visitors find their own photo first, and nobody else's.")
        print_line(f"The server peaks at {peak_megabytes(server.process.pid):.0f} MB.")


def _add_photos(files: Sequence[bytes], number: int, client: Client) -> None:
    for place, data in enumerate(files):
        client.upload(
            "A photo or a video with a plate in it",
            f"visitor-{number}-{place}",
            data + bytes([number]),
        )
        client.set("Add it to my gallery", trigger_value=True)


def _finds_own_alone(number: int, client: Client) -> bool:
    client.set("Make it harder", bool_value=True)
    client.set("Darkness", double_array_value={"data": [STRENGTH]})
    first = re.findall(r'title="([^"]*)"', client.html.split('data-stage="expansion"')[1])[0]
    owners = set(re.findall(r"visitor-(\d+)", client.html))
    has_all = f"you have added {PHOTOS_EACH}" in client.html
    return has_all and owners == {str(number)} and first == f"Your photos/visitor-{number}-{PHOTOS_EACH - 1}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("streets", type=Path)
    parser.add_argument("vehicles", type=Path)
    parser.add_argument("--only", choices=("demo", "class"))
    arguments = parser.parse_args()
    streets = photos_in(arguments.streets)[:TRIALS]
    vehicles = (photos_in(folder) for folder in sorted(arguments.vehicles.iterdir()) if folder.is_dir())
    pairs = [(photos[0], photos[-1]) for photos in vehicles if len(photos) > 1][:TRIALS]
    if arguments.only != "class":
        with chromium() as browser:
            demonstrate(browser, streets, pairs)
    if arguments.only != "demo":
        serve_a_class(streets)


if __name__ == "__main__":
    main()
