"""Measure how indexing and searching grow with the gallery.

    python -m benchmarks.scale [FOLDER] [--crops 100000] [--vehicles 500 5000] [--work DIR]

FOLDER's gallery (the demo's by default) is hidden among drawn plate crops, and searched with its queries.
Then galleries of drawn whole vehicles are indexed. At the default sizes this takes most of an hour on two
cores. `--work` keeps the photos and indexes, so that a second run need not build the large one again.
"""

import argparse
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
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


def search_costs(index: Path, queries: Path) -> list[Row]:
    """To be run in a new process, so that the memory is this job's alone."""
    opened: list[Gallery] = []
    opening = seconds(lambda: opened.append(Gallery.open(index)))
    gallery, photos = opened[0], photos_in(queries)
    first = seconds(lambda: gallery.search(photos[0]).results)
    ranking, again = [], []
    for photo in photos[1:]:
        query = gallery.describe(photo)
        ranking.append(median_ms(lambda query: query.search().results, [query]))
        again.append(median_ms(lambda query: query.search(DEFAULT.replace(hog_weight=1)).results, [query]))
    return [
        ("Photos", f"{len(gallery):,}"),
        ("Opening", f"{opening:.2f} s"),
        ("First search, with the look-ups' set-up", f"{first:.2f} s"),
        ("Ranking, all three stages", f"{np.median(ranking):.1f} ms"),
        ("Ranking again after a setting changes", f"{np.median(again):.1f} ms"),
        (
            "Typed search",
            f"{median_ms(lambda text: gallery.search_text(text).results, ['AB1?3*'] * 3):.0f} ms",
        ),
        ("Process memory after all queries", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB"),
        ("mAP", f"{gallery.evaluate(queries=queries).mean_average_precision:.4f}"),
    ]


def among_crops(folder: Path, total: int, work: Path) -> Iterator[Row]:
    split, crowd = Split.make(folder, work / "alone"), work / f"crowd-{total}"
    split.build()
    yield (
        "mAP without the crops",
        f"{Gallery.open(split.index).evaluate(queries=split.queries).mean_average_precision:.4f}",
    )
    shutil.copytree(split.gallery, crowd / "photos", dirs_exist_ok=True)
    draw(crowd / "photos", crops, total - len(photos_in(split.gallery)))
    took, peak = run_watched("index", crowd / "photos", "--index", crowd / "index")
    yield "Indexing", f"{took:.0f} s, {peak:.0f} MB"
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        yield from fresh.submit(search_costs, crowd / "index", split.queries).result()


def index_vehicles(count: int, work: Path) -> Row:
    photos, index = work / f"vehicles-{count}", work / f"vehicles-{count}-index"
    draw(photos, vehicles, count)
    shutil.rmtree(index, ignore_errors=True)
    took, peak = run_watched("index", photos, "--index", index)
    disk = sum(file.stat().st_size for file in index.rglob("*")) / count / 1000
    return f"{count:,} whole vehicles", f"{took:.0f} s, {peak:.0f} MB, {disk:.1f} KB of disk a photo"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", default=DEMO_GALLERY)
    parser.add_argument("--crops", type=int, nargs="*", default=[1000, 100_000], help="gallery sizes")
    parser.add_argument("--vehicles", type=int, nargs="*", default=[500, 5000], help="gallery sizes")
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        for total in arguments.crops:
            print_table("Among drawn crops", ("What", "Measured"), among_crops(arguments.folder, total, work))
        for count in arguments.vehicles:
            print_table("Indexing", ("What", "Measured"), [index_vehicles(count, work)])


if __name__ == "__main__":
    main()
