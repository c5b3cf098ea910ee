"""The threads that describe photos.

ONNX Runtime, OpenCV and NumPy release the interpreter lock, so threads use every core. Each library is
held to one thread of its own meanwhile: their private pools would only fight over the same cores.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

import cv2
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

side_jobs = ThreadPoolExecutor(max(CORES - 1, 1), "side-job")
"""Takes on parts of a single query's work, on the cores that the caller leaves free."""

_WORKER = "worker"
_libraries = cache(ThreadpoolController)


def one_thread_each() -> AbstractContextManager[object]:
    cv2.setNumThreads(1)
    limit: AbstractContextManager[object] = _libraries().limit(limits=1, user_api="blas")
    return limit


def in_parallel(job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, on every core, and only a few items ahead of the consumer to keep memory flat."""
    waiting: deque[Future[Result]] = deque()
    with one_thread_each(), ThreadPoolExecutor(CORES, _WORKER) as pool:
        for item in items:
            waiting.append(pool.submit(job, item))
            if len(waiting) > 3 * CORES:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def share_out(job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Like `map`, with help from whichever side threads are free; it never waits for a busy one to start."""
    if threading.current_thread().name.startswith(_WORKER):  # `in_parallel` is using every core already
        return list(map(job, items))
    offers = [(item, side_jobs.submit(job, item)) for item in items]
    mine = {future: job(item) for item, future in reversed(offers) if future.cancel()}
    return [mine[future] if future in mine else future.result() for _, future in offers]
