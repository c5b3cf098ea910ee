"""Measure the peak memory of a fresh server under each heavy use, and of indexing on many cores.

    python -m benchmarks.memory FOLDER

FOLDER holds street photos, which are scaled to each use's size. The server shows the demo, and starts as it
does on Community Cloud. It needs Linux, which records the peaks. The exit status is 1 if a target is missed.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, FilePayload, expect

from benchmarks.browser import Visit, chromium
from benchmarks.pictures import LARGE, LARGEST, SMALL, blanks, encoded, heic, scaled
from benchmarks.server import peak_megabytes, serving
from benchmarks.workbench import photos_in
from retrieval.cli.output import print_line

SERVER_MEGABYTES, BUILD_MEGABYTES = 550, 1000

_BUILD_ON_16_CORES = """
import os, sys
os.cpu_count, os.sched_getaffinity = lambda: 16, lambda _: set(range(16))
import retrieval
assert retrieval.build(sys.argv[1], sys.argv[2]).photos == 16
print(flush=True)
sys.stdin.read()
"""

Open = Callable[[], Visit]


def upload(visits: Sequence[Visit], files: Sequence[bytes], refusal: str = "") -> None:
    """The visitors upload at the same time, round after round, and each waits for its answer."""
    for start in range(0, len(files), len(visits)):
        turns = list(zip(visits, files[start:], strict=False))
        for visit, _ in turns:
            visit.open_uploader()
        for visit, data in turns:
            visit.choose_file(f"photo-{start}", data)
        for visit, _ in turns:
            query = visit.page.get_by_role("img", name=f"The query: photo-{start}", exact=True)
            expect(visit.page.get_by_text(refusal) if refusal else query).to_be_visible()


def make_gallery(visit: Visit, files: Sequence[bytes]) -> None:
    visit.settle()
    visit.go_to("Gallery")
    visit.page.get_by_text("Make a private gallery").click()
    chosen = [FilePayload(name=f"{n}.jpg", mimeType="image/jpeg", buffer=d) for n, d in enumerate(files)]
    with visit.page.expect_response(lambda response: "upload_file" in response.url):
        visit.page.locator("input[type=file]").set_input_files(chosen)
    visit.page.wait_for_load_state("networkidle")
    expect(visit.button("Make the gallery")).to_be_enabled()
    visit.button("Make the gallery").click()
    expect(visit.page.locator("footer")).to_contain_text(f"Your private gallery holds {len(files)} photos")


def uses(photos: Sequence[Path]) -> dict[str, Callable[[Open], None]]:
    """By title, what the visitors do. Each is given a way to open a tab."""
    small = [encoded(image) for image in scaled(photos, SMALL, 23)]
    large = [encoded(scaled([path], LARGE, 1)[0]) for path in islice(cycle(photos), 23)]
    (largest,) = scaled(photos, LARGEST, 1)

    def busy_day(arrive: Open) -> None:
        visits = [arrive() for _ in range(4)]
        upload(visits, [data for pair in zip(small, large, strict=True) for data in pair])
        make_gallery(visits[0], small[:4] + large[4:8])

    def after_every_page(*files: Callable[[], bytes]) -> Callable[[Open], None]:
        def use(arrive: Open) -> None:
            (visit := arrive()).settle()
            for title in ("How it works", "Tune", "Gallery", "Characters", "Search"):
                visit.go_to(title)
            upload([visit], [make() for make in files])

        return use

    return {
        "A private gallery of four blank 12-megapixel JPEGs": lambda arrive: make_gallery(
            arrive(), blanks(4)
        ),
        "Three visitors, 20 photos of 1280×720": lambda arrive: upload([arrive() for _ in "abc"], small[:20]),
        "Four visitors, 46 uploads, half of 12 megapixels, then a private gallery": busy_day,
        "One 48-megapixel WebP, which is refused": lambda arrive: upload(
            [arrive()], [encoded(largest, "WEBP", method=0)], refusal="more than the page's limit"
        ),
        "Every page, then 48 megapixels as JPEG and as HEIC, and 14 as WebP": after_every_page(
            lambda: encoded(largest),
            lambda: heic(largest, 8),
            lambda: encoded(largest.resize((4400, 3300)), "WEBP", method=0),
        ),
        "Every page, then the costliest upload allowed: 31 megapixels of 10-bit HEIC": after_every_page(
            lambda: heic(largest.resize((6400, 4800)), 10)
        ),
    }


def server_peak(browser: Browser, use: Callable[[Open], None]) -> float:
    with serving(plain=True) as server:
        use(lambda: Visit(browser, server.url, reduced_motion="reduce"))
        for context in browser.contexts:
            context.close()
        return peak_megabytes(server.process.pid)


def build_peak() -> float:
    with TemporaryDirectory() as photos, TemporaryDirectory() as index:
        for number, data in enumerate(blanks(16)):
            Path(photos, f"{number}.jpg").write_bytes(data)
        command = [sys.executable, "-c", _BUILD_ON_16_CORES, photos, index]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            if not (process.stdout and process.stdout.readline()):
                raise RuntimeError("the build failed")
            return peak_megabytes(process.pid)


def report(title: str, peak: float, target: int) -> bool:
    print_line(f"{peak:5.0f} MB, {'under' if peak < target else 'NOT under'} {target:4}: {title}")
    return peak < target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--only", default="", metavar="WORDS", help="run only the uses with these in the title"
    )
    arguments = parser.parse_args()
    with chromium() as browser:
        met = [
            report(title, server_peak(browser, use), SERVER_MEGABYTES)
            for title, use in uses(photos_in(arguments.folder)).items()
            if arguments.only in title
        ]
    if arguments.only in (title := "Indexing sixteen 12-megapixel photos with no plate, seeing 16 cores"):
        met.append(report(title, build_peak(), BUILD_MEGABYTES))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
