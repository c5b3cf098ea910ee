"""Measure k-NN on samples that it has not seen."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Integers, Mask
from retrieval.characters.model import Features, Model
from retrieval.characters.samples import Samples
from retrieval.errors import LabelError, SettingsError

LARGEST_K = 15  # where the curve of accuracy against k ends, unless a larger k is asked for


@dataclass(frozen=True)
class Evaluation:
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
) -> Evaluation:
    """Learn from one side of `split` and read the other. `model.samples` evaluates a loaded model."""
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
    counts = dict(Counter(sorted(zip(test.labels.tolist(), readings[k], strict=True))).most_common())
    tested = Counter(sorted(test.labels.tolist()))
    by_class = {label: (counts.get((label, label), 0), count) for label, count in tested.items()}
    return Evaluation(k, len(model.samples), len(test), by_k[k], by_class, by_k, counts)


def split(samples: Samples, test_share: float = 0.2, seed: int = 0) -> Mask:
    """Choose about `test_share` of each class. Returns (n,) bool, true for the test side.

    Copies, and the characters of one plate, stay on one side. Every class keeps a sample to learn from.
    """
    if not 0 < test_share < 1:
        raise SettingsError(f"the test share is {test_share}, but must be above 0 and below 1")
    if seed < 0:
        raise SettingsError(f"the seed is {seed}, but cannot be negative")
    _, classes, sizes = np.unique(samples.labels, return_inverse=True, return_counts=True)
    wanted, taken = np.maximum(sizes * test_share, 1), np.zeros_like(sizes)
    held = np.zeros(len(samples), bool)
    sets = _inseparable(samples)
    for number in np.random.default_rng(seed).permutation(len(sets)):
        after = taken + np.bincount(classes[sets[number]], minlength=len(sizes))
        # A set is held out unless that takes the classes further from their shares.
        nearer = np.square(after - wanted).sum() <= np.square(taken - wanted).sum()
        if (after < sizes).all() and (nearer or not taken.any()):
            held[sets[number]], taken = True, after
    return held


def _inseparable(samples: Samples) -> list[Integers]:
    """The indices of each set of samples that are of one group, or are copies under either feature set."""
    kinds = [_first_equal(values) for values in (samples.groups, samples.glyphs, samples.matrices)]
    firsts = np.arange(len(samples))  # the first sample that each is known to be joined with
    before = firsts - 1
    while not np.array_equal(firsts, before):
        before = firsts
        for equal in kinds:
            least = firsts.copy()
            np.minimum.at(least, equal, firsts)
            firsts = least[equal]
    order = np.argsort(firsts, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(firsts[order])) + 1)


def _first_equal(values: Array) -> Integers:
    """(n,) for each value, the index of the first that equals it."""
    first: dict[bytes, int] = {}
    return np.array([first.setdefault(value.tobytes(), index) for index, value in enumerate(values)], int)
