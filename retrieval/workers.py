"""The threads that describe photos.

ONNX Runtime, OpenCV and NumPy release the interpreter lock, so threads use every core. Each library is
held to one thread of its own meanwhile: their private pools would only fight over the same cores.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from functools import cache
from typing import TypeVar

import cv2
from threadpoolctl import ThreadpoolController

from retrieval import memory

Item = TypeVar("Item")
Result = TypeVar("Result")

most_workers = 8
"""Each holds a photo and its copies, which `memory.BUDGET` does not count. The page lowers this."""

_side_jobs = ThreadPoolExecutor(max(min(os.cpu_count() or 1, most_workers) - 1, 1), "side-job")
"""Takes on parts of a single query's work, on the cores that the caller leaves free."""

_WORKER = "worker"
_libraries = cache(ThreadpoolController)


class _BlasLimit:
    """Holds BLAS to one thread from the first thread's entry to the last one's exit, in whatever order."""

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


_blas_limit = _BlasLimit()


def one_thread_each() -> AbstractContextManager[None]:
    """Hold OpenCV to one thread for good, and BLAS for as long as this context lasts.

    It also sets how the process keeps freed memory, which spares the networks most of their page faults.
    """
    memory.return_freed_memory()
    cv2.setNumThreads(1)
    return _blas_limit


def worker_count() -> int:
    """The cores that the process's affinity and its container's CPU quota allow, up to `most_workers`."""
    from joblib import cpu_count  # slow to import, and a single search does not need it

    return min(int(cpu_count()), most_workers)


def in_parallel(job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on every worker, and only a few items ahead of the consumer to keep memory flat."""
    waiting: deque[Future[Result]] = deque()
    workers = worker_count()
    with one_thread_each(), ThreadPoolExecutor(workers, _WORKER) as pool:
        for item in items:
            waiting.append(pool.submit(job, item))
            if len(waiting) > 3 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def share_out(job: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Like `map`, with help from whichever side threads are free; it never waits for a busy one to start.

    They take the items from the first on, and this thread from the last.
    """
    is_worker = threading.current_thread().name.startswith(_WORKER)  # then every core is in use already
    if is_worker or len(items) < 2:
        return list(map(job, items))
    offers = [(item, _side_jobs.submit(job, item)) for item in items]
    mine = {future: job(item) for item, future in reversed(offers) if future.cancel()}
    return [mine[future] if future in mine else future.result() for _, future in offers]
