"""The recogniser's output for a line of text (CTC), and the characters that stand out in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retrieval.arrays import Floats, Integers
from retrieval.reading.formats import ALPHABET
from retrieval.reading.readings import fold

_FAINTEST = 0.02  # a column less likely than this to hold a character is blank
_FOLDED = fold(ALPHABET)


@dataclass(frozen=True, eq=False)
class Columns:
    """For each narrow column of a picture, a probability for each symbol of the alphabet."""

    probabilities: Floats  # (columns, alphabet); what a row lacks of 1 is the probability of a blank
    separators: Floats  # (columns,) how much of that blank is a space, a dash or another sign
    others: Integers  # (columns,) which glyph the alphabet's last symbol is here, or UNREAD

    @cached_property
    def presence(self) -> Floats:
        """(columns,) the probability of any character."""
        return np.asarray(self.probabilities.sum(axis=1).clip(1e-12, 1))

    @cached_property
    def peaks(self) -> list[Integers]:
        """The columns of each character, faint ones too: a run that favours one symbol and has no dip."""
        presence = self.presence
        best = np.where(presence < _FAINTEST, 0, _FOLDED[self.probabilities.argmax(axis=1)])
        starts = np.diff(best, prepend=0) != 0
        starts[1:-1] |= presence[1:-1] < np.minimum(np.minimum(presence[:-2], presence[2:]), 0.5)
        return [run for run in np.split(np.arange(len(best)), np.flatnonzero(starts)) if best[run].any()]

    def merged(self, columns: Integers) -> Floats:
        """(alphabet,) the probability that these columns together spell each symbol."""
        presence = self.presence[columns].astype(float)
        return np.asarray(
            self.probabilities[columns].sum(axis=0) / presence.sum() * (1 - (1 - presence).prod())
        )

    def separated(self, positions: Floats) -> Floats:
        """(n - 1,) the probability of a separator between each two of n ascending positions."""
        middles = (np.arange(len(self.separators)) + 0.5) / len(self.separators)
        between = (middles > positions[:-1, None]) & (middles < positions[1:, None])
        return np.asarray((between * self.separators).max(axis=1))

    def position(self, columns: Integers) -> float:
        """The middle of these columns, as a fraction of the picture's width."""
        presence = self.presence[columns]
        return float((columns @ presence / presence.sum() + 0.5) / len(self.presence))
