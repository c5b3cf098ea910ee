"""Score the plate locator against labelled boxes. It needs no PyTorch.

    python -m tools.locator.score BOXES.csv [--model FILE]

The table's columns are photo, left, top, right and bottom. Photos are named from the table's folder, and the
first part of a name is its set. Times are processor time.
"""

import argparse
import csv
import json
import time
from collections import defaultdict
from pathlib import Path, PurePosixPath
from statistics import mean, median
from typing import NamedTuple

import numpy as np

from retrieval.arrays import Floats
from retrieval.photos import load_photo
from retrieval.reading.locator import MODEL, Locator
from retrieval.reading.plates import PLATE_LIKE

LEAST_OVERLAP = 0.4


class Outcome(NamedTuple):
    first_is_right: bool
    others: int  # further finds that would be called plates
    seconds: float


def box_overlap(corners: Floats, box: Floats) -> float:
    """Intersection over union of a box (left, top, right, bottom) and the level box around corners (4, 2)."""
    low, high = corners.min(axis=0), corners.max(axis=0)
    shared = np.maximum(np.minimum(high, box[2:]) - np.maximum(low, box[:2]), 0).prod()
    return float(shared / ((high - low).prod() + (box[2:] - box[:2]).prod() - shared))


def _outcome(locator: Locator, photo: Path, box: Floats) -> Outcome:
    pixels = load_photo(photo).pixels
    start = time.process_time()
    found = locator.locate(pixels)
    seconds = time.process_time() - start
    is_right = bool(found) and box_overlap(found[0].corners, box) > LEAST_OVERLAP
    return Outcome(is_right, sum(each.probability >= PLATE_LIKE for each in found[1:]), seconds)


def score(table: Path, locator: Locator) -> dict[str, dict[str, float]]:
    """Each set's figures."""
    sets = defaultdict(list)
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            box = np.array([float(row[side]) for side in ("left", "top", "right", "bottom")])
            sets[PurePosixPath(row["photo"]).parts[0]].append(
                _outcome(locator, table.parent / row["photo"], box)
            )
    return {
        name: {
            "photos": len(outcomes),
            "first_is_right": round(mean(each.first_is_right for each in outcomes), 3),
            "others_a_photo": round(mean(each.others for each in outcomes), 3),
            "median_ms": round(1000 * median(each.seconds for each in outcomes), 1),
        }
        for name, outcomes in sets.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("--model", type=Path, default=MODEL)
    options = parser.parse_args()
    for name, figures in score(options.table, Locator(options.model)).items():
        print(json.dumps({"set": name, **figures}))


if __name__ == "__main__":
    main()
