"""What a table is, and the ones that every index holds. Cues add their own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Pixels
from retrieval.photos import encode_webp
from retrieval.progress import Progress
from retrieval.reading import Plate, Reading
from retrieval.reading.readings import CHARACTER, LONGEST, lengths_of

if TYPE_CHECKING:
    from retrieval.index.description import Description
    from retrieval.index.store import Index

_BYTES = np.dtype("u1")
_FILE = np.dtype([("digest", "S32"), ("size", "<u4", 2)])
_PLATE = np.dtype(
    [
        ("characters", CHARACTER, LONGEST),
        ("gaps", "?", LONGEST),
        ("corners", "<f4", (4, 2)),  # as shares of the photo's width and height
        ("probability", "<f4"),
    ]
)


@dataclass(frozen=True, eq=False)
class Table:
    """One kind of fact about a photo, as any number of rows of one type.

    Raise `version` whenever `describe` would give other rows. An index that holds another version still
    opens: the rows are described again from its thumbnails and plates or, unless the table `is_derived`
    from those, used as they are.

    Rows that depend on the other photos are described as placeholders. `complete` is then given the newly
    written index, and returns as many rows for all of its photos.
    """

    name: str
    dtype: np.dtype[Any]
    describe: Callable[["Description"], Array]
    version: int = 1
    is_derived: bool = True
    uses_vocabulary: bool = False
    uses_readings: bool = False  # it is described again for a photo that has been corrected
    inverted: tuple[str, str] | None = None  # for `Postings`: its 16-bit key, and the field to look up
    complete: "Callable[[Index, Progress], Array] | None" = None


def _plate_rows(photo: "Description") -> Array:
    rows = np.zeros(len(photo.plates), _PLATE)
    for row, plate in zip(rows, photo.plates, strict=True):
        set_reading(row, plate.reading)
        row["corners"], row["probability"] = plate.corners / photo.size, plate.probability
    return rows


def _as_webp(pictures: list[Pixels], quality: int) -> Array:
    return np.frombuffer(b"".join(encode_webp(picture, quality) for picture in pictures), _BYTES)


def pictures_of(rows: Array) -> list[Pixels]:
    """Decode WebP files that follow one another. Each one's header gives its length."""
    pictures = []
    while len(rows):
        length = 8 + int.from_bytes(rows[4:8], "little")
        pictures.append(np.asarray(cv2.imdecode(rows[:length], cv2.IMREAD_COLOR_RGB), np.uint8))
        rows = rows[length:]
    return pictures


FILE = Table("file", _FILE, lambda photo: np.array([(photo.digest, photo.size)], _FILE), is_derived=False)
THUMBNAIL = Table("thumbnail", _BYTES, lambda photo: _as_webp([photo.thumbnail], 68), is_derived=False)
PLATES = Table("plates", _PLATE, _plate_rows, version=2, is_derived=False)
PLATE_PICTURES = Table(
    "plate_pictures", _BYTES, lambda photo: _as_webp(photo.plate_pictures, 60), is_derived=False
)
CORE_TABLES = (FILE, THUMBNAIL, PLATES, PLATE_PICTURES)


def plates_of(rows: Array, size: tuple[int, int]) -> list[Plate]:
    """Rows of PLATES as plates, with their corners in pixels of a photo of this size."""
    scale = np.array(size, np.float32)
    return [
        Plate(reading, row["corners"] * scale, float(row["probability"]))
        for row, reading in zip(rows, readings_of(rows), strict=True)
    ]


def readings_of(rows: Array) -> list[Reading]:
    lengths = lengths_of(rows["characters"])
    return [
        Reading(row["characters"][:length], row["gaps"]) for row, length in zip(rows, lengths, strict=True)
    ]


def set_reading(row: np.void, reading: Reading) -> None:
    row["characters"], row["gaps"] = reading.padded(), False
    row["gaps"][: len(reading.gaps)] = reading.gaps[:LONGEST]


def confidences(plates: Array) -> Floats:
    """`Reading.confidence` for rows of PLATES."""
    characters = plates["characters"]
    total = characters["probabilities"][..., 0].sum(axis=-1, dtype=np.float32)
    return np.asarray(total / np.maximum(lengths_of(characters), 1), np.float32)
