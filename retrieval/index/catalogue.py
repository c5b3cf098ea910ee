"""Facts about each file, as opposed to its content. Byte copies are several files of one photo."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from itertools import chain, pairwise, repeat
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np


class File(NamedTuple):
    """A new fact is a new field with a default, which the files of older indexes then have."""

    path: str  # relative to the gallery's folder
    stamp: int = 0  # changes whenever the file does
    label: str | None = None
    time: str | None = None  # of the capture, by the camera's clock: 2024-05-17T08:30:00
    camera: str | None = None
    offset: float | None = None  # for a video's frame, the seconds since the video's start

    @property
    def name(self) -> str:
        """The path and, for a frame, its offset as a link to the video would give it: `gate.mp4#t=1.50`."""
        return self.path if self.offset is None else f"{self.path}#t={self.offset:.3f}".removesuffix("0")

    def at(self, offset: float) -> "File":
        """The frame at another offset in this file's video."""
        later = timedelta(seconds=int(offset) - int(self.offset or 0))
        time = self.time and (datetime.fromisoformat(self.time) + later).isoformat()
        return self._replace(time=time, offset=offset)


class Catalogue:
    """The files of every photo, in the photos' order. It keeps a list for each fact, as its JSON does."""

    def __init__(self, columns: dict[str, list[Any]]) -> None:
        self.columns = columns
        self._starts = np.cumulative_sum(np.bincount(columns["photo"]), include_initial=True)

    @classmethod
    def of(cls, photos: Iterable[Sequence[File]]) -> "Catalogue":
        photos = list(photos)
        files = list(chain.from_iterable(photos))
        columns: dict[str, list[Any]] = {"photo": [photo for photo, own in enumerate(photos) for _ in own]}
        columns |= {fact: list(map(attrgetter(fact), files)) for fact in File._fields}
        return cls({fact: values for fact, values in columns.items() if values.count(None) < len(values)})

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, photo: int) -> list[File]:
        """A photo's own file, then its byte copies."""
        return self._files(self._starts.item(photo), self._starts.item(photo + 1))

    def __iter__(self) -> Iterator[list[File]]:
        files = self._files(0, self._starts.item(-1))
        return (files[start:end] for start, end in pairwise(self._starts.tolist()))

    @cached_property
    def paths(self) -> list[str]:
        """The name of each photo's own file."""
        paths = self.facts("path")
        if "offset" not in self.columns:
            return paths
        return [
            File(path, offset=offset).name for path, offset in zip(paths, self.facts("offset"), strict=True)
        ]

    @cached_property
    def copies(self) -> dict[int, list[str]]:
        """The paths of the byte copies, for each photo that has any."""
        photos = np.flatnonzero(np.diff(self._starts) > 1).tolist()
        return {photo: [file.path for file in self[photo][1:]] for photo in photos}

    def facts(self, fact: str) -> list[Any]:
        """One of `File`'s fields for each photo: its own file's, or else that of the first copy with one."""
        if fact not in self.columns:
            return [None] * len(self)
        if len(self.columns[fact]) == len(self):
            return list(self.columns[fact])
        values = [self.columns[fact][row] for row in self._starts[:-1].tolist()]
        for photo in np.flatnonzero(np.diff(self._starts) > 1).tolist():
            copies = self.columns[fact][self._starts[photo] : self._starts[photo + 1]]
            values[photo] = next((value for value in copies if value is not None), None)
        return values

    def _files(self, start: int, end: int) -> list[File]:
        columns = (
            self.columns[fact][start:end] if fact in self.columns else repeat(File._field_defaults[fact])
            for fact in File._fields
        )
        return list(map(File, *columns))
