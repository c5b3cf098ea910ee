"""Score the made query sets of the Tune page, to see whether they leave anything to tune.

    python -m benchmarks.made FOLDER [--index DIR]

FOLDER is indexed as it is, with no query folder. `--index` keeps that index for the next run.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from retrieval import DEFAULT, Gallery, Stage, build
from retrieval.cli.output import print_table
from retrieval.progress import silent
from retrieval.ui.evaluator import MADE_SETS, Evaluator


def print_made_sets(gallery: Gallery, photos: Path | None) -> None:
    rows = []
    for title, harder in MADE_SETS.items():
        evaluator = Evaluator(gallery, None, None, silent, harder, photos)
        stages = evaluator.evaluate(DEFAULT).stages.values()
        heat_map = evaluator.heat_map(DEFAULT, "hog_weight", "lbp_weight", Stage.RERANK, silent)
        rows.append((title, *(scores.means()["mAP"] for scores in stages), float(np.ptp(heat_map))))
    headers = ("", *(stage.heading for stage in Stage), "Span of the re-rank's HOG × LBP map")
    print_table(f"mAP of queries made from {'photos' if photos else 'thumbnails'}", headers, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--index", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        build(arguments.folder, index := arguments.index or scratch)
        for photos in (None, arguments.folder):
            print_made_sets(Gallery.open(index), photos)


if __name__ == "__main__":
    main()
