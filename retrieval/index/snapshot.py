"""Read one generation of an index. Its files never change, so a writer cannot disturb a reader."""

import io
import json
import mmap
import threading
import zlib
from functools import cached_property
from pathlib import Path

import numpy as np

from retrieval.arrays import Array, Integers
from retrieval.errors import StorageError
from retrieval.index.manifest import (
    DESCRIPTORS,
    Manifest,
    damaged,
    generation_folder,
    outdated,
    read_manifest,
)
from retrieval.index.records import TABLES, Record
from retrieval.index.vocabulary import Vocabularies, Vocabulary

CATALOGUE = "catalogue.json"
COUNTS = "counts.bin"
VOCABULARIES = "vocabularies.npz"

_QUICK_CHECK_BYTES = 32_000_000  # of a larger file, opening checks the length alone

# NumPy reads an array's header with `ast`, which in Python 3.11 can fail when two threads use it at once.
_parsing = threading.Lock()


class Snapshot:
    """Photos are numbered in the order of their digests, so no file name can sway a tie."""

    def __init__(self, index: Path, manifest: Manifest, thorough: bool) -> None:
        self.index, self.manifest = index, manifest
        self._thorough = thorough
        self._catalogue = self._map(CATALOGUE)
        self.paths: list[list[str]] = json.loads(self._catalogue[:])["paths"]  # a file, then its byte copies
        self.tables = {name: np.frombuffer(self._map(f"{name}.bin"), dtype) for name, dtype in TABLES.items()}
        counts = np.frombuffer(self._map(COUNTS), "<u4").reshape(len(self.paths), len(TABLES))
        self.counts = dict(zip(TABLES, counts.T.astype(np.int64), strict=True))
        if any(self.counts[name].sum() != len(rows) for name, rows in self.tables.items()):
            raise ValueError("a table has other rows than its counts say")
        self.starts = {name: np.cumsum(rows) - rows for name, rows in self.counts.items()}
        with _parsing, np.load(io.BytesIO(self._map(VOCABULARIES))) as trees:
            self.vocabularies = Vocabularies(*(Vocabulary(trees[name]) for name in Vocabularies._fields))

    @classmethod
    def open(cls, index: Path, thorough: bool = False) -> "Snapshot":
        """`thorough` checks every byte, however large the index."""
        while True:
            manifest = read_manifest(index)
            try:
                return cls(index, manifest, thorough)
            except FileNotFoundError as error:
                if read_manifest(index) == manifest:  # or else a writer has just replaced that generation
                    raise _unusable(index, manifest, f"{Path(error.filename).name} is missing") from None
            except (KeyError, ValueError):
                raise _unusable(index, manifest, "its tables have another layout") from None
            except OSError as error:
                raise StorageError(f"{index}: {error.strerror}") from None

    def __len__(self) -> int:
        return len(self.paths)

    def rows(self, table: str, photo: int) -> Array:
        start = self.starts[table][photo]
        return self.tables[table][start : start + self.counts[table][photo]]

    def record(self, photo: int) -> Record:
        return {table: self.rows(table, photo) for table in TABLES}

    def owners(self, table: str) -> Integers:
        """The photo of each row."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.counts[table])

    def find(self, digest: str) -> int | None:
        """The photo with these very bytes."""
        place = int(np.searchsorted(self._digests, digest.encode()))
        return place if place < len(self) and self._digests[place] == digest.encode() else None

    def digest(self, photo: int) -> str:
        return bytes(self._digests[photo]).decode()

    @cached_property
    def stamps(self) -> list[list[int]]:
        """Only an update needs these."""
        return list(json.loads(self._catalogue[:])["stamps"])

    @cached_property
    def _digests(self) -> Array:
        return np.ascontiguousarray(self.tables["file"]["digest"])

    def _map(self, name: str) -> bytes | mmap.mmap:
        with (generation_folder(self.index, self.manifest.generation) / name).open("rb") as file:
            length, expected = file.seek(0, 2), self.manifest.files.get(name)
            if expected is None or length != expected.length:
                raise damaged(self.index, f"{name} has the wrong length")
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if length else b""
        if (self._thorough or length <= _QUICK_CHECK_BYTES) and zlib.crc32(data) != expected.crc32:
            raise damaged(self.index, f"{name} fails its checksum")
        return data


def _unusable(index: Path, manifest: Manifest, cause: str) -> StorageError:
    """Other descriptors come with other tables, which is no damage."""
    return damaged(index, cause) if manifest.descriptors == DESCRIPTORS else outdated(index)
