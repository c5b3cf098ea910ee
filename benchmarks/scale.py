"""Measure how indexing, updating and searching grow with the gallery.

    python -m benchmarks.scale [FOLDER] [--crops 1000 100000] [--vehicles 500 2500] [--work DIR]
                               [--steps build search commands update]

FOLDER's gallery (the demo's by default) is hidden among drawn plate crops, and searched with its queries.
Then galleries of drawn whole vehicles are indexed. At the default sizes this takes about half an hour on
two cores. `--work` keeps the photos and indexes, so that a later run can leave out the step `build`.
"""

import argparse
import os
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from PIL import Image

from benchmarks.workbench import Split, median_ms, photos_in, run_watched, seconds
from retrieval import DEFAULT, Gallery
from retrieval.arrays import Pixels
from retrieval.cli.output import print_table
from retrieval.locations import DEMO_GALLERY
from retrieval.workers import in_parallel
from tools.demo import draw_photo, draw_plate_crop, random_plate, random_shot, random_vehicle

Row = tuple[str, str]
Drawer = Callable[[np.random.Generator], tuple[str, list[Pixels]]]

_PHOTOS_A_PLATE = 5
_STEPS = ("build", "search", "commands", "update")
_TYPED = "AB1?3*"
_ADDED = 10


def crops(rng: np.random.Generator) -> tuple[str, list[Pixels]]:
    plate = random_plate(rng)
    return plate, [draw_plate_crop(plate, rng) for _ in range(_PHOTOS_A_PLATE)]


def vehicles(rng: np.random.Generator) -> tuple[str, list[Pixels]]:
    vehicle = random_vehicle(rng)
    return vehicle.plate, [draw_photo(vehicle, random_shot(rng), rng).pixels for _ in range(_PHOTOS_A_PLATE)]


def draw(folder: Path, subject: Drawer, count: int) -> None:
    def one_plate(number: int) -> None:
        plate, pictures = subject(np.random.default_rng((99, number)))
        (folder / plate).mkdir(parents=True, exist_ok=True)
        for shot, pixels in enumerate(pictures):
            if not (path := folder / plate / f"{plate}_{number}{shot}_.jpg").exists():
                Image.fromarray(pixels).save(path, quality=80)

    list(in_parallel(one_plate, range(count // _PHOTOS_A_PLATE)))


class Crowd:
    """A split's gallery among drawn crops. Each step's method gives its rows of the table."""

    def __init__(self, folder: Path, total: int, work: Path) -> None:
        self._split, self._total, self._work = (
            Split.make(folder, work / "alone"),
            total,
            work / f"crowd-{total}",
        )
        self._photos, self._index = self._work / "photos", self._work / "index"

    def build(self) -> Iterator[Row]:
        self._split.build()
        yield "mAP without the crops", mean_average_precision(self._split.index, self._split.queries)
        shutil.copytree(self._split.gallery, self._photos, dirs_exist_ok=True)
        draw(self._photos, crops, self._total - len(photos_in(self._split.gallery)))
        yield "Indexing", measure("index", self._photos, "--index", self._index)
        yield "Disk for a photo", disk(self._index, self._total)
        yield "mAP", mean_average_precision(self._index, self._split.queries)

    def search(self) -> Iterator[Row]:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            yield from fresh.submit(search_costs, self._index, self._split.queries).result()

    def commands(self) -> Iterator[Row]:
        for words in (
            ("search", photos_in(self._split.queries)[0]),
            ("search", "--text", _TYPED),
            ("plates",),
        ):
            name = " ".join(word if isinstance(word, str) else "PHOTO" for word in words)
            yield f"`{name} --json`", measure(*words, "--json", "--index", self._index)

    def update(self) -> Iterator[Row]:
        """Some of the queries join the gallery, and then one of its photos goes, in a copy of the index."""
        with TemporaryDirectory(dir=self._work) as scratch, ExitStack() as undo:
            copy = shutil.copytree(self._index, Path(scratch) / "index", copy_function=os.link)
            words, queries = ("index", self._photos, "--index", copy), photos_in(self._split.queries)
            yield "`index` with no change", measure(*words)
            for photo in queries[:: max(len(queries) // _ADDED, 1)][:_ADDED]:
                added = self._photos / photo.relative_to(self._split.queries)
                undo.callback(shutil.copyfile(photo, added).unlink)
            yield f"`index` with {_ADDED} more photos", measure(*words)
            gone = self._photos / photos_in(self._split.gallery)[0].relative_to(self._split.gallery)
            undo.callback(gone.rename(Path(scratch) / "gone").rename, gone)
            yield "`index` with one photo fewer", measure(*words)


def search_costs(index: Path, queries: Path) -> list[Row]:
    """To be run in a new process, so that the memory is this job's alone."""
    started = time.perf_counter()
    gallery = Gallery.open(index)
    opening, photos = time.perf_counter() - started, photos_in(queries)
    first = seconds(lambda: gallery.search(photos[0]).results)
    ranking, again = [], []
    for query in map(gallery.describe, photos[1:]):
        ranking.append(median_ms(lambda query: query.search().results, [query]))
        again.append(median_ms(lambda query: query.search(DEFAULT.replace(hog_weight=1)).results, [query]))
    typed = median_ms(lambda text: gallery.search_text(text).results, [_TYPED] * 3)
    return [
        ("Photos", f"{len(gallery):,}"),
        ("Opening", f"{opening:.2f} s"),
        ("First search, with the set-up of the reader and the look-ups", f"{first:.2f} s"),
        ("Ranking, all three stages", f"{np.median(ranking):.1f} ms"),
        ("Ranking again after a weight changes", f"{np.median(again):.1f} ms"),
        ("Typed search", f"{typed:.1f} ms"),
        (f"Peak memory over {len(photos)} searches", f"{peak_megabytes():.0f} MB"),
    ]


def peak_megabytes() -> float:
    """Linux's figure for this process. That of `getrusage` would start at the parent's."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def mean_average_precision(index: Path, queries: Path) -> str:
    return f"{Gallery.open(index).evaluate(queries=queries).mean_average_precision:.4f}"


def measure(*words: object) -> str:
    """A command as a whole process."""
    before = sum(psutil.Process().cpu_times()[2:4])  # those of its children
    took, peak = run_watched(*words)
    return f"{took:.1f} s, {sum(psutil.Process().cpu_times()[2:4]) - before:.1f} s of CPU, {peak:.0f} MB"


def disk(index: Path, photos: int) -> str:
    return f"{sum(file.stat().st_size for file in index.rglob('*')) / photos / 1000:.1f} KB"


def index_vehicles(count: int, work: Path) -> Row:
    photos, index = work / f"vehicles-{count}", work / f"vehicles-{count}-index"
    draw(photos, vehicles, count)
    shutil.rmtree(index, ignore_errors=True)
    costs = measure("index", photos, "--index", index)
    return f"{count:,} whole vehicles", f"{costs}, {disk(index, count)} of disk a photo"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", default=DEMO_GALLERY)
    parser.add_argument("--crops", type=int, nargs="*", default=[1000, 100_000], help="gallery sizes")
    parser.add_argument("--vehicles", type=int, nargs="*", default=[500, 2500], help="gallery sizes")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--steps", nargs="+", choices=_STEPS, default=_STEPS)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        for total in arguments.crops:
            crowd = Crowd(arguments.folder, total, work)
            rows = [row for step in arguments.steps for row in getattr(crowd, step)()]
            print_table(f"Among drawn crops, {total:,} photos", ("What", "Measured"), rows)
        for count in arguments.vehicles:
            print_table("Indexing", ("What", "Measured"), [index_vehicles(count, work)])


if __name__ == "__main__":
    main()
