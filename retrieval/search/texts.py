"""How much each gallery photo's plates read like a query's."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.index.grams import count_grams
from retrieval.index.postings import TfIdf
from retrieval.index.records import Record
from retrieval.index.snapshot import Snapshot
from retrieval.reading.plates import CLEAR, PLATE_LIKE
from retrieval.reading.readings import LONGEST, Reading, lengths_of
from retrieval.search.signs import find_signs, keys_of

_BYSTANDER = 0.6  # how much a query's other lines count, when no plate has been chosen
_RIVAL = 0.7  # a line with less than this share of its photo's best likeness is not that photo's plate
_SMOOTHING = 1.0  # keeps a gram that every plate has from weighing nothing
_UNRELATED = 0.3  # added to cosines, so that among unrelated lines the most plate-like one answers
_BENEFIT_OF_DOUBT = 0.3  # an unread photo may show the plate, so it beats one that clearly shows another


@dataclass(frozen=True, eq=False)
class TextScores:
    plate: int | None  # which of the query's lines is taken as its plate
    likeness: float
    trust: float  # from 0 to 1: how far that reading can be believed
    cosines: Floats  # (gallery plates,) with that plate
    scores: Floats  # (photos,) the best weighted cosine of any of the query's lines with any of the photo's


class Texts:
    """The gallery's lines of text. Each is a row of the `plates` table."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.plates, self.owners = snapshot.tables["plates"], snapshot.owners("plates")
        codes = np.ascontiguousarray(self.plates["characters"]["codes"][..., 0])
        self.readings: list[str] = codes.view(f"<U{LONGEST}").ravel().tolist()
        self._starts, self._counts = snapshot.starts["plates"], snapshot.counts["plates"]
        grams = snapshot.tables["grams"]
        gram_owners = self._starts.astype(np.int32)[snapshot.owners("grams")] + grams["plate"]
        self._grams = TfIdf(grams["key"], grams["count"], gram_owners, len(self.plates), _SMOOTHING)
        self._signs = find_signs(self.plates, self.owners)
        likeness = self.likeness(self.plates)
        self._weights = np.sqrt(likeness)
        self.is_leading = likeness > _RIVAL * self.by_photo(likeness)[self.owners]
        self.is_plate = self.is_leading & (likeness >= PLATE_LIKE)
        self._doubts = 1 - self.by_photo(self.is_plate * confidences(self.plates) ** 2)
        self.has_clear_plate = self.by_photo(self.is_plate & (confidences(self.plates) >= CLEAR))

    def likeness(self, plates: Array) -> Floats:
        """Each line's likeness to a plate: 0 for what this gallery shows to be a sign."""
        if not self._signs:
            return np.array(plates["likeness"])
        return np.asarray(
            plates["likeness"] * np.array([key not in self._signs for key in keys_of(plates)], bool)
        )

    def compare(self, query: Record, chosen: int | None = None) -> TextScores:
        """`chosen` picks one of the query's lines as its plate, and silences the others."""
        plates, grams = query["plates"], query["grams"]
        likeness = self.likeness(plates) if chosen is None else np.eye(len(plates), dtype=np.float32)[chosen]
        trusts = likeness * confidences(plates)
        lines = np.flatnonzero(trusts).tolist()
        if not lines:
            return TextScores(None, 0, 0, np.zeros_like(self._weights), np.zeros_like(self._doubts))
        plate = lines[0]  # the reader puts the likeliest first
        cosines = {line: self._cosines(grams[grams["plate"] == line]) for line in lines}
        weighted = [cosines[line] * trusts[line] * (1 if line == plate else _BYSTANDER) for line in lines]
        scores = self.by_photo(np.max(weighted, axis=0) * self._weights)
        scores += _BENEFIT_OF_DOUBT * trusts[plate] * self._doubts
        return TextScores(plate, float(likeness[plate]), float(trusts[plate]), cosines[plate], scores)

    def cosines(self, reading: Reading) -> Floats:
        """(gallery plates,)"""
        return self._cosines(count_grams(reading))

    def _cosines(self, grams: Array) -> Floats:
        return self._grams.cosines(grams["key"], grams["count"])

    def by_photo(self, values: Array) -> Array:
        """The greatest of each photo's lines' values, and at least 0."""
        greatest = np.zeros(len(self._starts), values.dtype)
        np.maximum.at(greatest, self.owners, values)
        return greatest

    def counterparts(self, cosines: Floats, photos: Integers) -> Integers:
        """The row of each photo's line that best answers a plate, or -1 if the photo has none."""
        counts = self._counts[photos]
        if not counts.any():
            return np.full(len(photos), -1)
        rows = self._starts[photos, None] + np.minimum(np.arange(counts.max()), counts[:, None] - 1)
        best = ((cosines[rows] + _UNRELATED) * self._weights[rows]).argmax(axis=1)
        return np.where(counts > 0, rows[np.arange(len(photos)), best], -1)


def confidences(plates: Array) -> Floats:
    """`Reading.confidence` for rows of PLATE."""
    characters = plates["characters"]
    return np.asarray(
        characters["probabilities"][..., 0].sum(axis=-1, dtype=np.float32)
        / np.maximum(lengths_of(characters), 1),
        np.float32,
    )
