"""The cues' scores for a batch of searches, each computed once, when a ranking first needs it."""

from collections.abc import Sequence

import numpy as np

from retrieval.arrays import Floats, Integers, Mask
from retrieval.caching import Caching
from retrieval.cues.cue import Cue, Options, Search


class Scorer(Caching):
    """In its matrices a row is a search and a column is a photo. Threads that race fill in equal values."""

    def __init__(self, searches: Sequence[Search]) -> None:
        super().__init__()
        self.searches, self.index = searches, searches[0].index
        self.candidates = np.stack([search.candidates for search in searches])
        self._photos = np.arange(len(self.index))
        self.expected: Integers = np.zeros((len(searches), 0), int)
        """Photos that will be asked for later. They join a cue's next batch, as each batch takes time."""

    def scores(self, cue: Cue, options: Options, photos: Integers | None = None) -> Floats:
        """A cue's scores of (searches, count) photos, or of the whole gallery."""
        scores, known = self._entry(cue, options, None, self.candidates.shape)
        if photos is None:
            for row in np.flatnonzero(~known.all(axis=1)).tolist():
                scores[row] = cue.score(self.searches[row], self._photos, options)
                known[row] = True
            return scores
        rows, expected = np.arange(len(photos))[:, None], self.expected
        missing = ~known[rows, photos]
        for row in np.flatnonzero(missing.any(axis=1)).tolist():
            some = np.union1d(photos[row, missing[row]], expected[row, ~known[row, expected[row]]])
            scores[row, some] = cue.score(self.searches[row], some, options)
            known[row, some] = True
        return scores[rows, photos]

    def neighbour_scores(self, cue: Cue, options: Options, photo: int) -> Floats:
        """(photos,) a cue's scores of the whole gallery, with one of its own photos as the query."""
        scores, known = self._entry(cue, options, photo, self._photos.shape)
        if not known[-1]:
            scores[:] = cue.score(Search(self.index, self.index.photo(photo)), self._photos, options)
            known[-1] = True
        return scores

    def _entry(
        self, cue: Cue, options: Options, query: int | None, shape: tuple[int, ...]
    ) -> tuple[Floats, Mask]:
        key = (cue, query, *(getattr(options, name) for name in cue.options))
        if key not in self._cache:
            self._cache.setdefault(key, (np.zeros(shape, np.float32), np.zeros(shape, bool)))
        scores, known = self._cache[key]
        return scores, known
