"""Inverted lists, so that a query touches only the rows that share a key with it.

As a file, they are the length of each key's list, and then the lists in the order of their keys.
"""

import io
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np

from retrieval.arrays import Array, Integers, owners
from retrieval.errors import StorageError
from retrieval.index.contents import Contents, LargeFile
from retrieval.index.segment import Segment, in_blocks
from retrieval.index.tables import Table

KEYS = 1 << 16

_BLOCK_ROWS = 1_000_000  # sorted at once; each block costs a write for each of its keys
_LENGTH = np.dtype("<u4")
_HEADER_BYTES = KEYS * _LENGTH.itemsize
# A large file's checksum is not tested at each opening, so damage may first show in a search.
_DAMAGED = "the index's inverted lists are damaged; run `plate-search index` on the photo folder again"


class Postings:
    """A table's values by their keys, each with its photo. Use `segment.cached(Postings, table)`."""

    def __init__(self, segment: Segment, table: Table) -> None:
        """Lists that the segment does not store are set up in memory."""
        self._photos, self._entry = len(segment), _entry(table)
        self._contents = segment.stored_lists(table) or _in_memory(segment, table)
        self.lengths: Integers = np.frombuffer(self._contents[:_HEADER_BYTES], _LENGTH).astype(int)
        self._starts = np.cumsum(self.lengths) - self.lengths
        if _HEADER_BYTES + self.lengths.sum() * self._entry.itemsize != len(self._contents):
            raise StorageError(_DAMAGED)

    def find(self, keys: Array) -> tuple[Integers, Array]:
        """The photos and the values of the first key, then those of the second, and so on."""
        entries = self._entries(self._starts[keys], self.lengths[keys])
        photos = entries["photo"].astype(np.intp)
        if photos.max(initial=0) >= self._photos:
            raise StorageError(_DAMAGED)
        # Values are copied out as plain bytes, which is several times quicker than number by number.
        value = self._entry["value"]
        packed = entries.getfield(np.dtype((np.void, value.itemsize))).copy()
        return photos, np.frombuffer(packed, value)

    def _entries(self, starts: Integers, lengths: Integers) -> Array:
        if isinstance(self._contents, LargeFile):
            spans = np.stack([starts, starts + lengths], axis=1)[lengths > 0]
            data = self._contents.read((_HEADER_BYTES + spans * self._entry.itemsize).tolist())
            return np.frombuffer(data, self._entry)
        return np.frombuffer(self._contents, self._entry, offset=_HEADER_BYTES).take(runs(starts, lengths))


def write_lists(segment: Segment, table: Table, file: BinaryIO) -> None:
    """Sort a table by its keys, a block of photos at a time, so that memory does not grow with it."""
    assert table.inverted
    (key, value), entry = table.inverted, _entry(table)
    blocks = in_blocks(range(len(segment)), 1 + int(_BLOCK_ROWS / (1 + segment.row_counts(table).mean())))
    lengths = np.zeros(KEYS, int)
    for block in blocks:
        lengths += np.bincount(segment.table(table, block)[0][key], minlength=KEYS)
    file.write(lengths.astype(_LENGTH).tobytes())
    places = np.cumsum(lengths) - lengths  # where each key's next entry goes
    for block in blocks:
        rows, counts = segment.table(table, block)
        entries = np.empty(len(rows), entry)
        entries["value"], entries["photo"] = rows[value], block.start + owners(counts)
        added = np.bincount(rows[key], minlength=KEYS)
        _write_at(file, runs(places, added), entries.take(np.argsort(rows[key], kind="stable")))
        places += added


def runs(starts: Integers, lengths: Integers) -> Integers:
    """The numbers that count up from each start for its length, one run after another."""
    numbers: Integers = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return numbers + np.arange(len(numbers))


def _entry(table: Table) -> np.dtype[Any]:
    assert table.inverted
    return np.dtype([("value", table.dtype[table.inverted[1]]), ("photo", "<u4")])


def _in_memory(segment: Segment, table: Table) -> Contents:
    file = io.BytesIO()
    write_lists(segment, table, file)
    return memoryview(file.getvalue())


def _write_at(file: BinaryIO, places: Integers, entries: Array) -> None:
    """Write entries at rising places, with one call for each unbroken run of them."""
    firsts, size = np.flatnonzero(np.diff(places, prepend=-2) > 1), entries.itemsize
    data, spans = entries.view(np.uint8).data, pairwise([*(firsts * size).tolist(), entries.nbytes])
    for place, (start, end) in zip(places[firsts].tolist(), spans, strict=True):
        file.seek(_HEADER_BYTES + place * size)
        file.write(data[start:end])
