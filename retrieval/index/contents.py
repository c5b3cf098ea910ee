"""Read an index's files. None is mapped into memory: overwriting a mapped file would end the process."""

import os
import threading
import weakref
import zlib
from collections.abc import Iterable
from pathlib import Path

from retrieval.errors import StorageError
from retrieval.index.manifest import StoredFile, damaged

_SMALL_BYTES = 32_000_000  # checking a larger file at each opening would take too long
_CHUNK_BYTES = 1_000_000
_LONGEST_READ = 1 << 30  # no system promises to read more in one call

Spans = Iterable[tuple[int, int]]
"""The start and the end of each of several runs of bytes."""


class LargeFile:
    """An open file that is read piece by piece. It outlives its deletion by an update."""

    def __init__(self, index: Path, path: Path) -> None:
        self._index, self._file, self._lock = index, path.open("rb", buffering=0), threading.Lock()
        self._opened = self._state()
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return self._opened[0]

    def __getitem__(self, span: slice) -> bytes:
        start, end, _ = span.indices(len(self))
        return self.read((at, min(at + _LONGEST_READ, end)) for at in range(start, end, _LONGEST_READ))

    def read(self, spans: Spans) -> bytes:
        parts = []
        with self._lock:
            for start, end in spans:
                self._file.seek(start)
                parts.append(self._file.read(end - start))
        if self._state() != self._opened:
            raise StorageError(f"{self._index}: the index was overwritten while it was open; open it again")
        return b"".join(parts)

    def _state(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns


Contents = memoryview | LargeFile
"""A file's bytes, in memory or on disk."""


def open_contents(index: Path, stored: StoredFile, thorough: bool) -> Contents:
    """A small file is checked and kept in memory. A large one's checksum is tested only if `thorough`."""
    path = index / stored.path
    if path.stat().st_size != stored.length:
        raise damaged(index, f"{path.name} has the wrong length")
    is_small = stored.length <= _SMALL_BYTES
    contents: Contents = memoryview(path.read_bytes()) if is_small else LargeFile(index, path)
    if (is_small or thorough) and checksum(contents) != stored.crc32:
        raise damaged(index, f"{path.name} fails its checksum")
    return contents


def checksum(contents: Contents) -> int:
    crc32 = 0
    for start in range(0, len(contents), _CHUNK_BYTES):
        crc32 = zlib.crc32(contents[start : start + _CHUNK_BYTES], crc32)
    return crc32
