"""Weigh what the recogniser and the locator saw at each place into likelihoods."""

from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from retrieval.arrays import Floats, Mask
from retrieval.reading.formats import ALPHABET, TWINS, are_marks
from retrieval.reading.maps import CLASSES
from retrieval.reading.places import CharacterPlace
from retrieval.reading.readings import ACCENTED, UNREAD
from retrieval.reading.weights import CharacterWeights

CLEAR = 0.99  # a symbol that every view finds this likely is beyond doubt, whatever the formats say
_SURELY_THERE = 0.05  # nor can a format drop it, if a blank is less likely than this against it

_TWIN_SHARE = 0.3  # O and 0 are often drawn alike, so the sight of one is nearly as good a sign of the other
_IS_MARK, _IS_OTHER = are_marks(ALPHABET), ALPHABET == UNREAD
_CLASS_OF = np.array([CLASSES.find(normalize("NFD", chr(code))[0]) for code in ALPHABET])  # -1: any other
_NO_SCORE = 0.2  # just under the least score that the locator reports
# Like marks, accents were rare in the recogniser's training, and the formats must not count that again.
_ACCENTS = np.log(4) * np.isin(ALPHABET, [ord(letter) for letter in ACCENTED])
_OTHER_SHARE = 0.002  # of a glyph outside the alphabet, which goes to each mark: it may be one, misread
# Each probability has a floor, so that no one opinion rules a symbol out.
_LEAST_SYMBOL, _LEAST_BLANK, _LEAST_CLASS = 1e-7, 1e-5, 3e-3


@dataclass(frozen=True, eq=False)
class PlaceEvidence:
    """What was seen at a plate's places, as arrays with a row for each."""

    symbols: Floats  # (places, alphabet) the recogniser's log probabilities, a mean over the views
    blanks: Floats  # (places,) the same for a blank
    views: Floats  # (places,) how many show it
    is_clear: Mask  # (places, alphabet)
    is_boxed: Mask  # (places,)
    is_on_plate: Mask  # (places,)
    scores: Floats  # (places,) the logit of the box's score, if it has one
    mean_score: float  # the logit of the mean score of the plate's boxes
    classes: Floats  # (places, alphabet) the locator's log probabilities, or about 0 without a box

    @classmethod
    def of(cls, places: list[CharacterPlace], scores: Floats, classes: Floats) -> "PlaceEvidence":
        """`scores`, (boxes,), and `classes`, (boxes, 37), are the locator's, in the order of the layout."""
        views = np.array([len(place.seen) for place in places])
        seen, starts = np.array([row for place in places for row in place.seen]), views.cumsum() - views
        twins = seen @ TWINS
        symbols = np.log(seen + _TWIN_SHARE * twins + _OTHER_SHARE * seen[:, -1:] * _IS_MARK + _LEAST_SYMBOL)
        blanks = np.log(np.maximum(1 - seen.sum(axis=1), _LEAST_BLANK))
        boxes = np.array([place.box for place in places])
        scores = np.array([*scores, scores.mean() if len(scores) else _NO_SCORE]).clip(0.01, 0.99)
        logits = np.log(scores / (1 - scores))
        classes = np.vstack([classes, np.ones(classes.shape[1])])[boxes][:, _CLASS_OF]
        classes = np.log(classes + classes @ TWINS * (boxes >= 0)[:, None] + _LEAST_CLASS)
        return cls(
            np.add.reduceat(symbols, starts) / views[:, None],
            np.add.reduceat(blanks, starts) / views,
            views.astype(float),
            np.logical_and.reduceat(seen + twins >= CLEAR, starts) & ~_IS_OTHER,
            boxes >= 0,
            np.array([place.is_on_plate for place in places]),
            logits[boxes],
            float(logits[-1]),
            classes,
        )

    def likelihoods(self, weights: CharacterWeights) -> tuple[Floats, Floats]:
        """Of each symbol, (places, alphabet), and of a blank, (places,). A place's add up to 1."""
        growth, is_boxed = self.views**weights.views, self.is_boxed[:, None]
        blanks = weights.blank * growth * self.blanks
        read = weights.symbols * growth[:, None] * self.symbols + weights.mark * _IS_MARK + _ACCENTS
        read += weights.classes * self.classes
        missed = np.where(_IS_MARK, weights.missed_mark, weights.missed) + weights.classes * self.classes
        symbols = np.exp(read) + np.exp(blanks[:, None] + missed) * (is_boxed & (_IS_MARK | _IS_OTHER))
        boxed = weights.boxed + weights.score * self.scores + weights.boxed_rest * self.mean_score
        unboxed = np.where(self.is_on_plate, weights.unboxed + weights.rest * self.mean_score, weights.beyond)
        blanks = np.exp(blanks + np.where(self.is_boxed, boxed, unboxed))
        is_clear = self.is_clear.any(axis=1)
        symbols[is_clear] *= self.is_clear[is_clear]
        blanks[is_clear & (blanks < _SURELY_THERE * symbols.sum(axis=1))] = 0
        totals = symbols.sum(axis=1) + blanks
        return symbols / totals[:, None], blanks / totals
