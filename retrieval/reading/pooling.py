"""Several readings of one plate correct each other."""

from collections.abc import Sequence

import numpy as np

from retrieval.reading.formats import MARKS
from retrieval.reading.readings import ALTERNATIVES, CHARACTER, LONGEST, Reading, lengths_of

_MARK_SHARE = 0.25  # a reader drops a format's mark far more often than it invents one


def pool(readings: Sequence[Reading]) -> Reading:
    """One reading, by a vote on its length and then on each place, in which the clearer readings count more.

    Readings are lined up at their ends, since it is at the start that a reader drops or mistakes a mark.
    """
    characters = np.array([reading.padded() for reading in readings])
    gaps = np.array([np.pad(reading.gaps, (0, LONGEST))[:LONGEST] for reading in readings])
    weights, lengths = np.array([reading.confidence + 1e-3 for reading in readings]), lengths_of(characters)
    is_marked = np.isin(characters["codes"][:, 0, 0], MARKS)
    has_mark = bool(weights[is_marked].sum() >= _MARK_SHARE * weights.sum())
    length = int(np.bincount(lengths, weights * (is_marked == has_mark)).argmax())

    voters = np.flatnonzero((lengths == length) | (has_mark & ~is_marked & (lengths == length - 1)))[:, None]
    places, shares = np.arange(length) - (length - lengths[voters]), weights[voters].repeat(length, axis=1)
    shares[:, :1] *= is_marked[voters] == has_mark
    shares /= shares.sum(axis=0)
    votes = characters[voters, places]
    symbols, which = np.unique(votes["codes"], return_inverse=True)
    # The least of votes for each first choice keeps a glyph that no one could read as `?`.
    strengths = (votes["probabilities"] + np.eye(1, ALTERNATIVES) * 1e-6) * shares[..., None]
    totals = np.zeros((length, len(symbols) + ALTERNATIVES))
    np.add.at(totals, (np.arange(length)[:, None], which.reshape(strengths.shape)), strengths)

    best, pooled = np.argsort(-totals, axis=1, kind="stable")[:, :ALTERNATIVES], np.zeros(length, CHARACTER)
    pooled["codes"] = np.pad(symbols, (0, ALTERNATIVES))[best]
    pooled["probabilities"] = np.take_along_axis(totals, best, axis=1)
    return Reading(pooled, (gaps[voters, places] * shares).sum(axis=0) > 0.5)
