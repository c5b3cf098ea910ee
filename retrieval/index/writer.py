"""Write a new generation beside the old one, then switch to it in one step."""

import io
import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from filelock import FileLock, Timeout

from retrieval.errors import StorageError
from retrieval.index import manifest
from retrieval.index.manifest import Manifest, Stored, generation_folder
from retrieval.index.records import TABLES, Record
from retrieval.index.snapshot import CATALOGUE, COUNTS, VOCABULARIES
from retrieval.index.vocabulary import Vocabularies

_LOCK = "plate-search.lock"
_GENERATION = re.compile(r"generation-([1-9][0-9]*)")
_LITTER = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")  # what file managers leave in any folder
_FILES = (*(f"{table}.bin" for table in TABLES), COUNTS, CATALOGUE, VOCABULARIES)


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


def sweep(index: Path, current: int) -> None:
    """Remove every generation but the current one. One that Windows holds open goes next time."""
    for entry in list(index.iterdir()):
        if _number_of(entry) != current and _is_generation(entry):
            shutil.rmtree(entry, ignore_errors=True)


class Generation:
    """Use as a context manager: unless `commit` is reached, it leaves nothing behind."""

    def __init__(self, index: Path) -> None:
        self._index = index
        self.number = max(map(_number_of, index.iterdir()), default=0) + 1
        self._folder = generation_folder(index, self.number)
        self._undo = ExitStack()
        self._files: dict[str, BinaryIO] = {}
        self._checksums = dict.fromkeys(_FILES, 0)
        self._catalogue: dict[str, list[object]] = {"paths": [], "stamps": []}

    def __enter__(self) -> "Generation":
        self._folder.mkdir()
        with ExitStack() as undo:
            undo.callback(shutil.rmtree, self._folder, ignore_errors=True)
            self._files = {name: undo.enter_context((self._folder / name).open("wb")) for name in _FILES}
            self._undo = undo.pop_all()
        return self

    def __exit__(self, *failure: object) -> None:
        self._undo.close()

    def add(self, record: Record, paths: list[str], stamps: list[int]) -> None:
        for table in TABLES:
            self._write(f"{table}.bin", record[table].tobytes())
        self._write(COUNTS, np.array([len(record[table]) for table in TABLES], "<u4").tobytes())
        self._catalogue["paths"].append(paths)
        self._catalogue["stamps"].append(stamps)

    def commit(self, vocabularies: Vocabularies, contents: Manifest) -> None:
        trees = io.BytesIO()
        np.savez_compressed(
            trees, allow_pickle=False, **{name: words.tree for name, words in vocabularies._asdict().items()}
        )
        self._write(VOCABULARIES, trees.getvalue())
        self._write(CATALOGUE, json.dumps(self._catalogue, separators=(",", ":")).encode())
        stored = {
            name: Stored(length=file.tell(), crc32=self._checksums[name])
            for name, file in self._files.items()
        }
        draft = self._undo.enter_context((self._folder / manifest.NAME).open("wb"))
        draft.write(contents.model_copy(update={"files": stored}).model_dump_json(indent=1).encode() + b"\n")
        for file in (*self._files.values(), draft):
            file.flush()
            os.fsync(file.fileno())
            file.close()
        _sync_folder(self._folder)
        _sync_folder(self._index)
        self._undo.pop_all()  # first, so that Ctrl-C cannot remove a generation that has become current
        (self._folder / manifest.NAME).replace(self._index / manifest.NAME)
        _sync_folder(self._index)
        sweep(self._index, self.number)

    def _write(self, name: str, data: bytes) -> None:
        self._files[name].write(data)
        self._checksums[name] = zlib.crc32(data, self._checksums[name])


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
            file.name in (*_FILES, manifest.NAME) or _LITTER.fullmatch(file.name) for file in entry.iterdir()
        )
    )


def _is_ours(index: Path) -> bool:
    if not index.is_dir():
        return False
    entries = list(index.iterdir())
    return index / manifest.NAME in entries or all(
        entry.name == _LOCK or _LITTER.fullmatch(entry.name) or _is_generation(entry) for entry in entries
    )


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
