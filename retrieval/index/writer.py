"""Write a new generation of files beside the old ones, then switch to it in one step."""

import io
import json
import os
import shutil
import zlib
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.lib.format import dtype_to_descr

from retrieval.features.vocabulary import Vocabularies
from retrieval.index.catalogue import Catalogue
from retrieval.index.description import Description
from retrieval.index.folder import new_generation, sweep
from retrieval.index.manifest import NAME, Manifest, StoredFile, StoredSegment, StoredTable
from retrieval.index.store import Index
from retrieval.index.tables import Table
from retrieval.progress import Progress

_COUNTS = "counts.bin"


class Generation:
    """The files of one update. Use it as a context manager: short of `commit`, it leaves nothing behind."""

    def __init__(self, index: Path, tables: Sequence[Table]) -> None:
        self._index, self._tables, self._folder = index, tables, new_generation(index)
        self._undo = ExitStack()
        self._files: dict[str, BinaryIO] = {}
        self._checksums: dict[str, int] = {}
        self._photos = 0

    def __enter__(self) -> "Generation":
        self._folder.mkdir()
        self._undo.callback(shutil.rmtree, self._folder, ignore_errors=True)
        return self

    def __exit__(self, *failure: object) -> None:
        self._undo.close()

    def add(self, photo: Description) -> None:
        """Append a photo to this generation's segment."""
        for table in self._tables:
            self._write(f"{table.name}.table", photo.rows(table).tobytes())
        self._write(_COUNTS, np.array([len(photo.rows(table)) for table in self._tables], "<u4").tobytes())
        self._photos += 1

    def segments(self) -> list[StoredSegment]:
        """The segment of the added photos, if there are any."""
        if not self._photos:
            return []
        tables = {
            table.name: StoredTable(
                version=table.version,
                dtype=dtype_to_descr(table.dtype),
                column=column,
                rows=self._stored(f"{table.name}.table"),
            )
            for column, table in enumerate(self._tables)
        }
        return [StoredSegment(photos=self._photos, counts=self._stored(_COUNTS), tables=tables)]

    def store_vocabularies(self, vocabularies: Vocabularies) -> StoredFile:
        trees = io.BytesIO()
        arrays = {name: vocabulary.tree for name, vocabulary in vocabularies._asdict().items()}
        np.savez_compressed(trees, allow_pickle=False, **arrays)
        self._write("vocabularies.npz", trees.getvalue())
        return self._stored("vocabularies.npz")

    def store_catalogue(self, catalogue: Catalogue) -> StoredFile:
        self._write("catalogue.json", json.dumps(catalogue.columns, separators=(",", ":")).encode())
        return self._stored("catalogue.json")

    def complete(self, manifest: Manifest, progress: Progress) -> Manifest:
        """Fill in the new rows that depend on the whole gallery, and return the manifest that names them."""
        if not self._photos:
            return manifest
        for table in self._tables:
            if table.complete:
                for file in self._files.values():
                    file.flush()
                rows, name = (
                    table.complete(Index.load(self._index, manifest), progress),
                    f"{table.name}.table",
                )
                added = self._stored(name).length // table.dtype.itemsize
                self._files[name].seek(0)
                self._checksums[name] = 0
                self._write(name, rows[len(rows) - added :].tobytes())
                manifest = manifest.model_copy(update={"segments": manifest.segments[:-1] + self.segments()})
        return manifest

    def commit(self, manifest: Manifest) -> None:
        self._write(NAME, manifest.model_dump_json().encode() + b"\n")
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

    def _write(self, name: str, data: bytes) -> None:
        if name not in self._files:
            self._files[name] = self._undo.enter_context((self._folder / name).open("wb"))
        self._files[name].write(data)
        self._checksums[name] = zlib.crc32(data, self._checksums.get(name, 0))

    def _stored(self, name: str) -> StoredFile:
        path = f"{self._folder.name}/{name}"
        return StoredFile(path=path, length=self._files[name].tell(), crc32=self._checksums[name])


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
