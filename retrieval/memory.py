"""Bound the process's memory, however many threads are at work."""

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h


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
            yield
        finally:
            with self._returned:
                self._used -= size
                self._returned.notify()


BUDGET = Budget(400_000_000)
"""Shared by every decoder and network. With the workers' own photos, indexing stays under 1 GB."""

reserved = BUDGET.reserved


def return_freed_memory() -> None:
    """Make glibc give large blocks back to the system as they are freed, from now on.

    By default it keeps them, in up to eight pools for each core, so that every thread's peak adds up.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 2)
        mallopt(_M_MMAP_THRESHOLD, 1 << 20)
