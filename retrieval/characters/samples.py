"""Labelled characters: all that a k-NN model is made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from retrieval.arrays import Array, Integers, Pixels
from retrieval.characters.glyphs import GLYPH_SIDE, light_ink, refuse_blank, to_glyph
from retrieval.characters.matrices import MATRIX_SIDE, to_matrix


@dataclass(frozen=True, eq=False)
class Samples:
    """Each character in the form that either feature set starts from, so a model can use both."""

    labels: Array  # (n,) str
    glyphs: Pixels  # (n, GLYPH_SIDE, GLYPH_SIDE) uint8
    matrices: Array  # (n, 32, 32) bool
    groups: Integers  # (n,) equal for characters of the same plate, which a split keeps together

    @classmethod
    def of(cls, pairs: Iterable[tuple[Pixels, str]], groups: Iterable[int] | None = None) -> Self:
        """Prepare (picture, label) pairs. Without `groups`, each stands alone."""
        labels, glyphs, matrices = [], [], []
        for picture, label in pairs:
            labels.append(label)
            glyphs.append(to_glyph(light_ink(refuse_blank(picture, f"a sample of {label}"))[0]))
            matrices.append(to_matrix(picture))
        return cls(
            np.array(labels, dtype=str),
            np.array(glyphs, dtype=np.uint8).reshape(-1, GLYPH_SIDE, GLYPH_SIDE),
            np.array(matrices, dtype=bool).reshape(-1, MATRIX_SIDE, MATRIX_SIDE),
            np.fromiter(range(len(labels)) if groups is None else groups, dtype=np.int32),
        )

    def __len__(self) -> int:
        return len(self.labels)

    def select(self, which: Array) -> Self:
        """The samples at these indices, or under this mask."""
        return type(self)(self.labels[which], self.glyphs[which], self.matrices[which], self.groups[which])
