"""Every plate that was found in a gallery, as one list."""

from functools import cached_property

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Mask, owners
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.index.tables import PLATES, confidences
from retrieval.reading.plates import PLATE_LIKE
from retrieval.reading.readings import LONGEST


class GalleryPlates:
    """Plates are numbered photo by photo, each photo's likeliest first. Use `index.cached(GalleryPlates)`."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._tables = [segment.cached(plate_table)[0] for segment in index.segments]
        self.counts = index.join(lambda segment: segment.cached(plate_table)[1])
        self.owners, self.starts = owners(self.counts), np.cumsum(self.counts) - self.counts
        self.probabilities: Floats = np.concatenate([table["probability"] for table in self._tables])
        self.confidences: Floats = np.concatenate(
            [segment.cached(_confidences) for segment in index.segments]
        )
        self._edited = np.array(list(index.edits.texts), int)
        rows = self.rows(self._edited)
        self.probabilities[self._edited], self.confidences[self._edited] = (
            rows["probability"],
            confidences(rows),
        )
        self.is_plate: Mask = self.probabilities >= PLATE_LIKE
        self.is_first: Mask = self.starts[self.owners] == np.arange(len(self.owners))
        self.legibility: Floats = self.by_photo(self.probabilities * self.confidences**2)  # (photos,)

    @cached_property
    def spellings(self) -> Array:
        """(plates,) each one's own text, as an array of strings."""
        spellings = np.concatenate([spell(table["characters"]) for table in self._tables])
        spellings[self._edited] = spell(self.rows(self._edited)["characters"])
        return spellings

    @cached_property
    def texts(self) -> list[str]:
        return list(self.spellings.tolist())

    def rows(self, plates: Integers) -> Array:
        """A copy of some plates' rows of PLATES, as corrected."""
        rows, start = np.zeros(len(plates), PLATES.dtype), 0
        for table in self._tables:
            inside = (plates >= start) & (plates < start + len(table))
            rows[inside] = table.take(plates[inside] - start)
            start += len(table)
        return self._index.edits.apply(rows, plates.tolist())

    def place(self, plate: int) -> tuple[int, int]:
        """A plate's photo, and its number among that photo's plates."""
        photo = int(self.owners[plate])
        return photo, plate - int(self.starts[photo])

    def by_photo(self, values: Array) -> Array:
        """The greatest of each photo's plates' values, and at least 0."""
        greatest = np.zeros(len(self.starts), values.dtype)
        np.maximum.at(greatest, self.owners, values)
        return greatest

    def of_photos(self, photos: Integers) -> Integers:
        """(photos, most plates) each photo's plates, with its last one repeated; -1 if it has none."""
        counts = self.counts[photos, None]
        places = np.minimum(np.arange(counts.max(initial=1)), counts - 1)
        return np.where(counts > 0, self.starts[photos, None] + places, -1)


def plate_table(segment: Segment) -> tuple[Array, Integers]:
    return segment.table(PLATES)


def spell(characters: Array) -> Array:
    """The texts of (count, LONGEST) padded readings, as an array of strings."""
    return np.ascontiguousarray(characters["codes"][..., 0]).view(f"<U{LONGEST}").ravel()


def _confidences(segment: Segment) -> Floats:
    return confidences(segment.cached(plate_table)[0])
