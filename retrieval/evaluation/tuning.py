"""Explore and tune the settings on a set of labelled queries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from retrieval.arrays import Floats, Integers
from retrieval.choices import Stage
from retrieval.cues import CUES
from retrieval.errors import LabelError
from retrieval.evaluation.query_set import QuerySet
from retrieval.progress import Progress, silent
from retrieval.settings import Settings
from retrieval.workers import in_parallel

_WEIGHTS = (0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2)
CANDIDATES: dict[str, Sequence[float]] = {
    **{cue.setting: _WEIGHTS for cue in CUES},
    "expansion_weight": _WEIGHTS,
    "sharpness": (0, 2, 4, 8, 12, 20, 30),
    "expansion": (0, 1, 2, 3, 5, 7, 10),
    "shortlist": (10, 20, 30, 40, 60),
}

_FEWEST_PLATES = 6
_ROUNDS = 2
_WORTHWHILE = 0.001  # a smaller gain in mAP does not move a setting
_RESAMPLES = 2000


def sweep(
    queries: QuerySet, settings: Settings, axes: Mapping[str, Sequence[float]], stage: Stage = Stage.EXPANSION
) -> Floats:
    """A stage's mAP for every combination of the axes' values, with one dimension for each axis."""
    variants = [
        settings.replace(**dict(zip(axes, values, strict=True))) for values in product(*axes.values())
    ]
    means = [
        precisions.mean()
        for precisions in in_parallel(lambda variant: queries.average_precisions(variant, stage), variants)
    ]
    return np.reshape(means, [len(values) for values in axes.values()])


@dataclass(frozen=True)
class Tuned:
    """Settings found on half of the plates. The figures are mAP on the other half."""

    settings: Settings
    before: float
    after: float
    interval: tuple[float, float]  # 95% for the gain, by resampling whole plates
    tuning_plates: int
    held_out_plates: int

    @property
    def is_real(self) -> bool:
        return self.interval[0] > 0

    def describe(self) -> str:
        low, high = self.interval
        return (
            f"Tuned on {self.tuning_plates} plates. On the other {self.held_out_plates}, mAP goes from "
            f"{self.before:.3f} to {self.after:.3f}: a gain of {self.after - self.before:+.3f} "
            f"(95% interval {low:+.3f} to {high:+.3f}). "
        ) + (
            "The gain is real."
            if self.is_real
            else "That is no gain beyond noise: keep the current settings."
        )

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"settings": self.settings.model_dump(mode="json"), "gain_is_real": self.is_real}


def auto_tune(queries: QuerySet, start: Settings, progress: Progress = silent, seed: int = 0) -> Tuned:
    """Improve one setting at a time on half of the plates, then measure the result on the others."""
    rng = np.random.default_rng(seed)
    plates = rng.permutation(np.unique(queries.labels))
    if len(plates) < _FEWEST_PLATES:
        raise LabelError(
            f"tuning needs queries of at least {_FEWEST_PLATES} plates, and there are {len(plates)}"
        )
    tuning = np.isin(queries.labels, plates[::2])
    first = queries.average_precisions(start)
    best, precisions = start, first
    steps = list(CANDIDATES.items()) * _ROUNDS
    for done, (name, values) in enumerate(steps, 1):
        variants = [best.replace(**{name: value}) for value in values]
        tried = list(in_parallel(queries.average_precisions, variants))
        winner = int(np.argmax([candidate[tuning].mean() for candidate in tried]))
        if (tried[winner] - precisions)[tuning].mean() > _WORTHWHILE:
            best, precisions = variants[winner], tried[winner]
        progress("Tuning", done, len(steps))
    held = ~tuning
    interval = _interval((precisions - first)[held], queries.labels[held], rng)
    return Tuned(
        best,
        float(first[held].mean()),
        float(precisions[held].mean()),
        interval,
        len(plates[::2]),
        len(plates[1::2]),
    )


def _interval(gains: Floats, plates: Integers, rng: np.random.Generator) -> tuple[float, float]:
    """A plate's queries rise and fall together, so the bootstrap draws plates."""
    _, groups = np.unique(plates, return_inverse=True)
    sums, sizes = np.bincount(groups, gains), np.bincount(groups)
    draws = rng.integers(len(sums), size=(_RESAMPLES, len(sums)))
    low, high = np.percentile(sums[draws].sum(axis=1) / sizes[draws].sum(axis=1), (2.5, 97.5))
    return float(low), float(high)
