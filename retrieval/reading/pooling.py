"""Several readings of one plate correct each other."""

from collections.abc import Sequence

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Mask, owners
from retrieval.reading.formats import are_marks
from retrieval.reading.readings import ALTERNATIVES, CHARACTER, LONGEST, UNREAD, Reading, fold, lengths_of

_MARK_SHARE = 0.25  # a reader drops a format's mark far more often than it invents one
_CODE_BITS = 21  # enough for any code point


def pool(readings: Sequence[Reading]) -> Reading:
    """One reading, by a vote on its length and then on each place, in which the clearer readings count more.

    Readings are lined up at their ends, since it is at the start that a reader drops or mistakes a mark.
    """
    characters = np.array([reading.padded() for reading in readings])
    gaps = np.array([[*reading.gaps, *[False] * LONGEST][:LONGEST] for reading in readings])
    (pooled,), (pooled_gaps,) = pool_runs(characters, gaps, np.array([len(readings)]))
    return Reading(pooled[: lengths_of(pooled)], pooled_gaps)


def pool_runs(characters: Array, gaps: Mask, sizes: Integers) -> tuple[Array, Mask]:
    """`pool` for many plates at once, each with a run of `sizes` padded readings. Each is (n, LONGEST)."""
    plates, lengths = owners(sizes).astype(int), lengths_of(characters)
    weights = characters["probabilities"][..., 0].sum(axis=1, dtype=float) / np.maximum(lengths, 1) + 1e-3
    is_marked = are_marks(characters["codes"][:, 0, 0])
    has_start = characters["codes"][:, 0, 0] != UNREAD  # an unread first glyph may be a mark or not
    marked, started = (np.bincount(plates, weights * which) for which in (is_marked, has_start))
    has_mark = ((marked > 0) & (marked >= _MARK_SHARE * started))[plates]
    ballots = np.zeros((len(sizes), LONGEST + 1))
    np.add.at(ballots, (plates, lengths), weights * (is_marked == has_mark))
    length = ballots.argmax(axis=1)[plates]

    is_voter = (lengths == length) | (has_mark & ~is_marked & (lengths == length - 1))
    shares = (weights * is_voter)[:, None] * (np.arange(LONGEST) < length[:, None])
    shares[:, 0] *= is_marked == has_mark
    voters, places = np.nonzero(shares)
    cells, own = plates[voters] * LONGEST + places, (voters, places - (length - lengths)[voters])
    shares = shares[voters, places] / np.bincount(cells, shares[voters, places])[cells]
    pooled = _count_votes(characters[own], cells, shares, len(sizes) * LONGEST)
    is_gap = np.bincount(cells, gaps[own] * shares, len(pooled)) > 0.5
    return pooled.reshape(-1, LONGEST), is_gap.reshape(-1, LONGEST)


def _count_votes(votes: Array, cells: Integers, shares: Floats, count: int) -> Array:
    """(count,) of CHARACTER: in each cell, the symbols with the greatest sums of the votes for it."""
    # The least of votes for each first choice keeps a glyph that no one could read as `?`.
    strengths = (votes["probabilities"] + np.eye(1, ALTERNATIVES) * 1e-6) * shares[:, None]
    keys, which = np.unique(
        (cells[:, None] << _CODE_BITS | votes["codes"])[strengths > 0], return_inverse=True
    )
    keys, totals = _with_twins_merged(keys, np.bincount(which, strengths[strengths > 0]))
    cells, codes = np.divmod(keys, 1 << _CODE_BITS)
    order, ranks = np.lexsort((-totals, cells)), np.arange(len(keys)) - np.searchsorted(cells, cells)
    kept, pooled = ranks < ALTERNATIVES, np.zeros(count, CHARACTER)
    pooled["codes"][cells[kept], ranks[kept]] = codes[order[kept]]
    pooled["probabilities"][cells[kept], ranks[kept]] = totals[order[kept]]
    return pooled


def _with_twins_merged(keys: Integers, totals: Array) -> tuple[Integers, Array]:
    """Votes for O and 0, or for I and 1, do not disagree: the likelier spelling gets those of both."""
    codes, best_first = keys % (1 << _CODE_BITS), np.argsort(-totals, kind="stable")
    folded = (keys - codes + fold(codes))[best_first]
    _, firsts, which = np.unique(folded, return_index=True, return_inverse=True)
    return keys[best_first[firsts]], np.bincount(which, totals[best_first])
