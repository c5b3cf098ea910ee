"""How much each gallery photo looks like a query, under each encoding."""

from functools import cached_property

import numpy as np

from retrieval.arrays import Floats, unit
from retrieval.choices import Encoding
from retrieval.index.encodings import selectivity
from retrieval.index.postings import Postings, TfIdf
from retrieval.index.records import Record
from retrieval.index.snapshot import Snapshot

_MOST_POSTINGS = 400_000  # past this, a query's commonest words, which say least, are left out
_VLAD_CHUNK = 2048


class Appearance:
    """Each encoding's look-up is set up at its first use."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def similarities(self, query: Record, encoding: Encoding) -> Floats:
        """(photos,) from 0 to about 1; VLAD's can be negative."""
        if encoding is Encoding.BOF:
            return self._bof.cosines(query["bof"]["word"], query["bof"]["count"])
        if encoding is Encoding.VLAD:
            vector, vectors = unit(query["vlad"]["vector"][0]), self._snapshot.tables["vlad"]["vector"]
            chunks = np.array_split(vectors, len(vectors) // _VLAD_CHUNK + 1)
            return np.concatenate([unit(chunk) @ vector for chunk in chunks])
        return self._asmk(query)

    @cached_property
    def rarity(self) -> Floats:
        """Each ASMK word's weight. A word in every photo, such as a time stamp's, counts for little."""
        photos = len(self._snapshot)
        return np.asarray(
            np.log1p(photos / np.maximum(self._postings.counts, 1)) / np.log1p(photos), np.float32
        )

    def _asmk(self, query: Record) -> Floats:
        words = query["asmk"]
        lengths = self._postings.counts[words["word"]]
        rarest = np.argsort(lengths, kind="stable")
        used = rarest[np.cumsum(lengths[rarest]) <= _MOST_POSTINGS]
        words, lengths = words[used], lengths[used]
        photos, rows = self._postings.find(words["word"])
        found = self._snapshot.tables["asmk"].take(rows)
        votes = selectivity(found["signature"], words["signature"].repeat(lengths, axis=0))
        votes *= self.rarity[words["word"]].repeat(lengths)
        totals = np.bincount(photos, votes, len(self._snapshot))
        return np.asarray(
            totals / np.sqrt(np.maximum(len(words) * self._snapshot.counts["asmk"], 1)), np.float32
        )

    @cached_property
    def _postings(self) -> Postings:
        return Postings(self._snapshot.tables["asmk"]["word"], self._snapshot.counts["asmk"])

    @cached_property
    def _bof(self) -> TfIdf:
        rows = self._snapshot.tables["bof"]
        return TfIdf(rows["word"], rows["count"], self._snapshot.owners("bof"), len(self._snapshot))


_HALFWAY = 6.0  # the standard score that maps to one half
_FEWEST = 8  # a smaller gallery is padded with unrelated photos, or its best would always stand out


def standardise(similarities: Floats, itself: int | None) -> Floats:
    """How far each photo stands out from the gallery, from -1 to 1. `itself` takes no part."""
    others = similarities if itself is None else np.delete(similarities, itself)
    others = np.pad(others, (0, max(_FEWEST - len(others), 0)))
    scores = (similarities - others.mean()) / max(float(others.std()), 1e-6)
    return np.asarray(scores / (np.abs(scores) + _HALFWAY))
