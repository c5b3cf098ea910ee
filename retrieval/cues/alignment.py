"""Compare a query's reading with gallery readings, character by character."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Mask
from retrieval.reading.formats import are_marks
from retrieval.reading.readings import LONGEST, Reading, agreement, align, lengths_of

_EXCUSE = 0.8  # how much of a character is let off where only one of two readings has a mark
_WARY = 3  # a doubt of a third is already worth a full look at the pictures


@dataclass(frozen=True, eq=False)
class Comparison:
    """One row for each gallery reading. The matrices have a column for each of the query's characters."""

    partners: Integers  # the place paired with each character, or -1
    agreements: Floats  # 0 to 1 for each pair, 0 where unpaired
    unread: Floats  # 0 to 1: how far either reading is unsure of a character
    doubts: Floats  # 0 to 1: how much a character needs a look at the pictures
    score: Floats  # 0 to 1: the share of characters that agree
    conflict: Floats  # about how many characters surely differ
    missing: Floats  # how many of those are only cut off the ends of a reading that the other holds
    moved_gap: Mask  # whether each reading starts a group where the other does not


class _Places(NamedTuple):
    """What is known of each place of one reading, or of several."""

    exists: Mask
    is_mark: Mask
    sureness: Floats

    @classmethod
    def of(cls, characters: Array) -> "_Places":
        codes, probabilities = characters["codes"][..., 0], characters["probabilities"][..., 0]
        return cls(codes > 0, are_marks(codes), probabilities.astype(np.float32) ** 2)

    @property
    def weakest(self) -> Floats:
        """The least sureness of a read character. Marks are left out, as they are often unsure anyway."""
        is_counted = (self.sureness > 0) & ~self.is_mark
        return np.asarray(self.sureness.min(axis=-1, keepdims=True, initial=1, where=is_counted))


def compare(reading: Reading, rows: Array) -> Comparison:
    """Align a reading with rows of PLATES."""
    query, others = reading.characters[:LONGEST], rows["characters"]
    if not len(query):
        empty, zeros = np.zeros((len(rows), 0)), np.zeros(len(rows))
        return Comparison(empty.astype(int), empty, empty, empty, zeros, zeros, zeros, zeros > 0)
    lengths, table = lengths_of(others), agreement(query, others)
    partners = align(table, lengths)
    paired, each, places = partners >= 0, np.arange(len(rows))[:, None], np.maximum(partners, 0)
    agreements = table[each, np.arange(len(query)), places] * paired

    own, theirs = _Places.of(query), _Places.of(others)
    partner_is_mark = theirs.is_mark[each, places]
    both_sure = np.minimum(own.sureness, theirs.sureness[each, places]) * paired
    # The reader often drops a format's mark or takes it for a letter; only another mark contradicts it.
    differing = both_sure * (1 - agreements) * (own.is_mark == partner_is_mark)
    unpaired, missing = _unpaired(own, theirs, partners)
    longer = np.maximum(lengths, len(query))
    excused = (own.is_mark.any() != theirs.is_mark.any(axis=1)) & (longer > 1)
    moved_gap, is_oddly_spaced = _spacing(reading.gaps[:LONGEST], rows["gaps"], partners)
    # A mark is too fine for the pictures to judge, whichever reading has it.
    doubts = np.where(
        own.is_mark | (partner_is_mark & paired), differing, _WARY * (1 - np.minimum(agreements, both_sure))
    )
    return Comparison(
        partners=partners,
        agreements=agreements,
        unread=(1 - both_sure) * ~own.is_mark,
        doubts=np.maximum(doubts, is_oddly_spaced).clip(0, 1),
        score=np.minimum(agreements.sum(axis=1) / (longer - _EXCUSE * excused), 1),
        conflict=differing.sum(axis=1) + unpaired,
        missing=missing,
        moved_gap=moved_gap,
    )


def _unpaired(query: _Places, others: _Places, partners: Integers) -> tuple[Floats, Floats]:
    """How many characters surely stand in one reading alone; and how many of those are cut off its ends.

    A reading is only as sure that a character is absent as it is of its own weakest one.
    """
    paired, other_paired = partners >= 0, (partners[..., None] == np.arange(LONGEST)).any(axis=1)
    own = np.minimum(query.sureness, others.weakest) * ~paired * ~query.is_mark
    theirs = np.minimum(others.sureness, query.weakest) * ~other_paired * ~others.is_mark
    own_ends, their_ends = _outside(paired), _outside(other_paired) & others.exists
    is_held = ~(own_ends.any(axis=1) & their_ends.any(axis=1))
    cut_off = (own * own_ends).sum(axis=1) + (theirs * their_ends).sum(axis=1)
    return own.sum(axis=1) + theirs.sum(axis=1), cut_off * is_held


def _spacing(gaps: Mask, other_gaps: Mask, partners: Integers) -> tuple[Mask, Mask]:
    """Whether a gap has moved; and the query's characters beside such a gap, or beside a spare character."""
    before, after = partners[:, :-1], partners[:, 1:]
    follows = (before >= 0) & (after >= 0)
    own, theirs = gaps[1:] & follows, other_gaps[np.arange(len(partners))[:, None], after] & follows
    is_moved = np.asarray((own & ~theirs).any(axis=1) & (theirs & ~own).any(axis=1))
    is_odd = ((own != theirs) & is_moved[:, None]) | (follows & (after - before > 1))
    is_beside = np.zeros(partners.shape, bool)
    is_beside[:, 1:] = is_odd
    is_beside[:, :-1] |= is_odd
    return is_moved, is_beside


def _outside(paired: Mask) -> Mask:
    """The places before each row's first paired one, and after its last."""
    return np.asarray((paired.cumsum(axis=1) == 0) | (paired[:, ::-1].cumsum(axis=1)[:, ::-1] == 0))
