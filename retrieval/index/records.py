"""What is kept of one photo: a few rows in each of the index's tables."""

import numpy as np

from retrieval.arrays import Array, Pixels
from retrieval.features.regions import straighten
from retrieval.features.sift import Keypoints
from retrieval.features.texture import PHOTO_TEXTURE, PLATE_TEXTURE
from retrieval.index import encodings
from retrieval.index.grams import GRAM, count_grams
from retrieval.index.vocabulary import Vocabularies
from retrieval.photos import Photo, encode_webp, fit
from retrieval.reading.plates import Plate
from retrieval.reading.readings import CHARACTER, LONGEST, Reading, lengths_of

Record = dict[str, Array]
"""Rows by table name."""

FILE = np.dtype([("digest", "S32"), ("size", "<u4", 2)])
PLATE = np.dtype(
    [
        ("characters", CHARACTER, LONGEST),
        ("corners", "<f4", (4, 2)),  # as shares of the photo's width and height
        ("likeness", "<f4"),
        ("picture_bytes", "<u4"),  # how much of the photo's `plate_pictures` is this plate's
    ]
)
TABLES: dict[str, np.dtype[np.generic]] = {
    "file": FILE,
    "thumbnail": np.dtype("u1"),
    "texture": PHOTO_TEXTURE.dtype,
    "plates": PLATE,
    "plate_pictures": np.dtype("u1"),
    "plate_textures": PLATE_TEXTURE.dtype,
    "grams": GRAM,
    "asmk": encodings.ASMK,
    "bof": encodings.BOF,
    "vlad": encodings.VLAD,
}

THUMBNAIL_SIDE = 288
_PLATE_PICTURE = (144, 48)


def photo_rows(photo: Photo) -> Record:
    return {
        "file": np.array([(photo.digest, photo.size)], FILE),
        "texture": PHOTO_TEXTURE.describe(photo.pixels)[None],
    }


def keypoint_rows(keypoints: Keypoints, vocabularies: Vocabularies, words_each: int = 1) -> Record:
    return {
        "asmk": encodings.asmk(keypoints, vocabularies.asmk, words_each),
        "bof": encodings.bag_of_features(keypoints, vocabularies.bof),
        "vlad": encodings.vlad(keypoints, vocabularies.vlad),
    }


def plate_rows(pixels: Pixels, plates: list[Plate]) -> Record:
    size = (pixels.shape[1], pixels.shape[0])
    pictures = [straighten(pixels, plate.corners, _PLATE_PICTURE) for plate in plates]
    encoded = [encode_webp(picture, 60) for picture in pictures]
    rows = [
        (plate.reading.padded(), plate.corners / size, plate.probability, len(data))
        for plate, data in zip(plates, encoded, strict=True)
    ]
    grams = [count_grams(plate.reading, number) for number, plate in enumerate(plates)]
    return {
        "plates": np.array(rows, PLATE),
        "plate_pictures": np.frombuffer(b"".join(encoded), np.uint8),
        "plate_textures": np.array(
            [PLATE_TEXTURE.describe(picture) for picture in pictures], PLATE_TEXTURE.dtype
        ),
        "grams": np.concatenate([np.zeros(0, GRAM), *grams]),
    }


def thumbnail_rows(pixels: Pixels) -> Record:
    small = fit(pixels, min(THUMBNAIL_SIDE, max(pixels.shape[:2])))
    return {"thumbnail": np.frombuffer(encode_webp(small, 68), np.uint8)}


def plates_of(record: Record) -> list[Plate]:
    """The record's plates, with their corners in pixels of the upright photo at its full size."""
    rows, size = record["plates"], record["file"]["size"][0].astype(np.float32)
    return [
        Plate(Reading(row["characters"][:length]), row["corners"] * size, float(row["likeness"]))
        for row, length in zip(rows, lengths_of(rows["characters"]), strict=True)
    ]


def plate_picture(record: Record, plate: int) -> bytes:
    """The straightened plate, as WebP."""
    lengths = record["plates"]["picture_bytes"]
    return record["plate_pictures"][int(lengths[:plate].sum()) :][: lengths[plate]].tobytes()
