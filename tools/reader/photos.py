"""Labelled photos, as the reader's fit and its benchmark take them."""

import csv
import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from retrieval.arrays import Floats
from retrieval.folders import find_photos
from retrieval.reading.readings import Reading, fold

NO_PLATE = "NONE"  # the folder of photos that show none
_SAME_BOX = 0.4  # intersection over union


@dataclass(frozen=True, eq=False)
class Labelled:
    path: Path
    label: str
    box: Floats | None  # the plate's left, top, right and bottom in the photo at its full size

    @property
    def is_held_out(self) -> bool:
        """For a set that is split in two: whether the plate is in the half that no fit may use."""
        return hashlib.sha256(self.label.encode()).digest()[-1] % 2 == 1

    def is_at(self, corners: Floats) -> bool:
        """Whether corners, (4, 2), enclose the labelled box. Without a box, any do."""
        if self.box is None:
            return self.label != NO_PLATE
        boxes = np.array([self.box.reshape(2, 2), [corners.min(axis=0), corners.max(axis=0)]])
        shared = np.prod(np.maximum(boxes[:, 1].min(axis=0) - boxes[:, 0].max(axis=0), 0))
        return bool(shared > _SAME_BOX * (np.prod(boxes[:, 1] - boxes[:, 0], axis=1).sum() - shared))

    def is_spelt(self, reading: Reading) -> bool:
        """Whether the reading's letters and digits are the label's, with O/0 and I/1 merged."""
        read, label = ([ord(sign) for sign in text if sign.isalnum()] for text in (reading.text, self.label))
        return np.array_equal(fold(np.array(read, int)), fold(np.array(label, int)))


def labelled_photos(folder: Path, boxes: Path | None) -> list[Labelled]:
    """The photos of `<plate>/<photo>`. A row of `boxes` has `<folder>/<plate>/<photo>` and four sides."""
    rows = list(csv.reader(boxes.read_text("utf-8").splitlines()))[1:] if boxes else []
    known = {name: np.array(sides, float) for name, *sides in rows}
    return [
        Labelled(folder / name, Path(name).parent.name.upper(), known.get(f"{folder.name}/{name}"))
        for name in find_photos(folder)
    ]
