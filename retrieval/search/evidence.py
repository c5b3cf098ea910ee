"""The cues of several queries as matrices, so that one pass ranks them all."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from retrieval.arrays import Floats, Integers
from retrieval.choices import Encoding, Region
from retrieval.search.probe import CLOSE_CUES, Probe
from retrieval.settings import Settings


class Evidence:
    """A row is a query and a column is a photo. Threads can share one: they fill in equal values."""

    def __init__(self, probes: Sequence[Probe], photos: Integers | None = None) -> None:
        """`photos` limits the columns to a sorted part of the gallery."""
        self.probes, self._lookup = probes, probes[0].lookup
        self.photos = np.arange(len(self._lookup.snapshot)) if photos is None else photos
        self._part = slice(None) if photos is None else photos
        self.text = np.stack([probe.text.scores[self._part] for probe in probes])
        self.is_query = np.stack(
            [self.photos == (-1 if probe.itself is None else probe.itself) for probe in probes]
        )
        self._appearance: dict[tuple[Encoding, bool], Floats] = {}
        self._lent: dict[tuple[int, Encoding, bool], Floats] = {}
        self._close = np.zeros((*self.text.shape, len(Region), len(CLOSE_CUES)), np.float32)
        self._looked = np.zeros(self.text.shape, bool)

    def appearance(self, settings: Settings) -> Floats:
        key = (settings.encoding, settings.standardise)
        if key not in self._appearance:
            self._appearance[key] = np.stack([probe.appearance(*key)[self._part] for probe in self.probes])
        return self._appearance[key]

    def close_look(self, shortlists: Integers, region: Region) -> Floats:
        """(queries, shortlist, CLOSE_CUES)"""
        rows = np.arange(len(shortlists))[:, None]
        unseen = ~self._looked[rows, shortlists]
        for row in np.flatnonzero(unseen.any(axis=1)).tolist():
            columns = shortlists[row, unseen[row]]
            self._close[row, columns] = self.probes[row].close_look(self.photos[columns])
            self._looked[row, columns] = True
        return np.asarray(self._close[rows, shortlists, list(Region).index(region)])

    def lent(self, neighbours: Integers, weights: Floats, settings: Settings) -> Floats:
        """What each query's neighbours find, weighted and summed: (text and appearance, queries, photos)."""
        rows, places = np.nonzero(weights)
        columns, which = np.unique(neighbours[rows, places], return_inverse=True)
        mix = csr_array((weights[rows, places], (rows, which)), shape=(len(weights), len(columns)))
        found = np.array([self._lend(int(self.photos[column]), settings) for column in columns], np.float32)
        sums = mix @ found.reshape(len(columns), 2 * len(self.photos))
        return np.asarray(sums.reshape(len(weights), 2, -1).swapaxes(0, 1))

    def _lend(self, photo: int, settings: Settings) -> Floats:
        key = (photo, settings.encoding, settings.standardise)
        if isinstance(self._part, slice):
            return self._lookup.lend(*key)
        if key not in self._lent:  # a part is far smaller than what the gallery would have to remember
            self._lent[key] = self._lookup.lend(*key)[:, self._part]
        return self._lent[key]
