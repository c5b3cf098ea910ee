"""Read an index's files. None is mapped into memory: overwriting a mapped file would end the process."""

import os
import threading
import weakref
import zlib
from pathlib import Path
from typing import BinaryIO, Protocol

from retrieval.errors import StorageError
from retrieval.index.manifest import StoredFile, damaged

_SMALL_BYTES = 32_000_000  # checking a larger file at each opening would take too long
_CHUNK_BYTES = 4_000_000


class Contents(Protocol):
    """A file's bytes, whether in memory or on disk."""

    def __getitem__(self, span: slice, /) -> bytes | memoryview: ...


def open_contents(index: Path, stored: StoredFile, thorough: bool) -> Contents:
    """A small file is checked and kept in memory. A large one's checksum is tested only if `thorough`."""
    path = index / stored.path
    if path.stat().st_size != stored.length:
        raise damaged(index, f"{path.name} has the wrong length")
    is_small = stored.length <= _SMALL_BYTES
    contents: Contents = memoryview(path.read_bytes()) if is_small else _LargeFile(index, path.open("rb"))
    if is_small or thorough:
        checksum = 0
        for start in range(0, stored.length, _CHUNK_BYTES):
            checksum = zlib.crc32(contents[start : start + _CHUNK_BYTES], checksum)
        if checksum != stored.crc32:
            raise damaged(index, f"{path.name} fails its checksum")
    return contents


class _LargeFile:
    """An open file that is read piece by piece. It outlives its deletion by an update."""

    def __init__(self, index: Path, file: BinaryIO) -> None:
        self._index, self._file, self._lock = index, file, threading.Lock()
        self._opened = self._state()
        weakref.finalize(self, file.close)

    def __getitem__(self, span: slice) -> bytes:
        start, end, _ = span.indices(self._opened[0])
        with self._lock:
            self._file.seek(start)
            data = self._file.read(end - start)
        if self._state() != self._opened:
            raise StorageError(f"{self._index}: the index was overwritten while it was open; open it again")
        return data

    def _state(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns
