"""Read plates and characters off the maps that the locator's network gives. docs/locator.md lists them."""

import string
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from retrieval.arrays import Floats, Integers

CLASSES = string.digits + string.ascii_uppercase  # one more class stands for any other character
UPSIDE_DOWN = len(CLASSES) + 1  # the network's last class: any character that is upside down
_PLATE_STRIDE, _CHARACTER_STRIDE = 8, 4
_LEAST_CHARACTER = 0.25  # a quarter of a clear character's score
_NO_INVERSION = -2.0  # the logit of the share of characters that are upside down in training
_OUTWARD = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2


class CentralPlate(NamedTuple):
    """A plate in a close look, in that picture's pixels."""

    logit: float
    corners: Floats  # (4, 2) clockwise
    characters: Floats  # (n, 4, 2)
    scores: Floats  # (n,)
    classes: Floats  # (n, 37)
    inversion: float  # the characters' mean logit of being upside down


@dataclass(frozen=True, eq=False)
class Maps:
    """The network's outputs for one picture. All positions are in that picture's pixels."""

    plates: Floats  # (13, height / 8, width / 8)
    characters: Floats  # (5, height / 4, width / 4)
    classes: Floats  # (38, height / 8, width / 8)

    def central_plate(self) -> CentralPlate:
        """The plate at the best cell of the picture's middle half, with the characters that lie on it."""
        top, left = (count // 4 for count in self.plates.shape[1:])
        middle = self.plates[0, top:-top, left:-left]
        row, column = divmod(int(middle.argmax()), middle.shape[1])
        score, corners = _plate_at(self.plates, top + row, left + column)
        boxes, scores, classes = self._characters()
        on_plate = [cv2.pointPolygonTest(corners, box.mean(axis=0).tolist(), False) > 0 for box in boxes]
        boxes, scores, classes = boxes[on_plate], scores[on_plate], classes[on_plate]
        inverted = classes[:, UPSIDE_DOWN].clip(1e-3, 1 - 1e-3)
        inversion = (
            np.log(inverted / (1 - inverted)) @ scores / scores.sum() if len(boxes) > 1 else _NO_INVERSION
        )
        upright = classes[:, :UPSIDE_DOWN] + 1e-9
        upright /= upright.sum(axis=1, keepdims=True)
        return CentralPlate(score, corners, boxes, scores, upright, float(inversion))

    def _characters(self) -> tuple[Floats, Floats, Floats]:
        """Each character's corners (n, 4, 2), score (n,) and probability of each class (n, 38)."""
        cells = _peaks(self.characters[0], logit(_LEAST_CHARACTER))
        values = self.characters[:, cells[:, 0], cells[:, 1]].T
        centres = (cells[:, ::-1] + 0.5 + values[:, 1:3]) * _CHARACTER_STRIDE
        sizes = np.exp(values[:, 3:]) * _CHARACTER_STRIDE
        # A tall character can peak twice. The better peak comes first, and holds the other's centre.
        holds = (np.abs(centres[:, None] - centres) < 0.4 * sizes[:, None]).all(axis=2)
        kept = ~np.triu(holds, 1).any(axis=0)
        corners = centres[kept, None] + sizes[kept, None] * _OUTWARD
        return corners, sigmoid(values[kept, 0]), self._classes_at(centres[kept])

    def _classes_at(self, centres: Floats) -> Floats:
        """Interpolated between the four nearest cells, as in training."""
        columns, rows = (
            np.maximum(1 - np.abs(places[:, None] / _PLATE_STRIDE - 0.5 - np.arange(count)), 0)
            for places, count in zip(centres.T, self.classes.shape[:0:-1], strict=True)
        )
        logits = (self.classes @ columns.T * rows.T).sum(axis=1).T
        powers = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(powers / powers.sum(axis=1, keepdims=True), np.float32)


def plate_peaks(plates: Floats, least: float) -> Iterator[tuple[float, Floats]]:
    """The logit and the corners, (4, 2), at each peak of a plate map that reaches `least`, best first."""
    return (_plate_at(plates, row, column) for row, column in _peaks(plates[0], least).tolist())


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _plate_at(plates: Floats, row: int, column: int) -> tuple[float, Floats]:
    values = plates[:, row, column]
    centre = (np.array([column, row]) + 0.5) * _PLATE_STRIDE
    corners = np.roll(centre + values[1:9].reshape(4, 2), -int(values[9:].argmax()), axis=0)
    return float(values[0]), corners.astype(np.float32)


def _peaks(logits: Floats, least: float) -> Integers:
    """The row and column, (n, 2), of each cell that no neighbour beats, best first."""
    cells = np.argwhere((logits >= least) & (logits == cv2.dilate(logits, np.ones((3, 3), np.uint8))))
    return cells[np.argsort(-logits[cells[:, 0], cells[:, 1]], kind="stable")]
