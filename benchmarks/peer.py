"""The usual way to search plates: RapidOCR at its defaults, its most plate-like line, and edit distance."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from rapidocr import RapidOCR

from benchmarks.workbench import photos_in, seconds
from retrieval.evaluation.report import Scores
from retrieval.folders import find_photos
from retrieval.labels import label_photos, plain
from retrieval.photos import load_photo

_CROP_ASPECT = 1.8  # RapidOCR's detector misses text that fills a picture, so a crop goes to its recogniser


@cache
def _engine() -> Any:
    return RapidOCR(params={"Global.log_level": "error"})


def _plate_likeness(text: str) -> float:
    """From 0 to 1: highest for 5 to 10 characters that mix Latin letters and digits."""
    length = 0.5 ** max(5 - len(text), len(text) - 10, 0)
    is_mixed = re.search("[A-Z]", text) and re.search("[0-9]", text)
    return length * (1 if is_mixed else 0.4)


def read(photo: Path) -> tuple[str, float]:
    """The most plate-like line, and the seconds that RapidOCR took."""
    engine, (width, height) = _engine(), load_photo(photo).size
    outputs: list[Any] = []
    took = seconds(lambda: outputs.append(engine(photo, use_det=width < _CROP_ASPECT * height)))
    lines = [
        (_plate_likeness(plain(text)) * score, plain(text))
        for text, score in zip(outputs[0].txts or (), outputs[0].scores or (), strict=False)
    ]
    return max(lines, default=(0, ""))[1].replace("O", "0").replace("I", "1"), took


@dataclass(frozen=True)
class Readings:
    texts: list[str]
    labels: list[str]
    times: list[float]  # in seconds

    @classmethod
    def of(cls, folder: Path) -> "Readings":
        photos = photos_in(folder)
        read(photos[0])  # loading the models is not reading
        texts, times = zip(*map(read, photos), strict=True)
        labels = [plain(label or "") for label in label_photos(find_photos(folder)).values]
        return cls(list(texts), labels, list(times))

    @property
    def median_ms(self) -> float:
        return 1000 * median(self.times)

    def search(self, queries: "Readings") -> Scores:
        """Ties break at random, since the order of the files follows the labels."""
        shuffled = np.random.default_rng(0).permutation(len(self.texts))
        similarities = cdist(queries.texts, self.texts, scorer=Levenshtein.normalized_similarity)[:, shuffled]
        order = shuffled[np.argsort(-similarities, axis=1, kind="stable")]
        hits = np.array(self.labels)[order] == np.array(queries.labels)[:, None]
        return Scores.of(hits[hits.any(axis=1)], 10)
