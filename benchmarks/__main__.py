"""Print accuracy and time beside two peers, then time every feature through every interface.

    python -m benchmarks [FOLDER] [--queries FOLDER ...] [--only PART ...]

FOLDER holds labelled photos, the demo's by default. `--queries` names more photos to time a search with, such
as some with no plate. Run it on a machine that is doing nothing else.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import page
from benchmarks.browser import NoBrowserError
from benchmarks.comparison import compare_accuracy, compare_speed
from benchmarks.features import time_features
from benchmarks.workbench import Split
from retrieval.cli.output import print_line, print_table
from retrieval.locations import DEMO_GALLERY

_PARTS = ("peers", "features", "page")


def print_features(split: Split, work: Path) -> None:
    rows = [
        (feature, *("" if time is None else f"{time:,.1f}" for time in times))
        for feature, *times in time_features(split, work)
    ]
    print_table("Milliseconds for each feature", ("", "Python API", "Cold command"), rows)


def print_page(split: Split) -> None:
    try:
        figures = page.measure(split.index)
    except NoBrowserError as error:
        print_line(f"The page was not timed: {error}")
    else:
        rows = [(name, f"{value:g}", str(page.TARGETS.get(name, ""))) for name, value in figures.items()]
        print_table("The page in Chromium", ("", "Measured", "Target"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", default=DEMO_GALLERY)
    parser.add_argument("--queries", type=Path, nargs="+", default=[])
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    arguments = parser.parse_args()
    with TemporaryDirectory() as work:
        split = Split.make(arguments.folder, Path(work))
        indexing = split.build()
        if "peers" in arguments.only:
            compare_accuracy(split, *compare_speed(split, indexing, arguments.queries))
        if "features" in arguments.only:
            print_features(split, Path(work))
        if "page" in arguments.only:
            print_page(split)


if __name__ == "__main__":
    main()
