"""Measure whether an index survives kills and growth, and how soon bad input is refused.

    python -m benchmarks.reliability [FOLDER] [--steps kills growth refusals] [--kills 50] [--seed 0]
                                     [--photos N]

FOLDER holds labelled photos, the demo's by default, and is only read. The exit status is 1 if a target is
missed. The memory cap needs Linux.
"""

import argparse
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.reliability.growth import growth
from benchmarks.reliability.kills import kills
from benchmarks.reliability.refusals import refusals
from benchmarks.reliability.trial import Photos
from retrieval.cli.output import print_table
from retrieval.folders import find_photos
from retrieval.locations import DEMO_GALLERY

STEPS = ("kills", "growth", "refusals")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=DEMO_GALLERY)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0, help="for the moments of the kills")
    parser.add_argument("--steps", nargs="+", choices=STEPS, default=STEPS)
    parser.add_argument("--photos", type=int, help="use only this many of the folder's photos")
    options = parser.parse_args()
    paths = find_photos(options.folder)
    random.Random(0).shuffle(paths)
    photos = Photos(options.folder, paths[: options.photos])
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        trials = (
            kills(photos, options.kills, options.seed, work / "kills"),
            growth(photos, work / "growth"),
            refusals(photos, work / "refusals"),
        )
        rows = [
            row for step, trial in zip(STEPS, trials, strict=True) if step in options.steps for row in trial
        ]
    table = [(row.what, row.measured, row.target, "yes" if row.met else "NO") for row in rows]
    print_table(str(options.folder), ("What", "Measured", "Target", "Met"), table)
    sys.exit(not all(row.met for row in rows))


if __name__ == "__main__":
    main()
