"""A run of photos with their rows in each table. An index is a few segments, and never changes one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.format import descr_to_dtype

from retrieval.arrays import Array, Integers, Mask
from retrieval.caching import Caching
from retrieval.features.vocabulary import Vocabularies
from retrieval.index.contents import Contents, open_contents
from retrieval.index.description import Description
from retrieval.index.manifest import StoredSegment
from retrieval.index.tables import FILE, Table

_BLOCK_PHOTOS = 2000  # even of the widest table, their rows take under 25 MB


@dataclass(frozen=True, eq=False)
class _Rows:
    """One table as it is stored: the first photo's rows, then the second's, and so on."""

    version: int
    dtype: np.dtype[Any]
    contents: Contents
    starts: Integers  # (photos + 1,)
    lists: Contents | None = None

    def read(self, start: int, stop: int, dtype: np.dtype[Any]) -> Array:
        """The rows of the photos from `start` up to `stop`, as `dtype`. A field that was not stored is 0."""
        size = self.dtype.itemsize
        span = slice(self.starts.item(start) * size, self.starts.item(stop) * size)
        if self.dtype == dtype:
            return np.frombuffer(self.contents[span], dtype)  # NumPy joins arrays of one type object sooner
        rows = np.frombuffer(self.contents[span], self.dtype)
        converted = np.zeros(len(rows), dtype)
        for field in set(dtype.names or ()) & set(self.dtype.names or ()):
            converted[field] = rows[field]
        return converted


class Segment(Caching):
    """Photos are numbered in the order of their digests, so that no file name can sway a tie."""

    def __init__(self, photos: int, tables: dict[str, _Rows], vocabularies: Vocabularies) -> None:
        super().__init__()
        self._photos, self._tables, self._vocabularies = photos, tables, vocabularies

    @classmethod
    def open(
        cls, index: Path, stored: StoredSegment, vocabularies: Vocabularies, thorough: bool
    ) -> "Segment":
        counts = np.frombuffer(open_contents(index, stored.counts, thorough)[:], "<u4")
        starts = np.cumulative_sum(
            counts.reshape(stored.photos, -1).T, axis=1, dtype=int, include_initial=True
        )
        tables = {}
        for name, table in stored.tables.items():
            dtype = descr_to_dtype(table.dtype)
            if starts[table.column, -1] * dtype.itemsize != table.rows.length:
                raise ValueError(f"{name} has other rows than its counts say")
            contents = open_contents(index, table.rows, thorough)
            lists = open_contents(index, table.lists, thorough) if table.lists else None
            tables[name] = _Rows(table.version, dtype, contents, starts[table.column], lists)
        return cls(stored.photos, tables, vocabularies)

    @classmethod
    def of(cls, photos: Sequence[Description], tables: Sequence[Table]) -> "Segment":
        """A segment in memory. The photos must be in the order of their digests."""

        def pack(table: Table) -> _Rows:
            rows = [photo.rows(table) for photo in photos]
            starts = np.cumulative_sum([len(some) for some in rows], include_initial=True)
            contents = memoryview(b"".join(some.tobytes() for some in rows))
            return _Rows(table.version, table.dtype, contents, starts)

        return cls(len(photos), {table.name: pack(table) for table in tables}, photos[0].vocabularies)

    def __len__(self) -> int:
        return self._photos

    def is_current(self, table: Table) -> bool:
        """Whether the table is stored as this release would describe it."""
        return table.name in self._tables and self._tables[table.name].version == table.version

    def photo(self, number: int) -> Description:
        description = Description(partial(self._stored_rows, number))
        description.vocabularies = self._vocabularies
        return description

    def rows(self, number: int, table: Table) -> Array:
        """One photo's rows in a table."""
        stored = self._stored_rows(number, table)
        return self.photo(number).rows(table) if stored is None else stored

    def table(self, table: Table, photos: range | None = None) -> tuple[Array, Integers]:
        """A table's rows for a run of photos or for all, and how many of them each photo has."""
        photos = photos or range(len(self))
        if stored := self._usable(table):
            counts = np.diff(stored.starts[photos.start : photos.stop + 1])
            return stored.read(photos.start, photos.stop, table.dtype), counts
        rows = [self.rows(number, table) for number in photos]
        return np.concatenate(rows), np.array([len(some) for some in rows])

    def row_counts(self, table: Table) -> Integers:
        """(photos,)"""
        stored = self._usable(table)
        return np.diff(stored.starts) if stored else self.table(table)[1]

    def stored_lists(self, table: Table) -> Contents | None:
        """The table's inverted lists, if the index holds them in the type that this release reads."""
        stored = self._usable(table)
        return stored.lists if stored and stored.dtype == table.dtype else None

    def find(self, digest: str) -> int | None:
        """The photo with these very bytes."""
        digests = self.cached(_digests)
        place = int(np.searchsorted(digests, digest.encode()))
        return place if place < len(self) and digests[place] == digest.encode() else None

    def starting_with(self, prefix: str) -> Mask:
        """(photos,) whose digests start so."""
        first, last = np.searchsorted(self.cached(_digests), [prefix.encode(), prefix.encode() + b"g"])
        found = np.zeros(len(self), bool)
        found[first:last] = True
        return found

    @property
    def digests(self) -> list[str]:
        return list(self.cached(_digests).astype(str).tolist())

    def _usable(self, table: Table) -> _Rows | None:
        stored = self._tables.get(table.name)
        return stored if stored and (stored.version == table.version or not table.is_derived) else None

    def _stored_rows(self, number: int, table: Table) -> Array | None:
        stored = self._usable(table)
        return stored.read(number, number + 1, table.dtype) if stored else None


def in_blocks(photos: range, size: int | None = None) -> list[range]:
    """A run of photos in parts of `size`, or else small enough for any table's rows to be held in memory."""
    size = size or _BLOCK_PHOTOS
    return [photos[start : start + size] for start in range(0, len(photos), size)]


def _digests(segment: Segment) -> Array:
    return np.ascontiguousarray(segment.table(FILE)[0]["digest"])
