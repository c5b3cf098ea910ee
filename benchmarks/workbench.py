"""What the benchmarks share: a labelled folder split into gallery and queries, and stopwatches."""

import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeVar

import psutil

from retrieval import LabelSource, build
from retrieval.errors import LabelError
from retrieval.folders import find_photos
from retrieval.labels import label_photos

Item = TypeVar("Item")


@dataclass(frozen=True)
class Split:
    """Of each plate's photos, the second and every fourth after it are queries; the rest are the gallery."""

    gallery: Path
    queries: Path
    index: Path
    labels: LabelSource

    @classmethod
    def make(
        cls, folder: Path, work: Path, derived: Iterable[Path] = (), labels: LabelSource = LabelSource.AUTO
    ) -> "Split":
        """`derived` are more queries. If they are copies of photos here, those are the queries instead."""
        sources = {photo.stem for copies in derived for photo in photos_in(copies)}
        paths, seen = find_photos(folder), Counter[str]()
        named = label_photos(paths, labels)
        split = cls(work / "gallery", work / "queries", work / "index", named.source)
        sources &= {Path(path).stem for path in paths}
        for path, label in zip(paths, named.values, strict=True):
            is_query = Path(path).stem in sources if sources else label is not None and seen[label] % 4 == 1
            seen[label or ""] += 1
            target = (split.queries if is_query else split.gallery) / path
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / path, target)
        if not split.queries.exists():
            raise LabelError(f"{folder}: the benchmark needs labelled plates with several photos each")
        return split

    def build(self) -> float:
        """Index the gallery, and return the seconds that it took."""
        return seconds(lambda: build(self.gallery, self.index, labels=self.labels))


def photos_in(folder: Path) -> list[Path]:
    return [folder / path for path in find_photos(folder)]


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def median_ms(job: Callable[[Item], object], items: Iterable[Item]) -> float:
    def once(item: Item) -> float:
        return seconds(lambda: job(item))

    return 1000 * median(map(once, items))


def command(*words: object) -> list[str]:
    return [sys.executable, "-m", "retrieval", *map(str, words)]


def run(*words: object) -> None:
    """Run the command line as a cold process."""
    subprocess.run(command(*words), check=True, capture_output=True)


def run_watched(*words: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a long command."""
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command(*words), stdout=subprocess.DEVNULL) as process:
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - started, peak / 1e6
