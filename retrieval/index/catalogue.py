"""Facts about each file, as opposed to its content. Byte copies are several files of one photo."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np


class File(NamedTuple):
    """A new fact is a new field with a default, which the files of older indexes then have."""

    path: str  # relative to the gallery's folder
    stamp: int = 0  # changes whenever the file does


class Catalogue:
    """The files of every photo, in the photos' order. It keeps a list for each fact, as its JSON does."""

    def __init__(self, columns: dict[str, list[Any]]) -> None:
        self.columns = columns
        self._starts = np.cumulative_sum(np.bincount(columns["photo"]), include_initial=True)

    @classmethod
    def of(cls, photos: Iterable[Iterable[File]]) -> "Catalogue":
        rows = [(photo, *file) for photo, files in enumerate(photos) for file in files]
        return cls(dict(zip(("photo", *File._fields), map(list, zip(*rows, strict=True)), strict=True)))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, photo: int) -> list[File]:
        """A photo's own file, then its byte copies."""
        facts = [fact for fact in File._fields if fact in self.columns]
        return [
            File(**{fact: self.columns[fact][row] for fact in facts})
            for row in range(self._starts[photo], self._starts[photo + 1])
        ]

    @cached_property
    def paths(self) -> list[str]:
        """The path of each photo's own file."""
        return [self.columns["path"][row] for row in self._starts[:-1].tolist()]
