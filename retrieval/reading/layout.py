"""Lay a plate's rows, smaller groups and stacked letters end to end, as one strip of text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retrieval.arrays import Floats, Integers, Mask
from retrieval.features.regions import bounds, corners_of, extent, frame, homography, project
from retrieval.reading.locator import Location
from retrieval.reading.rows import find_gaps, find_rows, find_runs, quantile, slope, without_captions

_WEAK = 0.55  # a box that scores under this share of the plate's better ones is left to the recogniser
_MARGINS = (0.3, 0.8)  # in heights: a row is read up to the plate's edge, for a character that has no box
_CUT_OFF = 3  # in heights: the photo's edge is taken for the plate's if it is this near, as in a crop
_USUAL_PITCH = 0.65  # in heights
_USUAL_MARGIN = 0.15  # of a plate's height lies above its characters, and as much below


@dataclass(frozen=True, eq=False)
class Layout:
    """A strip of pieces, side by side in reading order and scaled to one height.

    Boxes are left, top, right and bottom on the upright plate. A position is a share of the strip's length.
    """

    to_photo: Floats  # (3, 3) the homography from the upright plate
    width: float  # of the upright plate
    pieces: Floats  # (pieces, 4) boxes around runs of characters that share a top and a bottom
    row_of: Integers  # (pieces,)
    boxes: Floats  # (characters, 4) in reading order
    order: Integers  # (characters,) each box's number in the location
    piece_of: Integers  # (characters,)

    @classmethod
    def of(cls, location: Location, photo_size: tuple[int, ...]) -> "Layout":
        """`photo_size` is a width and a height. A plate without character boxes is taken for one row."""
        scores, (width, height) = location.character_scores, extent(location.corners)
        to_plate = homography(location.corners, frame(width, height))
        boxes = bounds(project(location.characters, to_plate))
        upright = np.flatnonzero((boxes[:, 2:] - boxes[:, :2] > 0.5).all(axis=1))
        if not len(upright):
            return cls.of_line(location.corners, _USUAL_MARGIN)
        strong = upright[scores[upright] >= _WEAK * quantile(scores[upright], 0.75)]
        tilt = slope(boxes[strong])
        to_plate = np.array([[1, 0, 0], [-tilt, 1, 0], [0, 0, 1]]) @ to_plate
        boxes = bounds(project(location.characters, to_plate))
        rows = without_captions(find_rows(boxes, strong.tolist()), boxes, scores)
        row_of, runs = zip(
            *((n, run) for n, row in enumerate(rows) for run in find_runs(boxes, row)), strict=True
        )
        edges = np.array([0, width]), _photo_edges(location.corners, photo_size)
        pieces = [_piece(boxes[run], boxes[rows[n]], *edges) for n, run in zip(row_of, runs, strict=True)]
        order, piece_of = np.concatenate(runs), np.arange(len(runs)).repeat([len(run) for run in runs])
        return cls(
            np.linalg.inv(to_plate), width, np.array(pieces), np.array(row_of), boxes[order], order, piece_of
        )

    @classmethod
    def of_line(cls, corners: Floats, margin: float) -> "Layout":
        """One row without boxes, whose characters keep `margin` of the height from the top and the bottom."""
        (width, height), none = extent(corners), np.zeros(0, int)
        to_photo = homography(frame(width, height), corners)
        row = np.array([[0, margin * height, width, (1 - margin) * height]])
        return cls(to_photo, width, row, np.zeros(1, int), np.zeros((0, 4)), none, none)

    @cached_property
    def aspects(self) -> Floats:
        """(pieces,) each piece's length in a strip of height 1."""
        return np.asarray((self.pieces[:, 2] - self.pieces[:, 0]) / (self.pieces[:, 3] - self.pieces[:, 1]))

    @cached_property
    def edges(self) -> Floats:
        """(pieces + 1,) the positions at which the pieces start and end."""
        return np.concatenate([[0], self.aspects.cumsum() / self.aspects.sum()])

    @cached_property
    def positions(self) -> Floats:
        """(characters,) the position of each box's middle."""
        left, _, right, _ = self.pieces[self.piece_of].T
        share = (self.boxes[:, ::2].mean(axis=1) - left) / (right - left)
        return np.asarray(self.edges[self.piece_of] + share * np.diff(self.edges)[self.piece_of])

    @cached_property
    def pitch(self) -> float:
        """The usual distance between the positions of two neighbours."""
        length = self.aspects.sum()
        usual = quantile(np.diff(self.positions)) * length if len(self.boxes) > 2 else _USUAL_PITCH
        return float(np.clip(usual, _USUAL_PITCH / 2, _USUAL_PITCH * 2) / length)

    def characters(self, positions: Floats, numbers: Integers, separated: Floats) -> tuple[Floats, Mask]:
        """The corners in the photo, (n, 4, 2), of the characters that were read, and the gaps before them.

        `numbers` gives each character's box, or -1 for one that gets a box of the usual width.
        `separated`, (n - 1,), is the probability of a space or a dash between two of them.
        """
        piece, boxes = self._boxes_at(positions)
        boxes[numbers >= 0] = self.boxes[numbers[numbers >= 0]]
        opens_row = np.diff(self.row_of[piece], prepend=0) > 0
        return project(corners_of(boxes), self.to_photo), opens_row | find_gaps(boxes, separated)

    def is_on_plate(self, positions: Floats) -> Mask:
        """Whether each position lies between the plate's located ends."""
        middles = self._boxes_at(positions)[1][:, ::2].mean(axis=1)
        return np.asarray((middles > 0) & (middles < self.width))

    def _boxes_at(self, positions: Floats) -> tuple[Integers, Floats]:
        """The piece at each position, and a box of the usual width there."""
        piece = (np.searchsorted(self.edges, positions) - 1).clip(0, len(self.pieces) - 1)
        left, top, right, bottom = self.pieces[piece].T
        scale = (right - left) / np.diff(self.edges)[piece]
        middle, reach = left + (positions - self.edges[piece]) * scale, 0.42 * self.pitch * scale
        return piece, np.stack([middle - reach, top, middle + reach, bottom], axis=1)


def _photo_edges(corners: Floats, photo_size: tuple[int, ...]) -> Floats:
    """Where the plate's middle line leaves the photo, before and after it, as x on the upright plate."""
    start, end = corners[[0, 3]].mean(axis=0), corners[[1, 2]].mean(axis=0)
    along = (end - start) / np.hypot(*(end - start))
    crossings = np.sort(([(0, 0), photo_size] - start) / np.where(along == 0, 1e-9, along), axis=0)
    return np.array([crossings[0].max(), crossings[1].min()])


def _piece(run: Floats, row: Floats, plate_edges: Floats, photo_edges: Floats) -> list[float]:
    """A box around a run's boxes, with margins that stop halfway to the next character of its row."""
    ends, top, bottom = np.array([run[:, 0].min(), run[:, 2].max()]), quantile(run[:, 1]), quantile(run[:, 3])
    to_plate, to_photo = ((edges - ends) * (-1, 1) / (bottom - top) for edges in (plate_edges, photo_edges))
    margins = np.maximum(to_plate.clip(*_MARGINS), to_photo * (to_photo < _CUT_OFF)) * (bottom - top)
    middles = row[:, ::2].mean(axis=1)
    before, after = (
        row[middles < ends[0], 2].max(initial=-np.inf),
        row[middles > ends[1], 0].min(initial=np.inf),
    )
    left, right = (
        max(ends[0] - margins[0], (before + ends[0]) / 2),
        min(ends[1] + margins[1], (after + ends[1]) / 2),
    )
    return [left, top, right, bottom]
