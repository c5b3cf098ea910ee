"""Tell signs from plates by the company they keep: a sign turns up beside many different plates."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from retrieval.arrays import Array, Integers
from retrieval.reading.readings import fold

_DIFFERENT_PLATES = 3
_CLEARLY_A_PLATE = 0.8
_SAME_PLACE = 0.02  # as a share of the photo


def keys_of(plates: Array) -> list[bytes]:
    """A value for each row of PLATE that is equal where the readings are."""
    return [codes.tobytes() for codes in fold(plates["characters"]["codes"][..., 0])]


def find_signs(plates: Array, owners: Integers) -> set[bytes]:
    """The keys of texts such as a camera's name or a firm's number.

    Most photos with such a text also hold a plate, and those plates differ. The text stays in one place or
    is smaller than they are, which spares a vehicle that is often photographed among others.
    """
    rows_by_key, keys = defaultdict(list), keys_of(plates)
    for row, key in enumerate(keys):
        rows_by_key[key].append(row)
    starts, ends = np.searchsorted(owners, owners), np.searchsorted(owners, owners, "right")
    clear = (plates["probability"] >= _CLEARLY_A_PLATE).tolist()
    signs = set()
    for key, rows in rows_by_key.items():
        if len(rows) < _DIFFERENT_PLATES:
            continue
        beside = {
            row: other
            for row in rows
            for other in reversed(range(starts[row], ends[row]))
            if clear[other] and keys[other] != key
        }
        if 2 * len(beside) > len(rows) and _differ(plates[list(beside.values())]):
            own, theirs = plates["corners"][list(beside)], plates["corners"][list(beside.values())]
            if _stays_put(own) or np.median(_heights(own) - _heights(theirs)) < 0:
                signs.add(key)
    return signs


def _differ(plates: Array) -> bool:
    """Whether these are several plates, and not one plate read in several ways."""
    kinds: list[set[tuple[int, int]]] = []
    for codes in fold(plates["characters"]["codes"][..., 0]).tolist():
        pairs = {pair for pair in pairwise(codes) if pair[1]}
        if all(2 * len(pairs & kind) < len(pairs) for kind in kinds):
            kinds.append(pairs)
        if len(kinds) == _DIFFERENT_PLATES:
            return True
    return False


def _stays_put(corners: Array) -> bool:
    centres = corners.mean(axis=1)
    return bool(np.median(np.abs(centres - np.median(centres, axis=0)).max(axis=1)) < _SAME_PLACE)


def _heights(corners: Array) -> Array:
    return np.asarray(corners[:, 3, 1] - corners[:, 0, 1])
