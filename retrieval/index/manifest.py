"""The one small file that says what an index holds. Replacing it is what commits a change."""

import json
from pathlib import Path

from pydantic import BaseModel, Field

from retrieval.choices import LabelSource
from retrieval.errors import StorageError

NAME = "plate-search-index.json"
FORMAT = 1
DESCRIPTORS = 1  # raise this whenever a photo would be described differently

REBUILD = "run `plate-search index` on the photo folder again to rebuild it"


class Stored(BaseModel):
    length: int
    crc32: int


class Manifest(BaseModel):
    format: int = FORMAT
    descriptors: int = DESCRIPTORS
    reader: str
    generation: int = Field(ge=1)
    labels: LabelSource
    vocabulary_photos: int  # how large the gallery was when the vocabulary was learnt
    added_since: int
    files: dict[str, Stored]


class NewerFormatError(StorageError):
    """The index is sound, but not for this release to read or replace."""


def generation_folder(index: Path, generation: int) -> Path:
    return index / f"generation-{generation}"


def damaged(index: Path, cause: str) -> StorageError:
    return StorageError(f"{index}: the index is damaged ({cause}); {REBUILD}")


def outdated(index: Path) -> StorageError:
    return StorageError(f"{index}: made by a release that describes photos differently; {REBUILD}")


def read_manifest(index: Path) -> Manifest:
    try:
        values = json.loads((index / NAME).read_bytes())
        if isinstance(values, dict) and isinstance(values.get("format"), int) and values["format"] > FORMAT:
            raise NewerFormatError(
                f"{index}: the index has format {values['format']} and this release reads up to {FORMAT}; "
                "upgrade Plate Search, or index into another folder"
            )
        return Manifest.model_validate(values)
    except (FileNotFoundError, NotADirectoryError):
        raise StorageError(
            f"{index}: no index here; make one with `plate-search index FOLDER --index DIR`"
        ) from None
    except OSError as error:
        raise StorageError(f"{index}: {error.strerror}") from None
    except ValueError:  # pydantic's errors are among them
        raise damaged(index, f"{NAME} cannot be understood") from None
