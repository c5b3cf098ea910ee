"""Write the files of one update: a segment, the catalogue and the vocabularies."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.lib.format import dtype_to_descr

from retrieval.arrays import Integers
from retrieval.features.vocabulary import Vocabularies
from retrieval.index.catalogue import Catalogue
from retrieval.index.description import Description
from retrieval.index.manifest import Manifest, StoredFile, StoredSegment, StoredTable
from retrieval.index.postings import write_lists
from retrieval.index.segment import Segment, in_blocks
from retrieval.index.staging import Staging
from retrieval.index.store import Index
from retrieval.index.tables import Table
from retrieval.progress import Progress

_COUNTS = "counts.bin"


class Generation(Staging):
    """The files of one update."""

    def __init__(self, index: Path, tables: Sequence[Table]) -> None:
        super().__init__(index)
        self._tables, self._photos = tables, 0

    def add(self, photo: Description) -> None:
        """Append a photo to this generation's segment."""
        for table in self._tables:
            self.append(_rows_name(table), photo.rows(table).tobytes())
        self._count(np.array([[len(photo.rows(table)) for table in self._tables]]))

    def copy(self, segment: Segment, photos: range) -> None:
        """Append a run of another segment's photos."""
        for block in in_blocks(photos):
            counts = []
            for table in self._tables:
                rows, each = segment.table(table, block)
                self.append(_rows_name(table), rows.view(np.uint8).data)
                counts.append(each)
            self._count(np.stack(counts, axis=1))

    def store_lists(self, vocabularies: Vocabularies) -> None:
        """Store the inverted lists of the photos that were appended."""
        (stored,) = self.segments()
        segment = Segment.open(self._index, stored, vocabularies, thorough=False)
        for table in self._tables:
            if table.inverted:
                with self.writing(_lists_name(table)) as file:
                    write_lists(segment, table, file)

    def segments(self) -> list[StoredSegment]:
        """The segment of the added photos, if there are any."""
        if not self._photos:
            return []
        tables = {
            table.name: StoredTable(
                version=table.version,
                dtype=dtype_to_descr(table.dtype),
                column=column,
                rows=self.stored(_rows_name(table)),
                lists=self.stored(_lists_name(table)) if _lists_name(table) in self else None,
            )
            for column, table in enumerate(self._tables)
        }
        return [StoredSegment(photos=self._photos, counts=self.stored(_COUNTS), tables=tables)]

    def store_vocabularies(self, vocabularies: Vocabularies) -> StoredFile:
        trees = io.BytesIO()
        arrays = {name: vocabulary.tree for name, vocabulary in vocabularies._asdict().items()}
        np.savez(trees, allow_pickle=False, **arrays)
        self.append("vocabularies.npz", trees.getvalue())
        return self.stored("vocabularies.npz")

    def store_catalogue(self, catalogue: Catalogue) -> StoredFile:
        self.append("catalogue.json", json.dumps(catalogue.columns, separators=(",", ":")).encode())
        return self.stored("catalogue.json")

    def complete(self, manifest: Manifest, progress: Progress) -> Manifest:
        """Fill in the new rows that depend on the whole gallery, and return the manifest that names them."""
        if not self._photos:
            return manifest
        for table in self._tables:
            if table.complete:
                rows, name = table.complete(Index.load(self._index, manifest), progress), _rows_name(table)
                added = self.stored(name).length // table.dtype.itemsize
                with self.writing(name) as file:
                    file.write(rows[len(rows) - added :].tobytes())
                manifest = manifest.model_copy(update={"segments": manifest.segments[:-1] + self.segments()})
        return manifest

    def _count(self, rows: Integers) -> None:
        """`rows` is (photos, tables)."""
        self.append(_COUNTS, rows.astype("<u4").tobytes())
        self._photos += len(rows)


def _rows_name(table: Table) -> str:
    return f"{table.name}.table"


def _lists_name(table: Table) -> str:
    return f"{table.name}_lists.table"
