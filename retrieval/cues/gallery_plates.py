"""Every plate that was read in a gallery, as one list."""

from functools import cached_property

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Mask
from retrieval.cues.signs import find_signs, keys_of
from retrieval.index.postings import owners
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.index.tables import PLATES, confidences
from retrieval.reading.plates import CLEAR, PLATE_LIKE
from retrieval.reading.readings import LONGEST

_RIVAL = 0.7  # a line with less than this share of its photo's best probability is not that photo's plate


class GalleryPlates:
    """Plates are numbered photo by photo. Get an index's with `index.cached(GalleryPlates)`."""

    def __init__(self, index: Index) -> None:
        self.table = index.join(lambda segment: segment.cached(plate_table)[0])
        self.counts = index.join(lambda segment: segment.cached(plate_table)[1])
        self.owners, self.starts = owners(self.counts), np.cumsum(self.counts) - self.counts
        self._signs = find_signs(self.table, self.owners)
        self.probabilities, self.confidences = self.probabilities_of(self.table), confidences(self.table)
        self.is_leading = self.probabilities > _RIVAL * self.by_photo(self.probabilities)[self.owners]
        self.is_plate: Mask = self.is_leading & (self.probabilities >= PLATE_LIKE)
        self.doubts = 1 - self.by_photo(self.is_plate * self.confidences**2)
        self.has_clear_plate = self.by_photo(self.is_plate & (self.confidences >= CLEAR))

    @cached_property
    def texts(self) -> list[str]:
        codes = np.ascontiguousarray(self.table["characters"]["codes"][..., 0])
        return list(codes.view(f"<U{LONGEST}").ravel().tolist())

    def probabilities_of(self, plates: Array) -> Floats:
        """Each line's probability of being a plate: 0 for what this gallery shows to be a sign."""
        if not self._signs:
            return np.array(plates["probability"])
        return np.asarray(
            plates["probability"] * np.array([key not in self._signs for key in keys_of(plates)], bool)
        )

    def by_photo(self, values: Array) -> Array:
        """The greatest of each photo's plates' values, and at least 0."""
        greatest = np.zeros(len(self.starts), values.dtype)
        np.maximum.at(greatest, self.owners, values)
        return greatest

    def best_of(self, scores: Floats, photos: Integers) -> Integers:
        """Each photo's plate with the highest score, or -1 if the photo has none."""
        counts = self.counts[photos]
        if not counts.any():
            return np.full(len(photos), -1)
        plates = self.starts[photos, None] + np.minimum(np.arange(counts.max()), counts[:, None] - 1)
        return np.where(counts > 0, plates[np.arange(len(photos)), scores[plates].argmax(axis=1)], -1)


def plate_table(segment: Segment) -> tuple[Array, Integers]:
    return segment.table(PLATES)
