"""Write new files beside an index's old ones, then switch to them in one step."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, Self

from retrieval.index.contents import LargeFile, checksum
from retrieval.index.folder import new_generation, sweep
from retrieval.index.manifest import NAME, Manifest, StoredFile


class Staging:
    """A new generation's folder. Use it as a context manager: short of `commit`, it leaves nothing behind."""

    def __init__(self, index: Path) -> None:
        self._index, self._folder = index, new_generation(index)
        self._undo = ExitStack()
        self._files: dict[str, BinaryIO] = {}
        self._checksums: dict[str, int] = {}

    def __enter__(self) -> Self:
        self._folder.mkdir()
        self._undo.callback(shutil.rmtree, self._folder, ignore_errors=True)
        return self

    def __exit__(self, *failure: object) -> None:
        self._undo.close()

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def append(self, name: str, data: bytes | memoryview) -> None:
        self._file(name).write(data)
        self._checksums[name] = zlib.crc32(data, self._checksums.get(name, 0))

    @contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        """A file, at its start, that may be written in any order."""
        file = self._file(name)
        file.seek(0)
        yield file
        file.flush()
        self._checksums[name] = checksum(LargeFile(self._index, self._folder / name))

    def stored(self, name: str) -> StoredFile:
        """A file as it stands, which can now be read."""
        self._files[name].flush()
        length = os.fstat(self._files[name].fileno()).st_size
        return StoredFile(path=f"{self._folder.name}/{name}", length=length, crc32=self._checksums[name])

    def commit(self, manifest: Manifest) -> None:
        self.append(NAME, manifest.model_dump_json().encode() + b"\n")
        for file in self._files.values():
            file.flush()
            os.fsync(file.fileno())
            file.close()
        _sync_folder(self._folder)
        _sync_folder(self._index)
        self._undo.pop_all()  # first, so that Ctrl-C cannot remove a generation that has become current
        (self._folder / NAME).replace(self._index / NAME)
        _sync_folder(self._index)
        sweep(self._index, manifest)

    def _file(self, name: str) -> BinaryIO:
        if name not in self._files:
            self._files[name] = self._undo.enter_context((self._folder / name).open("wb"))
        return self._files[name]


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
