"""Measure what each stage and each cue adds.

    python -m benchmarks.cues [FOLDER] [--queries FOLDER ...]

FOLDER is split into a gallery and queries; `--queries` names more query folders for that gallery. By default
it takes the demo's gallery and its far, glare and covered queries.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.workbench import Split
from retrieval import CLASSIC, DEFAULT, Encoding, Gallery, Stage
from retrieval.cli.output import print_table
from retrieval.cues import CUES
from retrieval.locations import DEMO_GALLERY, DEMO_QUERIES

VARIANTS = [
    *((stage.heading, DEFAULT, stage) for stage in Stage),
    *((f"Without {cue.name}", DEFAULT.replace(**{cue.setting: 0}), Stage.EXPANSION) for cue in CUES),
    ("Re-rank without HOG and LBP", DEFAULT.replace(hog_weight=0, lbp_weight=0), Stage.RERANK),
    ("BoF for ASMK", DEFAULT.replace(encoding=Encoding.BOF), Stage.EXPANSION),
    ("VLAD for ASMK", DEFAULT.replace(encoding=Encoding.VLAD), Stage.EXPANSION),
    ("Classic", CLASSIC, Stage.EXPANSION),
]


def print_cues(gallery: Gallery, folders: dict[str, Path]) -> None:
    query_sets = [gallery.query_set(folder, sample=400) for folder in folders.values()]
    rows = [
        (name, *(f"{query_set.average_precisions(settings, stage).mean():.4f}" for query_set in query_sets))
        for name, settings, stage in VARIANTS
    ]
    print_table("mAP by stage, and the final mAP with one thing changed", ("", *folders), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--queries", type=Path, nargs="+", default=[])
    arguments = parser.parse_args()
    folder = arguments.folder or DEMO_GALLERY
    more = (
        arguments.queries
        if arguments.folder
        else [DEMO_QUERIES / kind for kind in ("far", "glare", "covered")]
    )
    with TemporaryDirectory() as work:
        split = Split.make(folder, Path(work), arguments.queries)
        split.build()
        print_cues(
            Gallery.open(split.index), {folder.name: split.queries} | {path.name: path for path in more}
        )


if __name__ == "__main__":
    main()
