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


@dataclass(frozen=True, eq=False)
class _Rows:
    """One table as it is stored: the first photo's rows, then the second's, and so on."""

    version: int
    dtype: np.dtype[Any]
    contents: Contents
    starts: Integers  # (photos + 1,)

    def read(self, first: int, last: int, dtype: np.dtype[Any]) -> Array:
        """The rows of photos `first` to `last`, as `dtype`. A field that was not stored is zero."""
        size = self.dtype.itemsize
        span = slice(int(self.starts[first]) * size, int(self.starts[last + 1]) * size)
        rows = np.frombuffer(self.contents[span], self.dtype)
        if self.dtype == dtype:
            return rows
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
            tables[name] = _Rows(table.version, dtype, contents, starts[table.column])
        return cls(stored.photos, tables, vocabularies)

    @classmethod
    def of(cls, photos: Sequence[Description], tables: Sequence[Table]) -> "Segment":
        """A segment in memory. The photos must be in the order of their digests."""

        def pack(table: Table) -> _Rows:
            rows = [photo.rows(table) for photo in photos]
            starts = np.cumulative_sum([len(some) for some in rows], include_initial=True)
            return _Rows(table.version, table.dtype, b"".join(some.tobytes() for some in rows), starts)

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

    def table(self, table: Table) -> tuple[Array, Integers]:
        """All the rows of a table, and how many of them each photo has."""
        if stored := self._usable(table):
            return stored.read(0, len(self) - 1, table.dtype), np.diff(stored.starts)
        rows = [self.photo(number).rows(table) for number in range(len(self))]
        return np.concatenate(rows), np.array([len(some) for some in rows])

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
        return self._tables.get(table.name) if self.is_current(table) or not table.is_derived else None

    def _stored_rows(self, number: int, table: Table) -> Array | None:
        stored = self._usable(table)
        return stored.read(number, number, table.dtype) if stored else None


def _digests(segment: Segment) -> Array:
    return np.ascontiguousarray(segment.table(FILE)[0]["digest"])
