"""Train the plate locator, and replace its two files in retrieval/reading.

    python -m tools.locator FOLDER

FOLDER keeps a checkpoint for each finished stage, so a run that was stopped goes on from the last of them.
"""

import argparse
from pathlib import Path

import cv2
import torch

from retrieval.reading.locator import MODEL, WIDE_MODEL
from tools.locator.export import export
from tools.locator.quantise import quantise
from tools.locator.training import Stage, train

STAGES = (
    Stage(seed=3, steps=4250, first_rate=6e-4, last_rate=5.4e-4),
    Stage(seed=4, steps=4000, first_rate=5.5e-4, last_rate=4.4e-4),
    Stage(seed=5, steps=2250, first_rate=4.5e-4, last_rate=3.8e-4),
    Stage(seed=6, steps=5750, first_rate=3.8e-4, last_rate=1.7e-4),
    Stage(seed=7, steps=5000, first_rate=1.9e-4, last_rate=0),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # sums in another order would give another model
    cv2.setNumThreads(1)
    checkpoints = [options.folder / f"stage-{stage.seed}.pt" for stage in STAGES]
    for stage, start, checkpoint in zip(STAGES, [None, *checkpoints], checkpoints, strict=False):
        if not checkpoint.exists():
            draft = checkpoint.with_suffix(".draft")
            train(stage, start, draft)
            draft.replace(checkpoint)
    export(checkpoints[-1], MODEL)
    quantise(MODEL, WIDE_MODEL)


if __name__ == "__main__":
    main()
