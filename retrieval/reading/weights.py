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
    missed: float  # for a glyph outside the alphabet, in a box where the recogniser sees a blank
    missed_mark: float  # for each mark in such a box
    blank: float  # times the recogniser's log probability of a blank
    boxed: float  # for a blank in a box
    score: float  # for such a blank, times the logit of the box's score
    boxed_rest: float  # for such a blank, times the logit of the mean score of the plate's boxes
    unboxed: float  # for a blank on the plate where the locator saw no character
    rest: float  # for such a blank, times the logit of that mean score
    beyond: float  # for a blank beyond the plate's located ends


@dataclass(frozen=True)
class Weights:
    characters: CharacterWeights
    plate: dict[str, float]  # a logistic regression's, by the names in `probability.features`


@cache
def fitted_weights() -> Weights:
    stored = json.loads(FILE.read_bytes())
    return Weights(CharacterWeights(**stored["characters"]), stored["plate"])
