"""Measure whether an index survives kills and growth, and how soon bad input is refused.

    python -m benchmarks.reliability [FOLDER] [--kills 50] [--photos N]

FOLDER holds labelled photos, the demo's by default, and is only read. The exit status is 1 if a target is
missed. The memory cap needs Linux.
"""

import argparse
import random
import shutil
import struct
import subprocess
import sys
import time
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from PIL import Image

from retrieval import Gallery, build
from retrieval.archives import MAX_ENTRIES, Limits
from retrieval.cli.output import print_table
from retrieval.errors import StorageError
from retrieval.folders import find_photos
from retrieval.headers import MAX_PIXELS
from retrieval.index import manifest
from retrieval.index.store import Index
from retrieval.locations import DEMO_GALLERY
from retrieval.photos import MAX_BYTES

FIRST_PHOTOS = 20
GROWTH = 1.2  # each step is too small to renew the vocabulary by itself
KILLED_JOBS = ((0, 20), (20, 24), (20, 36))  # photos before and after: a build, an update, a renewal
CAPPED = (
    "import resource; resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2); import retrieval.__main__"
)


class Row(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


@dataclass(frozen=True)
class Photos:
    folder: Path
    paths: list[str]  # shuffled

    def copy(self, start: int, end: int, target: Path) -> Path:
        for path in self.paths[start:end]:
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.folder / path, target / path)
        return target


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


def kills(photos: Photos, count: int, work: Path) -> Iterator[Row]:
    """Writing is a small part of a run, so every other kill is aimed at it."""
    jobs = [Job(photos, before, after, work / f"{before}-{after}") for before, after in KILLED_JOBS]
    rng, left = random.Random(0), Counter[str]()
    while (done := left.total()) < count:
        if outcome := jobs[done % len(jobs)].kill(rng.random(), while_writing=done % 2 == 1):
            left[outcome] += 1
    measured = f"{left['broken']} broken ({left['old']} as before, {left['new']} new)"
    yield Row(f"{count} kills", measured, "0 broken", not left["broken"])


def growth(photos: Photos, work: Path) -> Iterator[Row]:
    folder, grown, at_once = work / "photos", work / "grown", work / "at-once"
    size = steps = 0
    while size < len(photos.paths):
        before, size = size, max(int(size * GROWTH), FIRST_PHOTOS)
        build(photos.copy(before, size, folder), grown)
        steps += 1
    build(folder, at_once)
    first, second = (Gallery.open(index).evaluate().mean_average_precision for index in (grown, at_once))
    newer = manifest.read_manifest(grown).added_since
    what = f"mAP of {len(photos.paths)} photos in {steps} steps, {newer} newer than the vocabulary"
    yield Row(what, f"{first:.4f}; at once {second:.4f}", "within 0.005", abs(first - second) <= 0.005)
    seconds, process = run_capped("index", folder, "--index", grown)
    yield Row(
        "Update with no change", f"{seconds:.2f} s", "under 3 s", seconds < 3 and not process.returncode
    )


def run_capped(*words: str | Path) -> tuple[float, subprocess.CompletedProcess[str]]:
    """Time a command, start-up included, with 2 GB of address space."""
    started = time.perf_counter()
    process = subprocess.run([sys.executable, "-c", CAPPED, *words], capture_output=True, text=True)
    return time.perf_counter() - started, process


def bad_photos(work: Path) -> Iterator[tuple[str, Path, str]]:
    """Each case's name, its file, and words that its refusal must hold."""
    path = work / "photo.jpg"
    for name, data, cause in (("Empty file", b"", "empty"), ("Not an image", b"<html>", "not an image")):
        path.write_bytes(data)
        yield name, path, cause
    Image.effect_noise((8000, 6000), 8).convert("RGB").save(path)
    path.write_bytes(path.read_bytes()[:-1000])
    yield "Cut-off 48-megapixel JPEG", path, "cut off"
    Image.new("RGB", (1, 1)).save(path, "PNG")
    png = bytearray(path.read_bytes())
    png[16:24] = struct.pack(">II", 10_000, MAX_PIXELS // 10_000 + 1)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    path.write_bytes(png)
    yield "Too many pixels", path, "megapixels"
    with path.open("wb") as file:
        file.truncate(20 * MAX_BYTES)
    yield "Too many bytes", path, "larger than"


def bad_zips(work: Path) -> Iterator[tuple[str, Path, str]]:
    path, limits = work / "photos.zip", Limits()
    for name, names, size, cause in (
        ("Zip of too many photos", [f"{n}.jpg" for n in range(limits.files + 1)], 0, "photos, more"),
        ("Zip of too many entries", [f"{n}.txt" for n in range(MAX_ENTRIES + 1)], 0, "files and folders"),
        ("Zip that unpacks too large", ["a.jpg"], limits.unpacked_bytes + 1, "unpacks to more"),
        ("Zip that leads outside", ["../a.jpg"], 0, "leads outside"),
    ):
        with zipfile.ZipFile(path, "w") as archive:
            for entry in names:
                archive.writestr(entry, b"")
            archive.infolist()[0].file_size = size
        yield name, path, cause
    path.write_bytes(path.read_bytes()[:-30])
    yield "Cut-off zip", path, "cut off"


def refusals(photos: Photos, work: Path) -> Iterator[Row]:
    folder, index = photos.copy(0, FIRST_PHOTOS, work / "photos"), work / "index"
    build(folder, index)
    for name, path, cause in bad_photos(work):
        yield refusal(name, cause, "search", path, "--index", index)
    for name, path, cause in bad_zips(work):
        yield refusal(name, cause, "index", path, "--index", index)
    yield refusal("Mistyped folder", "no such folder", "index", work / "typo", "--index", index)
    yield refusal("Not an index", "not an index", "index", folder, "--index", folder)
    next(index.glob("generation-*/thumbnail.table")).write_bytes(b"")
    yield refusal("Damaged index", "damaged", "search", "--text", "A1", "--index", index)


def refusal(name: str, cause: str, *words: str | Path) -> Row:
    seconds, process = run_capped(*words)
    lines = process.stderr.splitlines()
    clear = process.returncode == 1 and len(lines) == 1 and cause in lines[0]
    measured = f"{seconds:.2f} s" if clear else f"no clear refusal: {lines[-1:]}"
    return Row(name, measured, "refused within 2 s", clear and seconds < 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=DEMO_GALLERY)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--photos", type=int, help="use only this many of the folder's photos")
    options = parser.parse_args()
    paths = find_photos(options.folder)
    random.Random(0).shuffle(paths)
    photos = Photos(options.folder, paths[: options.photos])
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        rows = [
            *kills(photos, options.kills, work / "kills"),
            *growth(photos, work / "growth"),
            *refusals(photos, work / "refusals"),
        ]
    table = [(row.what, row.measured, row.target, "yes" if row.met else "NO") for row in rows]
    print_table(str(options.folder), ("What", "Measured", "Target", "Met"), table)
    sys.exit(not all(row.met for row in rows))


if __name__ == "__main__":
    main()
