"""Align two plates, or two whole photos, and compare them place by place by HOG and LBP."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Integers, Mask, Pixels, median
from retrieval.cues.cue import Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.features.hog import hog
from retrieval.features.regions import extent, frame, grow
from retrieval.features.registration import SHARP, PictureKind, Prepared, Registration
from retrieval.features.texture import binary_patterns
from retrieval.index.describe import PLATE_MARGIN
from retrieval.index.description import Description
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.index.tables import Table
from retrieval.reading.readings import LONGEST
from retrieval.workers import share_out

CELL = 4  # pixels
_PLATE = PictureKind(80, 32, across=(-8, -4, 0, 4, 8), down=(-4, 0, 4))
_PHOTO = PictureKind(48, 48, across=(-6, -3, 0, 3, 6), down=(-6, -3, 0, 3, 6))
_WHOLE = (0.07, 0.16, 0.93, 0.84)  # the part of a picture that holds a plate's text, and not its rim
_NOISE = 0.03  # even two views of one sharp glyph are this far from equal
_KEPT = 800  # prepared pictures: 10 MB
_registration = lru_cache(4)(Registration)  # each takes 1 MB, and an evaluation holds many comparisons
_BOXES = np.dtype([("boxes", "u1", (LONGEST, 4))])


def _describe_boxes(photo: Description) -> Array:
    rows = np.zeros(len(photo.plates), _BOXES)
    for row, plate in zip(rows["boxes"], photo.plates, strict=True):
        if plate.boxes is not None and len(plate.boxes):
            warp = cv2.getPerspectiveTransform(grow(plate.corners, PLATE_MARGIN), frame(255, 255))
            corners = cv2.perspectiveTransform(plate.boxes[:LONGEST].astype(np.float32), warp).clip(0, 255)
            row[: len(corners)] = np.hstack([corners.min(axis=1), corners.max(axis=1)]).round()
    return rows


BOXES = Table("character_boxes", _BOXES, _describe_boxes, is_derived=False)
"""Each character's left, top, right and bottom in its plate's picture, from 0 to 255; all 0 if not known."""


@dataclass(frozen=True, eq=False)
class Similarities:
    """From about 0.4 for different pictures to 1 for the same. The last axis holds HOG's, then LBP's."""

    whole: Floats  # (count, 2)
    characters: Floats  # (count, query length, 2); the whole picture's where a character's place is not known
    shortfalls: Floats
    """(count, query length) the log of how many times less alike a character is than the plate's median one.

    As a ratio it means the same for two sharp plates, where any difference tells, as for two poor ones.
    """


class PictureComparison:
    """A query's picture, ready to be compared with gallery pictures, which are known by number."""

    def __init__(
        self, index: Index, kind: PictureKind, picture: Pixels, boxes: Floats, blur: float = SHARP
    ) -> None:
        """`boxes` are (count, 4) parts to compare on their own. Gallery pictures are blurred by `blur`."""
        self.boxes, self._index, self._blur = boxes, index, blur
        self._kind, self._reference = kind, kind.prepare(picture)
        self._cells = (kind.height // CELL, kind.width // CELL)
        self._windows = _coverage(np.vstack([_WHOLE, boxes]), self._cells)
        self._known: dict[int, Floats] = {}

    def compare(self, numbers: Integers) -> Similarities:
        if new := [number for number in dict.fromkeys(numbers.tolist()) if number not in self._known]:
            self._known.update(zip(new, self._measure(new), strict=True))
        values = np.reshape([self._known[number] for number in numbers.tolist()], (-1, len(self._windows), 3))
        return Similarities(values[:, 0, :2], values[:, 1:, :2], values[:, 1:, 2])

    def aligned(self, number: int) -> tuple[Floats, Floats]:
        """The query's picture and a gallery picture laid over it, as HOG and LBP see them."""
        return self._reference.pixels, self._align([number])[0][0]

    def overlay(self, number: int) -> Pixels:
        """A gallery picture in its own colours, laid over the query's."""
        segment, photo, plate = self._locate(number)
        return self._registration.overlay(_picture(segment.photo(photo), plate), self._blur)

    @property
    def _registration(self) -> Registration:
        return _registration(self._kind, self._reference)

    def _locate(self, number: int) -> tuple[Segment, int, int | None]:
        """A picture's segment, its photo's number there, and which of that photo's plates it is."""
        is_plate = self._kind is _PLATE
        photo, plate = self._index.cached(GalleryPlates).place(number) if is_plate else (number, None)
        return *self._index.locate(photo), plate

    def _align(self, numbers: list[int]) -> tuple[Floats, Floats]:
        def prepare(some: list[int]) -> list[Prepared]:
            return [
                segment.cached(_prepared)(*place, self._blur) for segment, *place in map(self._locate, some)
            ]

        half = len(numbers) // 2  # thumbnails are slow to decode, so a second core is worth waking
        parts = [numbers[:half], numbers[half:]] if self._kind is _PHOTO else [numbers]
        return self._registration.align(list(chain.from_iterable(share_out(prepare, parts))))

    def _measure(self, numbers: list[int]) -> Floats:
        """(count, windows, 3) HOG's and LBP's similarities, and the shortfall."""
        (others, warps), reference = self._align(numbers), self._reference.pixels
        # Fine glyphs suffer more from any blur or offset. The query's own, so degraded, shows by how much.
        degraded = cv2.blur(reference, (2, 2))
        values = self._similarities(np.concatenate([reference[None], degraded[None], others]))
        distances = np.log(1 + _NOISE - values[:, 1:].mean(axis=2).clip(max=1))
        shortfalls = np.zeros(values[1:].shape[:2])
        if len(self.boxes):
            distances = distances[1:] - distances[0]
            excess = np.maximum(distances - median(distances)[:, None], 0)
            shortfalls[:, 1:] = excess * self._is_in_view(warps)
        return np.dstack([values[1:], shortfalls])

    def _is_in_view(self, warps: Floats) -> Mask:
        """(count, boxes) whether a box lies within the other picture, which may have been cut short."""
        size = np.array(self._reference.pixels.shape[::-1])
        corners = self.boxes.reshape(-1, 2) * size @ warps.mT[:, :2] + warps.mT[:, 2:]
        is_inside = (np.abs(corners[..., :2] / corners[..., 2:] - size / 2) <= size / 2 + 1).all(axis=2)
        return np.asarray(is_inside.reshape(len(warps), -1, 2).all(axis=2))

    def _similarities(self, pictures: Floats) -> Floats:
        """(count, windows, 2) HOG's correlation and LBP's agreement of each picture with the first."""
        histograms = hog(pictures, self._cells).reshape(len(pictures), -1, self._windows.shape[1])
        histograms -= histograms.mean(axis=1, keepdims=True)
        products = (histograms[1:] * histograms[0]).sum(axis=1) @ self._windows.T
        squares = (histograms * histograms).sum(axis=1) @ self._windows.T
        patterns = binary_patterns(pictures)
        differing = (
            np.bitwise_count(patterns[1:] ^ patterns[0]).reshape(-1, pictures.shape[2]).astype(np.float32)
        )
        by_cell = cv2.resize(differing, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)
        agreement = 1 - by_cell.reshape(len(products), -1) @ self._windows.T / 4  # chance is 4 bits of 8
        return np.stack([products / np.sqrt(squares[1:] * squares[0] + 1e-9), agreement], axis=2)


def plate_comparison(search: Search) -> PictureComparison:
    """Of the query's plate, which it must have, with the gallery's plates. Use `search.cached`."""
    assert search.plate is not None
    query, plate = search.query, search.query.plates[search.plate]
    boxes = query.rows(BOXES)["boxes"][search.plate, : len(plate.text)] / 255
    boxes = np.where(boxes.any(axis=1, keepdims=True), boxes, _WHOLE)
    # The gallery's plates are blurred as much as the query's has been enlarged.
    blur = SHARP * float(np.clip(_PLATE.width / extent(plate.corners)[0], 1, 5))
    return PictureComparison(search.index, _PLATE, _picture(query, search.plate), boxes, round(blur, 1))


def photo_comparison(search: Search) -> PictureComparison:
    """Of the whole query with the gallery's whole photos. Use `search.cached`."""
    return PictureComparison(search.index, _PHOTO, _picture(search.query, None), np.zeros((0, 4)))


def _picture(photo: Description, plate: int | None) -> Pixels:
    return photo.thumbnail if plate is None else photo.plate_pictures[plate]


def _prepared(segment: Segment) -> Callable[..., Prepared]:
    """Decoding and preparing a picture takes as long as comparing it, so the latest are kept."""

    @lru_cache(_KEPT)
    def prepare(photo: int, plate: int | None, blur: float) -> Prepared:
        return (_PHOTO if plate is None else _PLATE).prepare(_picture(segment.photo(photo), plate), blur)

    return prepare


def _coverage(boxes: Floats, cells: tuple[int, int]) -> Floats:
    """(boxes, cells) each cell's share of each box, which is given in shares of the picture."""

    def along(starts: Floats, ends: Floats, count: int) -> Floats:
        edges = np.arange(count + 1) / count
        return np.diff(edges.clip(starts[:, None], ends[:, None]), axis=1) + 1e-9

    left, top, right, bottom = boxes.T
    areas = along(top, bottom, cells[0])[:, :, None] * along(left, right, cells[1])[:, None]
    return np.asarray(areas.reshape(len(boxes), -1) / areas.sum(axis=(1, 2))[:, None], np.float32)
