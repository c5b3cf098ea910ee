"""The gallery's plates in groups, one for each real plate, whose photos correct each other's readings."""

from collections import Counter
from functools import cached_property

import numpy as np

from retrieval.arrays import Array, Integers, Mask
from retrieval.cues.gallery_plates import GalleryPlates, spell
from retrieval.index.postings import runs
from retrieval.index.store import Index
from retrieval.index.tables import PLATES, readings_of
from retrieval.reading.plates import LEGIBLE
from retrieval.reading.pooling import pool_runs
from retrieval.reading.readings import Reading

_MOST_POOLED = 40  # a group's clearest readings; more would not change the vote


class Groups:
    """Get an index's own with `retrieval.search.grouping.groups_of`."""

    def __init__(self, index: Index, identifiers: Integers) -> None:
        """`identifiers` is (gallery plates,): equal within a group, and 0 for what is no plate."""
        self._plates = index.cached(GalleryPlates)
        grouped = np.flatnonzero(identifiers)
        self.of_plate: Integers = np.full(len(identifiers), -1, np.int32)
        self.of_plate[grouped] = np.unique(identifiers[grouped], return_inverse=True)[1]
        self._members = grouped[np.lexsort((-self._plates.confidences[grouped], self.of_plate[grouped]))]
        self._starts = np.cumulative_sum(np.bincount(self.of_plate[grouped]), include_initial=True)
        self.clearest: Integers = self._members[self._starts[:-1]]  # each group's most confidently read plate
        self.is_read: Mask = self._plates.confidences[self.clearest] >= LEGIBLE
        self.sizes: Integers = np.diff(self._starts)
        self._pooled, self._is_pooled = np.zeros(len(self), PLATES.dtype), np.zeros(len(self), bool)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def of(self, plates: Integers) -> Integers:
        """Some plates' groups; -1 for what is no plate, and for -1, which stands for a photo without any."""
        return np.where(plates >= 0, self.of_plate[plates], -1) if len(self.of_plate) else plates

    def members(self, group: int) -> Integers:
        """A group's plates, the most confidently read first."""
        return self._members[self._starts[group] : self._starts[group + 1]]

    def photos(self, group: int) -> list[int]:
        return sorted(set(self._plates.owners[self.members(group)].tolist()))

    def reading(self, group: int) -> Reading:
        """What a group's photos read together."""
        return readings_of(self._pool(np.array([group])))[0]

    def rows(self, plates: Integers) -> Array:
        """Some plates' rows of PLATES, each with its group's pooled reading in place of its own."""
        rows, groups = self._plates.rows(plates), self.of_plate[plates]
        shared = np.flatnonzero(groups >= 0)
        shared = shared[self.sizes[groups[shared]] > 1]
        pooled = self._pool(groups[shared])
        rows["characters"][shared], rows["gaps"][shared] = pooled["characters"], pooled["gaps"]
        return rows

    @cached_property
    def texts(self) -> list[str]:
        """(groups,) each one's pooled reading."""
        return self._texts(np.arange(len(self)))

    def texts_of(self, plates: Integers) -> list[str | None]:
        """Some plates' pooled readings; None for -1, for what is no plate, and for an illegible plate."""
        groups = self.of(plates).tolist()
        legible = [group for group in groups if group >= 0 and self.is_read[group]]
        texts = dict(zip(legible, self._texts(np.array(legible, int)), strict=True))
        return list(map(texts.get, groups))

    @cached_property
    def names(self) -> dict[str, int]:
        """The legible groups by their readings. Of plates that read alike, the later ones are numbered."""
        names, uses = {}, Counter[str]()
        for group in np.flatnonzero(self.is_read).tolist():
            uses[text := self.texts[group]] += 1
            names[text if uses[text] == 1 else f"{text} ({uses[text]})"] = group
        return names

    def by_name(self) -> dict[str | None, list[int]]:
        """Each legible group's photos. None holds the photos in which no plate was read."""
        named: dict[str | None, list[int]] = {name: self.photos(group) for name, group in self.names.items()}
        return named | {None: np.flatnonzero(self.unread).tolist()} if self.unread.any() else named

    @cached_property
    def unread(self) -> Mask:
        """(photos,) those that are in no legible group."""
        return ~self._plates.by_photo(np.append(self.is_read, False)[self.of_plate])

    @cached_property
    def _is_mixed(self) -> Mask:
        """(groups,) those whose plates do not all read alike."""
        own, groups = self._plates.spellings, self.of_plate[self._members]
        return np.bincount(groups, own[self._members] != own[self.clearest[groups]], len(self)) > 0

    def _texts(self, groups: Integers) -> list[str]:
        texts, is_mixed = self._plates.spellings[self.clearest[groups]], self._is_mixed[groups]
        texts[is_mixed] = spell(self._pool(groups[is_mixed])["characters"])
        return list(texts.tolist())

    def _pool(self, groups: Integers) -> Array:
        """Rows of PLATES that hold the groups' pooled readings. Each vote is counted at its first use."""
        if len(missing := groups[~self._is_pooled[groups]]):
            missing = np.unique(missing)
            sizes = np.minimum(self.sizes[missing], _MOST_POOLED)
            voters = self._plates.rows(self._members[runs(self._starts[missing], sizes)])
            pooled = pool_runs(voters["characters"], voters["gaps"], sizes)
            self._pooled["characters"][missing], self._pooled["gaps"][missing] = pooled
            self._is_pooled[missing] = True
        return self._pooled.take(groups)
