"""Grow an index in small steps, and compare it with one that is built at once."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.reliability.trial import FIRST_PHOTOS, Photos, Row, run_capped
from retrieval import Gallery, build
from retrieval.index import manifest

GROWTH = 1.2  # each step is too small to renew the vocabulary by itself


def growth(photos: Photos, work: Path) -> Iterator[Row]:
    folder, grown, at_once = work / "photos", work / "grown", work / "at-once"
    size = steps = 0
    while size < len(photos.paths):
        before, size = size, max(int(size * GROWTH), FIRST_PHOTOS)
        build(photos.copy(before, size, folder), grown)
        steps += 1
    build(folder, at_once)
    first, second = (Gallery.open(index).evaluate().mean_average_precision for index in (grown, at_once))
    newer = manifest.read_manifest(grown).added_since
    what = f"mAP of {len(photos.paths)} photos in {steps} steps, {newer} newer than the vocabulary"
    yield Row(what, f"{first:.4f}; at once {second:.4f}", "within 0.005", abs(first - second) <= 0.005)
    seconds, process = run_capped("index", folder, "--index", grown)
    yield Row(
        "Update with no change", f"{seconds:.2f} s", "under 3 s", seconds < 3 and not process.returncode
    )
