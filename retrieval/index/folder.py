"""Look after an index's folder: one writer at a time, and no file removed that is not the index's own."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from retrieval.errors import StorageError
from retrieval.index import corrections, format1
from retrieval.index.manifest import NAME, Manifest

_LOCK = "plate-search.lock"
_GENERATION = re.compile(r"generation-([1-9][0-9]*)")
_LITTER = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")  # what file managers leave in any folder


@contextmanager
def exclusive(index: Path) -> Iterator[None]:
    """Become the folder's only writer. It must be new, empty, an index, or the start of one."""
    try:
        if index.exists() and not _is_ours(index):
            raise StorageError(
                f"{index}: not an index and not empty, so it is left alone; choose another folder"
            )
        index.mkdir(parents=True, exist_ok=True)
        with FileLock(index / _LOCK, timeout=0):
            yield
    except Timeout:
        raise StorageError(
            f"{index}: another process is writing this index; try again when it ends"
        ) from None
    except OSError as error:
        raise StorageError(f"{index}: cannot write the index ({error.strerror}); nothing was lost") from None


def new_generation(index: Path) -> Path:
    return index / f"generation-{max(map(_number_of, index.iterdir()), default=0) + 1}"


def sweep(index: Path, manifest: Manifest | None) -> None:
    """Remove the index's files that the manifest does not name. One that Windows holds goes next time."""
    needed = {index / file.path for file in manifest.files()} if manifest else set()
    for generation in filter(_is_generation, list(index.iterdir())):
        files = set(generation.iterdir())
        if not files & needed:
            shutil.rmtree(generation, ignore_errors=True)
            continue
        for file in files - needed:
            with suppress(OSError):
                file.unlink()


def _number_of(entry: Path) -> int:
    """The generation that an entry is named after, or 0."""
    name = _GENERATION.fullmatch(entry.name)
    return int(name[1]) if name else 0


def _is_generation(entry: Path) -> bool:
    """Only a folder that holds nothing but an index's files counts, so that no one else's is ever removed."""
    return (
        _number_of(entry) > 0
        and entry.is_dir()
        and all(
            file.suffix == ".table"
            or file.name in (*format1.FILE_NAMES, NAME)
            or _LITTER.fullmatch(file.name)
            for file in entry.iterdir()
        )
    )


def _is_ours(index: Path) -> bool:
    if not index.is_dir():
        return False
    entries = list(index.iterdir())
    return index / NAME in entries or all(
        entry.name in (_LOCK, *corrections.FILE_NAMES)
        or _LITTER.fullmatch(entry.name)
        or _is_generation(entry)
        for entry in entries
    )
