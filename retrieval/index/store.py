"""An index as it stood when it was opened. A later update cannot disturb it."""

import io
import json
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from retrieval.arrays import Array, Mask
from retrieval.caching import Caching
from retrieval.errors import StorageError
from retrieval.features.vocabulary import Vocabularies, Vocabulary
from retrieval.index import format1
from retrieval.index.catalogue import Catalogue, File
from retrieval.index.contents import open_contents
from retrieval.index.description import Description
from retrieval.index.edits import Edits
from retrieval.index.manifest import Manifest, damaged, read_manifest
from retrieval.index.segment import Segment
from retrieval.index.tables import Table
from retrieval.videos.files import DIGEST_DIGITS

# NumPy reads an array's header with `ast`, which in Python 3.11 can fail when two threads use it at once.
_parsing = threading.Lock()


class Index(Caching):
    """Photos are numbered through the segments, in order. Threads may search one index at once."""

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        vocabularies: Vocabularies,
        segments: Sequence[Segment],
        catalogues: Sequence[Catalogue],
    ) -> None:
        super().__init__()
        self.folder, self.manifest, self.vocabularies = folder, manifest, vocabularies
        self.segments, self.catalogues = segments, catalogues
        self.edits = Edits()
        self._unedited: Index | None = None
        self.starts = list(accumulate(map(len, segments), initial=0))
        self.paths = [path for catalogue in catalogues for path in catalogue.paths]

    @classmethod
    def open(cls, folder: Path, thorough: bool = False) -> "Index":
        """`thorough` checks every byte, however large the index."""
        while True:
            manifest = read_manifest(folder)
            try:
                return cls.load(folder, manifest, thorough)
            except FileNotFoundError as error:
                if read_manifest(folder) == manifest:  # or else a writer has just replaced that file
                    raise damaged(folder, f"{Path(error.filename).name} is missing") from None
            except (LookupError, TypeError, ValueError):
                raise damaged(folder, "its tables do not fit its manifest") from None
            except OSError as error:
                raise StorageError(f"{folder}: {error.strerror}") from None

    @classmethod
    def load(cls, folder: Path, manifest: Manifest, thorough: bool = False) -> "Index":
        """The index that a manifest describes, whether or not that has been committed."""
        columns = json.loads(bytes(open_contents(folder, manifest.catalogue, thorough)[:]))
        catalogue = Catalogue(format1.catalogue(columns) if manifest.format == 1 else columns)
        with (
            _parsing,
            np.load(io.BytesIO(open_contents(folder, manifest.vocabularies, thorough)[:])) as trees,
        ):
            vocabularies = Vocabularies(*(Vocabulary(trees[name]) for name in Vocabularies._fields))
        segments = [Segment.open(folder, stored, vocabularies, thorough) for stored in manifest.segments]
        return cls(folder.absolute(), manifest, vocabularies, segments, [catalogue])

    def with_photos(self, photos: Sequence[tuple[File, Description]], tables: Sequence[Table]) -> "Index":
        """This index and a few more photos, in memory. The two share all that they have in common."""
        new = {photo.digest: (file, photo) for file, photo in photos if self.find(photo.digest) is None}
        if not new:
            return self
        files, descriptions = zip(*(new[digest] for digest in sorted(new)), strict=True)
        for description in descriptions:
            description.vocabularies = self.vocabularies
        segments = [*self.segments, Segment.of(descriptions, tables)]
        catalogues = [*self.catalogues, Catalogue.of([file] for file in files)]
        joined = Index(self.folder, self.manifest, self.vocabularies, segments, catalogues)
        return joined.with_edits(self.edits) if self.edits.corrections else joined

    def with_edits(self, edits: Edits) -> "Index":
        """This index as corrected. The two share their segments."""
        edited = Index(self.folder, self.manifest, self.vocabularies, self.segments, self.catalogues)
        edited.edits, edited._unedited = edits, self.unedited
        return edited

    @property
    def unedited(self) -> "Index":
        return self._unedited or self

    def __len__(self) -> int:
        return self.starts[-1]

    def photo(self, number: int) -> Description:
        segment, place = self.locate(number)
        return self.edits.photo(number, segment.photo(place))

    def rows(self, table: Table, photos: Iterable[int]) -> list[Array]:
        """Each photo's rows in one table. It gives what `photo` does, but sooner."""
        if self.edits.first_plates:
            return [self.photo(number).rows(table) for number in photos]
        return [segment.rows(place, table) for segment, place in map(self.locate, photos)]

    def locate(self, photo: int) -> tuple[Segment, int]:
        """A photo's segment, and its number in that."""
        place = bisect_right(self.starts, photo) - 1
        return self.segments[place], photo - self.starts[place]

    def files(self, photo: int) -> list[File]:
        """A photo's own file, then its byte copies."""
        for catalogue in self.catalogues[:-1]:
            if photo < len(catalogue):
                return catalogue[photo]
            photo -= len(catalogue)
        return self.catalogues[-1][photo]

    def facts(self, fact: str) -> list[Any]:
        """One of `File`'s fields, for each photo."""
        return self.cached(_facts, fact)

    def find(self, digest: str) -> int | None:
        """The photo with these very bytes."""
        for start, segment in zip(self.starts, self.segments, strict=False):
            if (number := segment.find(digest)) is not None:
                return start + number
        return None

    def frames_like(self, digest: str) -> Mask:
        """(photos,) which are frames of the same video as the frame with this digest."""
        return self.join(lambda segment: segment.starting_with(digest[:DIGEST_DIGITS]))

    def join(self, values: Callable[[Segment], Array]) -> Array:
        """Each segment's values, one after another."""
        parts = [values(segment) for segment in self.segments]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def is_outdated(self, reader: str, tables: Sequence[Table]) -> bool:
        """Whether another reader, or another version of a table, described the photos."""
        is_current = all(segment.is_current(table) for segment in self.segments for table in tables)
        return self.manifest.reader != reader or not is_current


def _facts(index: Index, fact: str) -> list[Any]:
    return [value for catalogue in index.catalogues for value in catalogue.facts(fact)]
