"""Kill builds and updates at random moments, and see what is left."""

import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.reliability.trial import Photos, Row
from retrieval import build
from retrieval.errors import StorageError
from retrieval.index import manifest
from retrieval.index.store import Index

KILLED_JOBS = ((0, 20), (20, 24), (20, 36))  # photos before and after: a build, an update, a renewal


def contents(index: Path) -> list[str] | None:
    """The files of an index whose every byte is sound. It is empty without an index, and None for damage."""
    try:
        return Index.open(index, thorough=True).paths if (index / manifest.NAME).exists() else []
    except StorageError:
        return None


class Job:
    """One build or update, which can be run again and again from the same start."""

    def __init__(self, photos: Photos, before: int, after: int, work: Path) -> None:
        self.start, self.index = work / "start", work / "index"
        self.start.mkdir(parents=True)
        if before:
            build(photos.copy(0, before, work / "photos"), self.start)
        self.folder = photos.copy(before, after, work / "photos")
        with self._launch() as process:
            launched = time.perf_counter()
            self._await_writing(process)
            writing = time.perf_counter()
            while process.poll() is None and self._generations() != {manifest_folder(self.index)}:
                time.sleep(0.001)
            self.writing_seconds = time.perf_counter() - writing
        self.seconds = time.perf_counter() - launched
        self.outcomes = {"old": contents(self.start), "new": contents(self.index)}

    def kill(self, share: float, while_writing: bool) -> str | None:
        """Kill a run at a share of its time or of its writing. Returns what is left, or None if it ended."""
        with self._launch() as process:
            if while_writing:
                self._await_writing(process)
            time.sleep(share * (self.writing_seconds if while_writing else self.seconds))
            process.kill()
        if process.returncode == 0:
            return None
        left = contents(self.index)
        build(self.folder, self.index)
        if contents(self.index) != self.outcomes["new"] or len(self._generations()) != 1:
            return "broken"
        return next((name for name, paths in self.outcomes.items() if paths == left), "broken")

    def _launch(self) -> subprocess.Popen[bytes]:
        shutil.rmtree(self.index, ignore_errors=True)
        shutil.copytree(self.start, self.index)
        command = [sys.executable, "-m", "retrieval", "index", str(self.folder), "--index", str(self.index)]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL)

    def _await_writing(self, process: subprocess.Popen[bytes]) -> None:
        earlier = self._generations()
        while process.poll() is None and self._generations() == earlier:
            time.sleep(0.001)

    def _generations(self) -> set[Path]:
        return set(self.index.glob("generation-*"))


def manifest_folder(index: Path) -> Path | None:
    """The generation that the manifest names."""
    exists = (index / manifest.NAME).exists()
    return (index / manifest.read_manifest(index).catalogue.path).parent if exists else None


def kills(photos: Photos, count: int, seed: int, work: Path) -> Iterator[Row]:
    """Writing is a small part of a run, so every other kill is aimed at it."""
    jobs = [Job(photos, before, after, work / f"{before}-{after}") for before, after in KILLED_JOBS]
    rng, left = random.Random(seed), Counter[str]()
    while (done := left.total()) < count:
        if outcome := jobs[done % len(jobs)].kill(rng.random(), while_writing=done % 2 == 1):
            left[outcome] += 1
    measured = f"{left['broken']} broken ({left['old']} as before, {left['new']} new)"
    yield Row(f"{count} kills", measured, "0 broken", not left["broken"])
