"""Time the table of plates, a list of plates and a correction on a large gallery.

    python -m benchmarks.plates [--photos 100000] [--work DIR]

The photos are not described. The index repeats the rows of a few drawn crops, under generated digests,
readings, groups, times and cameras: five photos a plate, of which one in ten has a character misread.
"""

import argparse
import os
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.scale import crops, draw
from benchmarks.workbench import run
from retrieval import Gallery, Reading, build
from retrieval.arrays import Array
from retrieval.building import TABLES
from retrieval.cli.output import print_table
from retrieval.index.catalogue import Catalogue, File
from retrieval.index.description import Description
from retrieval.index.store import Index
from retrieval.index.tables import FILE, PLATES, Table, set_reading
from retrieval.index.writer import Generation
from retrieval.search.grouping import GROUPS
from tools.demo import random_plate

_PHOTOS_A_PLATE, _MISREAD, _CAMERAS = 5, 0.1, 8
_YEAR = 365 * 24 * 3600
_RUNS, _LISTED, _CORRECTED = 3, 100, 20


def tile(index: Path, count: int) -> None:
    """Replace a small index by one of `count` photos."""
    small, rng = Index.open(index), np.random.default_rng(0)
    models = [photo for photo in map(small.photo, range(len(small))) if len(photo.plates) == 1]
    texts = [random_plate(rng) for _ in range(count // _PHOTOS_A_PLATE)]
    files = []
    with Generation(index, TABLES) as generation:
        for number, group in enumerate((rng.permutation(count) % len(texts)).tolist()):
            generation.add(_variant(models[number % len(models)], number, group, texts[group], rng))
            taken, camera = (
                datetime(2024, 1, 1) + timedelta(seconds=int(rng.integers(_YEAR))),
                number % _CAMERAS,
            )
            files.append(
                [File(f"gate{camera}/{number}.jpg", number, None, taken.isoformat(), f"gate{camera}")]
            )
        stored = {
            "catalogue": generation.store_catalogue(Catalogue.of(files)),
            "vocabularies": generation.store_vocabularies(small.vocabularies),
        }
        generation.commit(small.manifest.model_copy(update=stored | {"segments": generation.segments()}))


def _variant(model: Description, number: int, group: int, text: str, rng: np.random.Generator) -> Description:
    file, plates, reading = model.rows(FILE).copy(), model.rows(PLATES).copy(), Reading.certain(text)
    reading.characters["probabilities"] *= rng.uniform(0.85, 1)
    if rng.random() < _MISREAD:
        reading.characters["codes"][rng.integers(len(reading.text)), 0] = ord("8")
    set_reading(plates[0], reading)
    file["digest"] = f"{number:024x}{0:08x}"
    own: dict[Table, Array] = {FILE: file, PLATES: plates, GROUPS: np.array([group + 1], GROUPS.dtype)}
    return Description(lambda table: own[table] if table in own else model.rows(table))


def cpu_seconds(job: Callable[[], object]) -> float:
    """The median processor time of a job, with that of the processes which it runs."""
    times = []
    for _ in range(_RUNS):
        before = sum(os.times()[:4])
        job()
        times.append(sum(os.times()[:4]) - before)
    return median(times)


def measure(index: Path, work: Path) -> Iterator[tuple[str, float, float]]:
    """Each job's seconds through the API, opening included, and as a whole process."""

    def row(title: str, call: Callable[[Gallery], object], *words: object) -> tuple[str, float, float]:
        in_python = cpu_seconds(lambda: call(Gallery.open(index)))
        return title, in_python, cpu_seconds(lambda: run(*words, "--index", index))

    (index / "corrections.json").unlink(missing_ok=True)
    gallery = Gallery.open(index)
    names = [each.name for each in gallery.plates()[:_LISTED]]
    (listed := work / "list.txt").write_text("\n".join(names), encoding="utf-8")
    yield row("The table of plates", Gallery.plates, "plates", "--json")
    yield row(f"A list of {_LISTED} plates", lambda opened: opened.check(names), "search", "--list", listed)
    for name in names[1 : _CORRECTED + 1]:
        gallery.correct.retype(name, f"{name}X")
    yield row(f"The table after {_CORRECTED} corrections", Gallery.plates, "plates", "--json")
    same = names[0], names[0]  # so that it can be made again
    yield row("One more correction", lambda opened: opened.correct.retype(*same), "correct", "retype", *same)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--photos", type=int, default=100_000)
    parser.add_argument("--work", type=Path, help="keeps the index for the next run")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        if not (index := work / f"tiled-{arguments.photos}").exists():
            draw(work / "crops", crops, 20)
            build(work / "crops", index, labels="none")
            tile(index, arguments.photos)
        title = f"CPU seconds for {arguments.photos:,} photos"
        print_table(title, ("", "Python API", "Command"), measure(index, work))


if __name__ == "__main__":
    main()
