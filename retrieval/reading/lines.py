"""Decode the recogniser's output (CTC): where a line's characters are, and what they may be."""

from dataclasses import dataclass, replace

import numpy as np

from retrieval.arrays import Floats, Integers
from retrieval.reading.readings import ALTERNATIVES, fold

Pooled = tuple[Integers, Floats]
"""Symbols, and each character's probabilities for them: (characters, symbols)."""

_REMOTE = 1e-3
_FAINTEST = 0.5  # a column this likely to hold a character is taken to hold one
_FLOOR = 1e-3  # one view's worst opinion of a character, so that no view can veto the others


@dataclass(frozen=True, eq=False)
class Line:
    """For each narrow column of the picture, a probability for each symbol."""

    symbols: Integers  # (symbols,) sorted code points of capitals and digits, in any script
    columns: Floats  # (columns, symbols); what a row lacks of 1 is the chance of no letter or digit
    peaks: Integers  # the column at which each character is clearest
    raw: str  # the likeliest text, with its case and punctuation

    @classmethod
    def decode(cls, symbols: Integers, columns: Floats, raw: str) -> "Line":
        """Take each run of columns that favour one symbol as a character."""
        strength, best = columns.max(axis=1), fold(symbols)[columns.argmax(axis=1)]
        best[columns.sum(axis=1) < _FAINTEST] = 0
        runs = np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1)
        peaks = [run[strength[run].argmax()] for run in runs if best[run[0]]]
        return cls(symbols, columns, np.array(peaks, dtype=int), raw)

    @property
    def codes(self) -> tuple[int, ...]:
        return tuple(fold(self.symbols[self.columns[self.peaks].argmax(axis=1)]).tolist())

    def over(self, symbols: Integers) -> Floats:
        """The columns' probabilities for other symbols: (columns, len(symbols))."""
        places = np.searchsorted(self.symbols, symbols).clip(max=len(self.symbols) - 1)
        return np.asarray(self.columns[:, places] * (self.symbols[places] == symbols))

    def trace(self, codes: tuple[int, ...]) -> tuple[float, "Line"]:
        """The log probability of the likeliest way to read `codes` here, and the line read that way.

        This is Viterbi's algorithm over the states: gap, first character, gap, second character...
        """
        chances = np.empty((len(self.columns), 2 * len(codes) + 1))
        chances[:, 0::2] = 1 - self.columns.sum(axis=1, keepdims=True)
        chances[:, 1::2] = self.columns @ (fold(self.symbols)[:, None] == codes)
        gains = np.log(np.maximum(chances, _FLOOR))
        skip = np.full(gains.shape[1], -np.inf)  # only different characters need no gap between them
        skip[3::2] = np.where(np.diff(codes), 0, -np.inf)
        best = np.full(gains.shape[1] + 2, -np.inf)
        best[2] = 0
        steps = []
        for gain in gains:
            ways = np.array([best[2:], best[1:-1], best[:-2] + skip])
            steps.append(ways.argmax(axis=0))
            best[2:] = ways.max(axis=0) + gain
        state = gains.shape[1] - 1 - int(best[-2] > best[-1])
        total, visited = float(best[state + 2]), np.full(gains.shape, -np.inf)
        for column in reversed(range(len(gains))):
            visited[column, state] = chances[column, state]
            state -= steps[column][state]
        return total, replace(self, peaks=visited[:, 1::2].argmax(axis=0))


def reconcile(views: list[Line]) -> list[Line]:
    """Read several views of one line alike: as the text, among theirs, that all together find likeliest."""
    texts = dict.fromkeys(view.codes for view in views if view.codes)
    if len({view.codes for view in views}) == 1:
        return views
    traces = [[view.trace(codes) for view in views] for codes in texts]
    best = max(traces, key=lambda traced: sum(max(total, -1e3) for total, _ in traced))
    return [view for total, view in best if total > -np.inf]


def pool(views: list[Line]) -> Pooled:
    """Average reconciled views, character by character."""
    likely = [view.symbols[view.columns[view.peaks].max(axis=0, initial=0) > _REMOTE] for view in views]
    symbols = np.unique(np.concatenate([views[0].symbols[:ALTERNATIVES], *likely]))
    return symbols, np.mean([view.over(symbols)[view.peaks] for view in views], axis=0)
