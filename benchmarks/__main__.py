"""Print accuracy and time beside two peers, then time every feature through every interface.

    python -m benchmarks [FOLDER] [--no-page]

FOLDER holds labelled photos, the demo's by default. Run it on a machine that is doing nothing else.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import page
from benchmarks.browser import NoBrowserError
from benchmarks.features import time_features
from benchmarks.peer import Readings
from benchmarks.workbench import Split, median_ms, photos_in
from retrieval import CLASSIC, DEFAULT, Gallery, Settings, Stage
from retrieval.cli.output import print_line, print_table
from retrieval.locations import DEMO_GALLERY


def compare_with_peers(split: Split) -> None:
    indexing, gallery = split.build(), Gallery.open(split.index)
    known, asked = Readings.of(split.gallery), Readings.of(split.queries)

    def row(name: str, settings: Settings) -> tuple[object, ...]:
        fresh = Gallery.open(split.index)  # so that no neighbour's search is remembered
        search = median_ms(lambda photo: fresh.search(photo, settings).results, photos_in(split.queries))
        means = gallery.evaluate(settings, split.queries).stages[Stage.EXPANSION].means()
        faster = (asked.median_ms / search, sum(known.times) / indexing)
        return (
            name,
            means["mAP"],
            means["top1"],
            f"{search:.0f} ms, {faster[0]:.1f}×",
            f"{indexing:.1f} s, {faster[1]:.1f}×",
        )

    theirs = known.search(asked).means()
    rows = [
        row("Plate Search", DEFAULT),
        row("Preset classic", CLASSIC),
        (
            "RapidOCR + edit distance",
            theirs["mAP"],
            theirs["top1"],
            f"{asked.median_ms:.0f} ms",
            f"{sum(known.times):.1f} s",
        ),
    ]
    title = (
        f"{len(asked.texts)} queries, {len(gallery)} gallery photos; RapidOCR's times are for reading alone"
    )
    print_table(title, ("", "mAP", "Top-1", "Median search", "Indexing"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?", default=DEMO_GALLERY)
    parser.add_argument("--no-page", action="store_true", help="leave out the timings in Chromium")
    arguments = parser.parse_args()
    with TemporaryDirectory() as work:
        split = Split.make(arguments.folder, Path(work))
        compare_with_peers(split)
        rows = [
            (feature, *("" if time is None else f"{time:,.1f}" for time in times))
            for feature, *times in time_features(split, Path(work))
        ]
        print_table("Milliseconds for each feature", ("", "Python API", "Cold command"), rows)
        if not arguments.no_page:
            try:
                figures = page.measure(split.index)
            except NoBrowserError as error:
                print_line(f"The page was not timed: {error}")
            else:
                rows = [
                    (name, f"{value:g}", str(page.TARGETS.get(name, ""))) for name, value in figures.items()
                ]
                print_table("The page in Chromium", ("", "Measured", "Target"), rows)


if __name__ == "__main__":
    main()
