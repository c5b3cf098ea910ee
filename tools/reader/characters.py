"""Fit how the evidence for a character is weighed, by making the labels as likely as possible."""

from dataclasses import astuple, dataclass

import numpy as np

from retrieval.arrays import Floats, Mask
from retrieval.reading.decoding import Posterior
from retrieval.reading.evidence import PlaceEvidence
from retrieval.reading.formats import ALPHABET, are_marks, known_formats
from retrieval.reading.readings import fold
from retrieval.reading.weights import CharacterWeights

_WRONG_LABEL = 1e-3  # added to each label's probability, so that a wrong one cannot pull the fit far
_EASY, _ONE_EASY_IN = 0.99, 6  # plates that are this sure say little, so a sample stands for them
# Like changes of each weight, in their order.
_UNITS = np.array([0.1, 0.1, 0.1, 1, 1, 1, 0.1, 1, 0.5, 0.5, 1, 0.5, 1])
_LEAST_GAIN = 3  # in log likelihood
_NUDGE, _DAMPING, _STEPS, _ROUNDS = 0.02, 0.5, (1, 2), 5


@dataclass(frozen=True, eq=False)
class Example:
    evidence: PlaceEvidence
    label: Mask  # (characters, alphabet) the symbols that are right at each place

    @classmethod
    def of(cls, evidence: PlaceEvidence, label: str, lacks_mark: bool) -> "Example":
        right = fold(np.array([ord(sign) for sign in label]))[:, None] == fold(ALPHABET)
        return cls(evidence, np.vstack([are_marks(ALPHABET), right]) if lacks_mark else right)

    def probability(self, weights: CharacterWeights) -> float:
        """Of the whole label."""
        posterior = Posterior.of(*self.evidence.likelihoods(weights), known_formats())
        return sum(
            float(probability * (symbols * self.label).sum(axis=1).prod())
            for probability, symbols in zip(posterior.probabilities, posterior.symbols, strict=True)
            if len(symbols) == len(self.label)
        )


def fit_characters(examples: list[Example], start: CharacterWeights) -> CharacterWeights:
    """Gauss-Newton steps on the log likelihood, with numerical gradients (the BHHH method)."""
    counts = np.where([each.probability(start) > _EASY for each in examples], _ONE_EASY_IN, 1)
    drawn = np.flatnonzero(np.random.default_rng(0).random(len(counts)) < 1 / counts)
    examples, counts = [examples[number] for number in drawn], counts[drawn]

    def log_likelihoods(point: Floats) -> Floats:
        weights = CharacterWeights(*point * _UNITS)
        return np.array([np.log(each.probability(weights) + _WRONG_LABEL) for each in examples])

    point = np.array(astuple(start)) / _UNITS
    current, identity = log_likelihoods(point), np.eye(len(point))
    for _ in range(_ROUNDS):
        gradients = np.array([log_likelihoods(point + _NUDGE * axis) - current for axis in identity]) / _NUDGE
        direction = np.linalg.solve(
            gradients * counts @ gradients.T + _DAMPING * identity, gradients @ counts
        )
        tried = [(log_likelihoods(point + step * direction), step) for step in _STEPS]
        best, step = max(tried, key=lambda each: each[0] @ counts)
        if (gain := (best - current) @ counts) > 0:
            current, point = best, point + step * direction
        if gain < _LEAST_GAIN:
            break
    return CharacterWeights(*(point * _UNITS).round(2).tolist())
