"""Choose, among overlapping spans, the chain that is most like a line of print."""

import numpy as np

from retrieval.arrays import Floats, Integers
from retrieval.characters.straightening import ROW_HEIGHT

# A font's usual character width is near one of these. All are tried at once, along the first axis.
_WIDTHS = ROW_HEIGHT * np.geomspace(0.3, 0.95, 11)[:, None]
_PITCH = 0.9  # in usual widths: centres nearer than this are strokes of one character
_WIDEST_GAP = 1.3 * ROW_HEIGHT  # room for an emblem between two characters

# What each fault takes from a chain's total, in which a good character counts about 1. These weights, and the
# shares in `_gains`, were chosen on the sets that docs/characters.md measures.
_TOO_WIDE = 1.5  # a span is wider than the font's characters
_TOO_NARROW = 0.3  # it is narrower; this costs little, since a 1 is narrow
_CROWDED = 14.0  # two spans are nearer than the pitch
_FAR = 0.5  # they are over half a row's height apart
_SKIPPED = 1.2  # a well-shaped span between them is left out


def best_chain(spans: Integers, scores: Floats) -> tuple[float, list[int]]:
    """Return the best total and its spans' indices, by dynamic programming. `spans` (n, 2) are in order."""
    if not len(spans):
        return 0, []
    totals, links = _gains(spans, scores), _links(spans) - _SKIPPED * _best_between(spans, scores)
    for index in range(1, len(spans)):
        totals[:, index] += (totals + links[:, index]).max(axis=1, initial=0)
    font, last = np.unravel_index(totals.argmax(), totals.shape)
    chain = [int(last)]
    while (extended := totals[font] + links[font, chain[0]]).max() > 0:
        chain.insert(0, int(extended.argmax()))
    return float(totals.max()), chain


def _gains(spans: Integers, scores: Floats) -> Floats:
    """(fonts, n): a span's worth. It grows with width, or two halves would always beat a whole."""
    ratios = (spans[:, 1] - spans[:, 0]) / _WIDTHS
    worth = scores * np.clip(ratios, 0.6, 1) * (2 * _WIDTHS / ROW_HEIGHT) ** 0.6
    misfit = _TOO_WIDE * np.maximum(ratios - 1.1, 0) + _TOO_NARROW * np.clip(0.85 - ratios, 0, 0.4)
    return np.asarray(worth - misfit)


def _links(spans: Integers) -> Floats:
    """(fonts, n, n): what it adds, at most 0, for a span to follow another. Even a 1 keeps its distance."""
    centres, gaps = spans.mean(axis=1), spans[:, :1] - spans[:, 1]
    pitches = (centres[:, None] - centres) / _WIDTHS[:, :, None]
    crowding = np.maximum(_PITCH - pitches, 0) ** 2
    costs = _CROWDED * crowding + _FAR * np.maximum(gaps / ROW_HEIGHT - 0.5, 0)
    return np.where((gaps >= 0) & (gaps <= _WIDEST_GAP), -costs, -np.inf)


def _best_between(spans: Integers, scores: Floats) -> Floats:
    """(n, n): the best score above a half that a link passes over, such as the middle stroke of 川."""
    lefts, rights = spans.T
    order = np.argsort(rights)
    after = np.where(lefts[order, None] >= rights, np.maximum(scores[order, None] - 0.5, 0), 0)
    best = np.maximum.accumulate(np.pad(after, ((1, 0), (0, 0))))
    return np.asarray(best[np.searchsorted(rights[order], lefts, side="right")])
