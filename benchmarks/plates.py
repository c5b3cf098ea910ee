"""Measure how long the table of plates takes to open on a large gallery.

    python -m benchmarks.plates [--photos 100000] [--work DIR]

The photos are not described. The index repeats the rows of a few drawn crops, under generated digests,
readings, groups, times and cameras: five photos a plate, of which one in ten has a character misread.
"""

import argparse
import time
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.scale import crops, draw
from benchmarks.workbench import run
from retrieval import Gallery, Reading, build
from retrieval.arrays import Array
from retrieval.cli.output import print_table
from retrieval.gallery import TABLES
from retrieval.index.catalogue import Catalogue, File
from retrieval.index.description import Description
from retrieval.index.store import Index
from retrieval.index.tables import FILE, PLATES, Table, set_reading
from retrieval.index.writer import Generation
from retrieval.search.grouping import GROUPS
from tools.demo import random_plate

_PHOTOS_A_PLATE, _MISREAD, _CAMERAS = 5, 0.1, 8
_YEAR = 365 * 24 * 3600
_RUNS = 3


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


def in_python(index: Path) -> float:
    started = time.process_time()
    Gallery.open(index).plates()
    return time.process_time() - started


def as_process(index: Path) -> float:
    before = sum(psutil.Process().cpu_times()[2:4])  # those of its children
    run("plates", "--json", "--index", index)
    return float(sum(psutil.Process().cpu_times()[2:4]) - before)


def measure(index: Path) -> list[float]:
    return [float(np.median([way(index) for _ in range(_RUNS)])) for way in (in_python, as_process)]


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
        (index / "corrections.json").unlink(missing_ok=True)
        gallery = Gallery.open(index)
        rows = [("As read", *measure(index))]
        for row in gallery.plates()[:20]:
            gallery.correct.retype(row.name, f"{row.plate}X")
        rows.append(("With 20 rows retyped", *measure(index)))
        title = f"CPU seconds for {len(gallery):,} photos of {len(gallery.plates()):,} plates"
        print_table(title, ("", "Gallery.open and plates()", "The whole `plates --json`"), rows)


if __name__ == "__main__":
    main()
