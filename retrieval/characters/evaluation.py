"""Measure k-NN on samples that it has not seen."""

import warnings
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import numpy as np

from retrieval.arrays import Integers, Mask
from retrieval.characters.model import Features, Model
from retrieval.characters.samples import Samples
from retrieval.errors import LabelError, SettingsError

LARGEST_K = 15  # where the curve of accuracy against k ends, unless a larger k is asked for
_MOST_FOLDS = 20  # the test share is a number of folds, and each fold costs time


@dataclass(frozen=True)
class AccuracyReport:
    k: int
    trained: int
    tested: int
    accuracy: float
    by_class: dict[str, tuple[int, int]]  # label: (right, tested)
    by_k: dict[int, float]
    counts: dict[tuple[str, str], int]  # the confusion matrix, (true, read): count, commonest first

    @property
    def confusions(self) -> list[tuple[str, str, int]]:
        """The mistakes as (true, read, count), commonest first."""
        return [(true, read, count) for (true, read), count in self.counts.items() if true != read]


def evaluate(
    samples: Samples,
    features: Features = Features.HOG,
    k: int | None = None,
    test_share: float = 0.2,
    seed: int = 0,
) -> AccuracyReport:
    """Learn from one side of `split` and read the other. `model.samples` evaluates a loaded model."""
    from sklearn.metrics import confusion_matrix

    held = split(samples, test_share, seed)
    model, test = Model(samples.select(~held), features), samples.select(held)
    if not len(test):
        raise LabelError("too few samples to test on: a class needs two that are not copies or of one plate")
    k = model.check_k(k)
    largest = max(k, min(LARGEST_K, len(model.samples)))
    found = list(zip(*model.nearest(model.vectors_of(test), largest), strict=True))
    readings = {
        size: [next(iter(model.vote(indices[:size], distances[:size]))) for indices, distances in found]
        for size in sorted({k, *range(1, min(largest, LARGEST_K) + 1)})
    }
    by_k = {size: float(np.mean(test.labels == labels)) for size, labels in readings.items()}
    table = confusion_matrix(test.labels, readings[k], labels=model.classes)
    pairs = {
        (model.classes[true], model.classes[read]): int(table[true, read])
        for true, read in np.argwhere(table)
    }
    rows = zip(model.classes, table.diagonal().tolist(), table.sum(axis=1).tolist(), strict=True)
    by_class = {label: (right, tested) for label, right, tested in rows if tested}
    counts = dict(Counter(pairs).most_common())
    return AccuracyReport(k, len(model.samples), len(test), by_k[k], by_class, by_k, counts)


def split(samples: Samples, test_share: float = 0.2, seed: int = 0) -> Mask:
    """Choose about `test_share` of each class. Returns (n,) bool, true for the test side.

    Copies, and the characters of one plate, stay on one side. Every class keeps a sample to learn from.
    """
    if not 0 < test_share < 1:
        raise SettingsError(f"the test share is {test_share}, but must be above 0 and below 1")
    if seed < 0:
        raise SettingsError(f"the seed is {seed}, but cannot be negative")
    from sklearn.model_selection import StratifiedGroupKFold

    families = _families(samples, seed)
    most_folds = min(
        _MOST_FOLDS, len(set(families.tolist())), max(Counter(samples.labels.tolist()).values(), default=0)
    )
    held = np.zeros(len(samples), bool)
    if most_folds < 2:
        return held
    least = Fraction(1, most_folds)
    share = min(max(Fraction(test_share).limit_denominator(most_folds), least), 1 - least)
    with warnings.catch_warnings(
        action="ignore", category=UserWarning
    ):  # a class has fewer samples than folds
        folds = StratifiedGroupKFold(share.denominator).split(families, samples.labels, families)
        for _, fold in islice(folds, share.numerator):
            held[fold] = True
    while (unlearnt := ~np.isin(samples.labels, samples.labels[~held])).any():
        held[families == families[unlearnt.argmax()]] = False
    return held


def _families(samples: Samples, seed: int) -> Integers:
    """(n,): a random number, equal for samples that belong together: by plate, or as copies."""
    from scipy.cluster.hierarchy import DisjointSet

    families = DisjointSet(range(len(samples)))
    for values in (samples.groups, samples.glyphs, samples.matrices):
        first: dict[bytes, int] = {}
        for index, value in enumerate(values):
            families.merge(index, first.setdefault(value.tobytes(), index))
    return np.random.default_rng(seed).permutation(len(samples))[
        [families[each] for each in range(len(samples))]
    ]
