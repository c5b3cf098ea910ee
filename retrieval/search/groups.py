"""The gallery's plates in groups, one for each real plate, whose photos correct each other's readings."""

from collections import Counter
from functools import cached_property

import numpy as np

from retrieval.arrays import Array, Integers, Mask
from retrieval.cues.gallery_plates import GalleryPlates, texts_of
from retrieval.index.store import Index
from retrieval.index.tables import readings_of, set_reading
from retrieval.reading.plates import LEGIBLE
from retrieval.reading.pooling import pool, pool_runs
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
        self._pooled: dict[int, Reading] = {}

    def __len__(self) -> int:
        return len(self._starts) - 1

    @property
    def sizes(self) -> Integers:
        return np.diff(self._starts)

    def of(self, plates: Integers) -> Integers:
        """Some plates' groups; -1 for what is no plate, and for -1, which stands for a photo without any."""
        return np.where(plates >= 0, self.of_plate[plates], -1) if len(self.of_plate) else plates

    def members(self, group: int) -> Integers:
        """A group's plates, the most confidently read first."""
        return self._members[self._starts[group] : self._starts[group + 1]]

    def photos(self, group: int) -> list[int]:
        return list(np.unique(self._plates.owners[self.members(group)]).tolist())

    def reading(self, group: int) -> Reading:
        """What a group's photos read together."""
        if group not in self._pooled:
            self._pooled[group] = pool(readings_of(self._plates.rows(self.members(group)[:_MOST_POOLED])))
        return self._pooled[group]

    def rows(self, plates: Integers) -> Array:
        """Some plates' rows of PLATES, each with its group's pooled reading in place of its own."""
        rows = self._plates.rows(plates)
        for place, group in enumerate(self.of_plate[plates].tolist()):
            if group >= 0 and self._starts[group + 1] - self._starts[group] > 1:
                set_reading(rows[place], self.reading(group))
        return rows

    @cached_property
    def texts(self) -> list[str]:
        """(groups,) each one's pooled reading."""
        own, groups = self._plates.texts, self.of_plate.tolist()
        texts = [own[plate] for plate in self.clearest.tolist()]
        mixed = {
            group for text, group in zip(own, groups, strict=True) if group >= 0 and text != texts[group]
        }
        voters = [self.members(group)[:_MOST_POOLED] for group in mixed]
        rows = self._plates.rows(np.concatenate([self._members[:0], *voters]))
        pooled, _ = pool_runs(rows["characters"], rows["gaps"], np.array(list(map(len, voters)), int))
        for group, text in zip(mixed, texts_of(pooled), strict=True):
            texts[group] = text
        return texts

    def texts_of(self, plates: Integers) -> list[str | None]:
        """Some plates' pooled readings; None for -1, for what is no plate, and for an illegible plate."""
        groups = self.of(plates).tolist()
        return [self.texts[group] if group >= 0 and self.is_read[group] else None for group in groups]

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
