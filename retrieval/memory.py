"""Bound the process's memory, however many threads are at work."""

import ctypes
import mmap
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_LARGE_BYTES = 30_000_000  # a smaller job takes too little time to be worth a trim
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from its malloc.h


class Budget:
    """A number of bytes that jobs borrow while they run. They are served in the order of their arrival."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._used = 0
        self._queue = threading.Lock()
        self._returned = threading.Condition()

    @contextmanager
    def reserved(self, size: int) -> Iterator[None]:
        """Wait until `size` bytes are free. A job larger than the capacity runs alone. Never nest this."""
        with self._queue, self._returned:
            self._returned.wait_for(lambda: not self._used or self._used + size <= self.capacity)
            self._used += size
        try:
            if _GLIBC and size > _LARGE_BYTES and _resident_bytes() + size > 2 * self.capacity:
                _GLIBC.malloc_trim(0)  # return the gaps that earlier jobs left; filling them again is slow
            yield
        finally:
            with self._returned:
                self._used -= size
                self._returned.notify()


BUDGET = Budget(320_000_000)
"""Shared by every decoder and network. With the workers' own photos, indexing stays under 1 GB."""

reserved = BUDGET.reserved

reused_bytes = 24_000_000
"""glibc keeps freed blocks up to this size. Less saves memory, but costs time in page faults."""


def return_freed_memory() -> None:
    """Make glibc give large blocks back to the system as they are freed, from now on.

    By default it keeps them, in up to eight pools for each core, so that every thread's peak adds up.
    """
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, reused_bytes)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 3 * reused_bytes)


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE
