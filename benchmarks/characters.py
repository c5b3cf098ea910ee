"""Measure the k-NN reader.

    python -m benchmarks.characters FOLDER --single                # characters, with a fifth held out
    python -m benchmarks.characters FOLDER --model FILE --locate   # all plates, with a saved model
    python -m benchmarks.characters FOLDER [--locate]              # half, with a model learnt from the rest

FOLDER holds `<class>/<picture>` or `<plate>/<photo>`. A cut with the wrong number of characters has all of
them wrong. The folded figure takes O for 0 and I for 1. Times are processor time.
"""

import argparse
import json
import time
from pathlib import Path, PurePosixPath
from statistics import mean

import numpy as np

from retrieval.arrays import Integers, Pixels
from retrieval.characters import (
    Features,
    Model,
    evaluate,
    learn_from_plates,
    load_model,
    locate_plate,
    read_plate,
    read_samples,
)
from retrieval.characters.learning import UNKNOWN, plain_text
from retrieval.errors import PhotoError
from retrieval.folders import find_photos
from retrieval.photos import load_photo
from retrieval.reading.readings import fold

Plates = list[tuple[Pixels, str]]


def load_halves(folder: Path, locate: bool, seed: int) -> tuple[Plates, Plates]:
    """Split by plate, so that no plate is both learnt and read."""
    labels = {path: plain_text(PurePosixPath(path).parent.name) for path in find_photos(folder)}
    learnt = set(np.random.default_rng(seed).permutation(sorted(set(labels.values())))[::2].tolist())
    halves: tuple[Plates, Plates] = ([], [])
    for path, label in labels.items():
        pixels = load_photo(folder / path).pixels
        halves[label not in learnt].append((locate_plate(pixels) if locate else pixels, label))
    return halves


def read_all(model: Model, plates: Plates) -> tuple[list[str], list[Pixels]]:
    """Each plate's text, and the pictures of all the characters."""
    texts, characters = [], []
    for picture, _ in plates:
        try:
            reading = read_plate(model, picture)
        except PhotoError:
            texts.append("")
        else:
            texts.append(reading.text.removeprefix(UNKNOWN))
            characters += reading.cut.characters
    return texts, characters


def _folded(text: str) -> Integers:
    return fold(np.array([ord(character) for character in text], int))


def measure(model: Model, test: Plates) -> dict[str, float]:
    start = time.process_time()
    texts, characters = read_all(model, test)
    middle = time.process_time()
    predictions = model.classify(characters)
    end = time.process_time()
    pairs = [(text, label) for text, (_, label) in zip(texts, test, strict=True)]
    right = sum(sum(map(str.__eq__, text, label)) for text, label in pairs if len(text) == len(label))
    return {
        "samples": len(model.samples),
        "photos_read": len(test),
        "cuts_fitting": mean(len(text) == len(label) for text, label in pairs),
        "characters_right": right / sum(len(label) for _, label in pairs),
        "plates_right": mean(text == label for text, label in pairs),
        "plates_right_folded": mean(np.array_equal(_folded(text), _folded(label)) for text, label in pairs),
        "characters_far": sum(each.is_far for each in predictions) / max(len(predictions), 1),
        "plate_ms": 1000 * (middle - start) / len(test),
        "character_ms": 1000 * (end - middle) / max(len(characters), 1),
    }


def measure_plates(options: argparse.Namespace) -> dict[str, float]:
    training, test = load_halves(options.folder, options.locate, options.seed)
    if options.model:
        return measure(load_model(options.model, options.features), training + test)
    return measure(learn_from_plates(training, options.features).model, test)


def measure_characters(folder: Path, seed: int) -> dict[str, float]:
    """The accuracy of each feature set."""
    samples = read_samples(folder)
    return {"samples": len(samples)} | {
        each: evaluate(samples, each, seed=seed).accuracy for each in Features
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--single", action="store_true", help="FOLDER holds single characters")
    parser.add_argument("--locate", action="store_true", help="find each plate first, as `read --plate` does")
    parser.add_argument("--model", type=Path, help="a saved model")
    parser.add_argument("--features", type=Features, choices=list(Features), default=Features.HOG)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    figures = measure_characters(options.folder, options.seed) if options.single else measure_plates(options)
    rounded = {name: round(value, 3) for name, value in figures.items()}
    print(json.dumps({"set": options.folder.name} | rounded))


if __name__ == "__main__":
    main()
