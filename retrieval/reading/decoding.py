"""Decide which of a plate's places hold a character, and which, from the likelihoods and the formats."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from retrieval.arrays import Floats, Integers, Mask
from retrieval.reading.formats import ALPHABET, TWINS, Formats, are_marks
from retrieval.reading.readings import LONGEST, UNREAD, Reading

_MOST_UNDECIDED = 4  # places that are tried both with and without a character; each doubles the work
_NEGLIGIBLE = 1e-4  # a likelihood that no format can make up for
_LEAST_READ = 0.25  # a glyph whose likeliest symbol is less likely than this stays unread
_LEAST_MARK = 0.1  # the same for a mark, whose probability some thirty others of its format thin out


@dataclass(frozen=True, eq=False)
class Posterior:
    """The ways to read a plate: each keeps some of its places as characters."""

    kept: Mask  # (ways, places)
    probabilities: Floats  # (ways,)
    symbols: list[Floats]  # for each way, (characters, alphabet) probabilities
    fit: float  # the log of how much likelier the formats make the text than random letters and digits are

    @classmethod
    def of(cls, symbols: Floats, blanks: Floats, formats: Formats) -> "Posterior":
        """From the likelihoods of each place's symbols, (places, alphabet), and of its blank, (places,)."""
        ways = _ways(blanks)
        totals, posteriors = zip(*(formats.weigh(symbols[kept]) for kept in ways), strict=True)
        evidence = np.where(ways, 1, blanks).prod(axis=1) * totals + 1e-300
        return cls(ways, evidence / evidence.sum(), list(posteriors), float(np.log(evidence.sum())))

    @property
    def best(self) -> Mask:
        """(places,) those that the likeliest way keeps."""
        return np.asarray(self.kept[self.probabilities.argmax()])

    @cached_property
    def marginals(self) -> Floats:
        """(places, alphabet) each symbol's probability at each place, over all ways. The rest is blank."""
        marginals = np.zeros((self.kept.shape[1], len(ALPHABET)))
        for kept, probability, symbols in zip(self.kept, self.probabilities, self.symbols, strict=True):
            marginals[kept] += probability * symbols
        return marginals

    @property
    def certainties(self) -> Floats:
        """(places,) the probability of each place's likeliest symbol, or of its blank."""
        symbols = self.marginals + self.marginals @ TWINS
        return np.asarray(np.maximum(symbols.max(axis=1), 1 - self.marginals.sum(axis=1)))

    def reading(self, others: Integers) -> Reading:
        """The likeliest text. `others`, (places,), says which glyph the alphabet's last symbol is."""
        characters = Reading.weigh(ALPHABET, self.marginals[self.best]).naming(others[self.best]).characters
        codes, probabilities = characters["codes"], characters["probabilities"]
        least = np.where(are_marks(codes[:, 0]), _LEAST_MARK, _LEAST_READ)
        is_faint = (probabilities[:, 0] < least) & (codes[:, 0] != UNREAD)
        for values, unread in ((codes, UNREAD), (probabilities, 0)):  # the guesses stay as alternatives
            values[is_faint, 1:], values[is_faint, 0] = values[is_faint, :-1], unread
        return Reading(characters)


def _ways(blanks: Floats) -> Mask:
    """(ways, places) which places to keep. Only the most doubtful are tried both ways."""
    usual = blanks < 0.5
    usual[np.argsort(blanks, kind="stable")[LONGEST:]] = False
    doubts = np.minimum(blanks, 1 - blanks)
    undecided = np.argsort(-doubts, kind="stable")[: min(_MOST_UNDECIDED, (doubts > _NEGLIGIBLE).sum())]
    ways = np.tile(usual, (2 ** len(undecided), 1))
    ways[:, undecided] ^= np.array(list(product((False, True), repeat=len(undecided))), bool)
    return np.asarray(ways[ways.sum(axis=1) <= LONGEST])
