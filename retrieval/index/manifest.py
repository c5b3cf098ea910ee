"""The one small file that says what an index holds. Replacing it is what commits a change."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from retrieval.choices import LabelSource
from retrieval.errors import StorageError
from retrieval.index import format1

NAME = "plate-search-index.json"
FORMAT = 2


class StoredFile(BaseModel):
    path: str = Field(pattern=r"^generation-[0-9]+/\w+\.\w+$")
    length: int
    crc32: int


class StoredTable(BaseModel):
    version: int
    dtype: Any  # as the header of a .npy file gives it
    column: int  # its place in the segment's `counts`
    rows: StoredFile
    lists: StoredFile | None = None  # its inverted lists, which only a large segment stores


class StoredSegment(BaseModel):
    photos: int = Field(ge=1)
    counts: StoredFile
    tables: dict[str, StoredTable]


class LabelOrigin(BaseModel):
    source: LabelSource  # never AUTO
    files: list[str] = []  # the tables and the kinds of label file that gave the labels


class Manifest(BaseModel):
    format: int = FORMAT
    reader: str
    labels: LabelSource
    label_file: str | None = None  # the one that `--labels` named, as a path from the photos' folder
    labelled: LabelOrigin | None = None  # None if the catalogue holds no labels, as in format 1
    times: bool | None = None  # whether it holds times and cameras; None if the index is older than they are
    vocabulary_photos: int  # how large the gallery was when the vocabulary was learnt
    added_since: int
    outdated: list[str] = []  # the digests of photos that were out of reach when the others were renewed
    catalogue: StoredFile
    vocabularies: StoredFile
    segments: list[StoredSegment] = Field(min_length=1)

    def files(self) -> Iterator[StoredFile]:
        yield from (self.catalogue, self.vocabularies)
        for segment in self.segments:
            yield segment.counts
            for table in segment.tables.values():
                yield from filter(None, (table.rows, table.lists))


class NewerFormatError(StorageError):
    """The index is sound, but not for this release to read or replace."""


def damaged(index: Path, cause: str) -> StorageError:
    remedy = "run `plate-search index` on the photo folder again to rebuild it"
    return StorageError(f"{index}: the index is damaged ({cause}); {remedy}")


def read_manifest(index: Path) -> Manifest:
    """The manifest of an index of this format or an earlier one."""
    try:
        values = json.loads((index / NAME).read_bytes())
        if values["format"] > FORMAT:
            raise NewerFormatError(
                f"{index}: the index has format {values['format']} and this release reads up to {FORMAT}; "
                "upgrade Plate Search, or index into another folder"
            )
        return Manifest.model_validate(format1.manifest(values) if values["format"] == 1 else values)
    except (FileNotFoundError, NotADirectoryError):
        raise StorageError(
            f"{index}: no index here; make one with `plate-search index FOLDER --index DIR`"
        ) from None
    except OSError as error:
        raise StorageError(f"{index}: {error.strerror}") from None
    except (KeyError, TypeError, ValueError):  # pydantic's errors are among them
        raise damaged(index, f"{NAME} cannot be understood") from None
