"""Train the plate locator, and replace retrieval/reading/locator.onnx.

    python -m tools.locator FOLDER

FOLDER keeps a checkpoint for each finished stage, so a run that was stopped goes on from the last of them.
"""

import argparse
from pathlib import Path

import cv2
import torch

from retrieval.reading.locator import MODEL
from tools.locator.export import export
from tools.locator.training import Stage, train

STAGES = (Stage(1, 3000, 2e-3, 1.6e-3),)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=MODEL, help="where to write the ONNX file instead")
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
    export(checkpoints[-1], options.output)


if __name__ == "__main__":
    main()
