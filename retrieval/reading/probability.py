"""The probability that a located region is a plate, from its look and from what was read in it."""

import numpy as np

from retrieval.reading.maps import logit, sigmoid
from retrieval.reading.readings import Reading

_ENOUGH_CHARACTERS = 3  # a longer text counts no more, since short plates are plates too


def features(located: float, reading: Reading) -> dict[str, float]:
    """What the regression sees. `located` is the locator's probability. No feature judges the text itself."""
    read = float(reading.characters["probabilities"][:, 0].sum(dtype=np.float32))
    return {
        "constant": 1.0,
        "locator": logit(min(max(located, 1e-3), 1 - 1e-3)),
        "characters": min(read / _ENOUGH_CHARACTERS, 1),
        "confidence": reading.confidence,
    }


def plate_probability(located: float, reading: Reading, weights: dict[str, float]) -> float:
    total = sum(weights[name] * value for name, value in features(located, reading).items())
    return float(sigmoid(np.array(total)))
