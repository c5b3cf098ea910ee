"""Server-wide locks, so that only one visitor at a time runs each kind of heavy job."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from retrieval.progress import Progress

describing = threading.Lock()
"""Held while one photo is decoded and described, which uses every core anyway."""

_long_jobs = threading.Lock()
_PATIENCE = 0.5  # seconds between reports, at each of which a job can be cancelled


@contextmanager
def long_job(progress: Progress) -> Iterator[None]:
    """Wait until no other gallery is being built, and no other queries are being scored."""
    while not _long_jobs.acquire(timeout=_PATIENCE):
        progress("Waiting for another job", 0, 1)
    try:
        yield
    finally:
        _long_jobs.release()
