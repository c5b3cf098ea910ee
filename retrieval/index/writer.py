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

from retrieval.arrays import Integers
from retrieval.features.vocabulary import Vocabularies
from retrieval.index.catalogue import Catalogue
from retrieval.index.contents import LargeFile, checksum
from retrieval.index.description import Description
from retrieval.index.folder import new_generation, sweep
from retrieval.index.manifest import NAME, Manifest, StoredFile, StoredSegment, StoredTable
from retrieval.index.postings import write_lists
from retrieval.index.segment import Segment, in_blocks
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
            self._write(_rows_name(table), photo.rows(table).tobytes())
        self._count(np.array([[len(photo.rows(table)) for table in self._tables]]))

    def copy(self, segment: Segment, photos: range) -> None:
        """Append a run of another segment's photos."""
        for block in in_blocks(photos):
            counts = []
            for table in self._tables:
                rows, each = segment.table(table, block)
                self._write(_rows_name(table), rows.view(np.uint8).data)
                counts.append(each)
            self._count(np.stack(counts, axis=1))

    def store_lists(self, vocabularies: Vocabularies) -> None:
        """Store the inverted lists of the photos that were appended."""
        (stored,) = self.segments()
        segment = Segment.open(self._index, stored, vocabularies, thorough=False)
        for table in self._tables:
            if table.inverted:
                name = _lists_name(table)
                write_lists(segment, table, self._file(name))
                self._file(name).flush()
                self._checksums[name] = checksum(LargeFile(self._index, self._folder / name))

    def segments(self) -> list[StoredSegment]:
        """The segment of the added photos, if there are any."""
        if not self._photos:
            return []
        tables = {
            table.name: StoredTable(
                version=table.version,
                dtype=dtype_to_descr(table.dtype),
                column=column,
                rows=self._stored(_rows_name(table)),
                lists=self._stored(_lists_name(table)) if _lists_name(table) in self._files else None,
            )
            for column, table in enumerate(self._tables)
        }
        return [StoredSegment(photos=self._photos, counts=self._stored(_COUNTS), tables=tables)]

    def store_vocabularies(self, vocabularies: Vocabularies) -> StoredFile:
        trees = io.BytesIO()
        arrays = {name: vocabulary.tree for name, vocabulary in vocabularies._asdict().items()}
        np.savez(trees, allow_pickle=False, **arrays)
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
                rows, name = table.complete(Index.load(self._index, manifest), progress), _rows_name(table)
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

    def _count(self, rows: Integers) -> None:
        """`rows` is (photos, tables)."""
        self._write(_COUNTS, rows.astype("<u4").tobytes())
        self._photos += len(rows)

    def _file(self, name: str) -> BinaryIO:
        if name not in self._files:
            self._files[name] = self._undo.enter_context((self._folder / name).open("wb"))
        return self._files[name]

    def _write(self, name: str, data: bytes | memoryview) -> None:
        self._file(name).write(data)
        self._checksums[name] = zlib.crc32(data, self._checksums.get(name, 0))

    def _stored(self, name: str) -> StoredFile:
        """A file as it stands, which can now be read."""
        self._files[name].flush()
        length = os.fstat(self._files[name].fileno()).st_size
        return StoredFile(path=f"{self._folder.name}/{name}", length=length, crc32=self._checksums[name])


def _rows_name(table: Table) -> str:
    return f"{table.name}.table"


def _lists_name(table: Table) -> str:
    return f"{table.name}_lists.table"


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
