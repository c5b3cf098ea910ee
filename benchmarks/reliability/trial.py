"""What the trials share: the photos that they index, a capped process, and a row of the table."""

import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

FIRST_PHOTOS = 20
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


def run_capped(*words: str | Path) -> tuple[float, subprocess.CompletedProcess[str]]:
    """Time a command, start-up included, with 2 GB of address space."""
    started = time.perf_counter()
    process = subprocess.run([sys.executable, "-c", CAPPED, *words], capture_output=True, text=True)
    return time.perf_counter() - started, process
