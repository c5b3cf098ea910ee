"""The reader's fitted numbers. `python -m tools.reader` fits them, and writes `weights.json`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class CharacterWeights:
    """How much each kind of evidence at a place counts, on the scale of log likelihoods."""

    symbols: float  # times the recogniser's log probability of a symbol, a mean over the views
    views: float  # the power of the number of views by which that grows
    classes: float  # times the locator's log probability of a symbol
    mark: float  # for a mark, which the recogniser's training made it expect far less than a letter
    unknown: float  # for any symbol in a box where the recogniser sees a blank
    other: float  # on top of that, for a glyph outside the alphabet
    blank: float  # times the recogniser's log probability of a blank
    punctuation: float  # for a blank, times the probability of a dash or a dot
    boxed: float  # for a blank in a box
    score: float  # for a blank in a box, times the logit of the box's score
    unboxed: float  # for a blank where the locator saw no character


@dataclass(frozen=True)
class Weights:
    characters: CharacterWeights
    plate: dict[str, float]  # a logistic regression's, by the names in `probability.features`


@cache
def fitted_weights() -> Weights:
    stored = json.loads(FILE.read_bytes())
    return Weights(CharacterWeights(**stored["characters"]), stored["plate"])
