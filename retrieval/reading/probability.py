"""The probability that a located region is a plate, from its look and from what was read in it."""

import numpy as np

from retrieval.reading.maps import logit, sigmoid
from retrieval.reading.readings import Reading

_ENOUGH_CHARACTERS = 3  # a longer text counts no more, since short plates are plates too


def features(located: float, reading: Reading, fit: float) -> dict[str, float]:
    """What the regression sees. `located` is the locator's probability, and `fit` is the posterior's.

    A fit to a known format speaks for a plate. The lack of one says nothing, as many formats are missing.
    """
    read = float(reading.characters["probabilities"][:, 0].sum(dtype=np.float32))
    return {
        "constant": 1.0,
        "locator": logit(min(max(located, 1e-3), 1 - 1e-3)),
        "characters": min(read / _ENOUGH_CHARACTERS, 1),
        "confidence": reading.confidence,
        "format": max(fit, 0),
    }


def plate_probability(located: float, reading: Reading, fit: float, weights: dict[str, float]) -> float:
    total = sum(weights[name] * value for name, value in features(located, reading, fit).items())
    return float(sigmoid(np.array(total)))
