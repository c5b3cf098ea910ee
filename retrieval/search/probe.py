"""One query held against one gallery. Each cue is computed once, when a ranking first needs it."""

from functools import cached_property, lru_cache

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.choices import Encoding, Region
from retrieval.features.texture import cosines
from retrieval.index.records import Record, plates_of
from retrieval.index.snapshot import Snapshot
from retrieval.reading.plates import Plate
from retrieval.search import characters
from retrieval.search.appearance import Appearance, standardise
from retrieval.search.geometry import Verified, verify
from retrieval.search.texts import Texts

CLOSE_CUES = ("hog", "lbp", "characters", "geometry")
"""The cues that the re-rank takes a close look for."""

_REMEMBERED_SCORES = 2_000_000  # how many of its neighbours' scores a gallery keeps, about 8 MB
_UNRELATED_PLATES = (0.75, 0.88)  # the usual HOG and LBP cosines of two different plates


class Lookup:
    """A gallery, ready to be searched. Threads can share one."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.texts = Texts(snapshot)
        self.appearance = Appearance(snapshot)
        self.lend = lru_cache(max(_REMEMBERED_SCORES // (2 * len(snapshot)), 10))(self._lend)

    def _lend(self, photo: int, encoding: Encoding, standardised: bool) -> Floats:
        """What a gallery photo finds as a query: (2, photos) text and appearance scores."""
        probe = Probe(self, self.snapshot.record(photo))
        return np.stack([probe.text.scores, probe.appearance(encoding, standardised)])


class Probe:
    def __init__(self, lookup: Lookup, record: Record, plate: int | None = None) -> None:
        self.lookup, self.record = lookup, record
        self.itself = lookup.snapshot.find(record["file"]["digest"][0].decode())
        self.text = lookup.texts.compare(record, plate)
        self._similarities: dict[Encoding, Floats] = {}
        self._close: dict[int, Floats] = {}

    @cached_property
    def plates(self) -> list[Plate]:
        return plates_of(self.record)

    @property
    def plate(self) -> Plate | None:
        """The line that is taken as the query's plate."""
        return None if self.text.plate is None else self.plates[self.text.plate]

    def appearance(self, encoding: Encoding, standardised: bool) -> Floats:
        if encoding not in self._similarities:
            self._similarities[encoding] = self.lookup.appearance.similarities(self.record, encoding)
        similarities = self._similarities[encoding]
        return standardise(similarities, self.itself) if standardised else similarities

    def close_look(self, photos: Integers) -> Floats:
        """(photos, regions, CLOSE_CUES), with the regions in the order of `Region`."""
        new = np.array([photo for photo in photos.tolist() if photo not in self._close], int)
        if len(new):
            self._close.update(zip(new.tolist(), self._look(new), strict=True))
        return np.reshape(
            [self._close[photo] for photo in photos.tolist()], (-1, len(Region), len(CLOSE_CUES))
        )

    def compare_with(self, rows: Integers) -> characters.Comparison:
        """Align the query's plate, which it must have, with rows of the gallery's plates."""
        assert self.plate is not None
        return characters.compare(self.plate.reading.characters, self.lookup.texts.plates["characters"][rows])

    def verify(self, photo: int) -> Verified:
        return verify(
            self.record["asmk"], self.lookup.snapshot.rows("asmk", photo), self.lookup.appearance.rarity
        )

    def _look(self, photos: Integers) -> Floats:
        tables, line = self.lookup.snapshot.tables, self.text.plate
        on_photos = _textures(self.record["texture"][0], tables["texture"][photos])
        on_plates, agreement = on_photos, np.zeros(len(photos))
        rows = self.lookup.texts.counterparts(self.text.cosines, photos)
        if line is not None and (has_line := rows >= 0).any():
            rows, plates = rows[has_line], np.full(on_photos.shape, _UNRELATED_PLATES)
            plates[has_line] = _textures(self.record["plate_textures"][line], tables["plate_textures"][rows])
            # The less the query's line can be trusted to be a plate, the more the whole photo stands in.
            on_plates = on_photos + self.text.trust * (plates - on_photos)
            comparison = self.compare_with(rows)
            agreement[has_line] = self.text.likeness * comparison.score * np.exp(-comparison.conflict)
        geometry = [self.verify(photo).score for photo in photos]
        textures = {Region.PLATE: on_plates, Region.PHOTO: on_photos}
        cues = [np.column_stack([textures[region], agreement, geometry]) for region in Region]
        return np.stack(cues, axis=1, dtype=np.float32)


def _textures(own: Array, others: Array) -> Floats:
    return np.stack([cosines(own[name], others[name]) for name in ("hog", "lbp")], axis=1)
