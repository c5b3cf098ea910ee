"""Choose the queries of an evaluation: a folder of photos, or the gallery's own against the rest."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from retrieval.arrays import Integers, Pixels
from retrieval.choices import LabelSource, Stage
from retrieval.cues.cue import Search
from retrieval.errors import FolderError, LabelError, NothingToFindError, PhotoError
from retrieval.evaluation.alterations import Alterations
from retrieval.evaluation.made import PREVIEW_SIDE, StandIns, altered_copy, original
from retrieval.evaluation.query_set import LabelledQuery, QuerySet
from retrieval.evaluation.reading import ReadingScores
from retrieval.evaluation.report import Evaluation, Scores
from retrieval.folders import find_photos
from retrieval.index.describe import at_most, describe_query
from retrieval.index.description import Description
from retrieval.index.store import Index
from retrieval.labels import Labels, plain
from retrieval.labels.queries import label_queries
from retrieval.photos import load_photo
from retrieval.progress import Progress
from retrieval.reading import PlateReader
from retrieval.settings import Settings
from retrieval.workers import in_parallel

_CELLS = 300_000  # queries × photos ranked at once


def require_labels(labels: Labels) -> None:
    if labels.source is LabelSource.NONE and not isinstance(labels, StandIns):
        raise LabelError(
            "this gallery has no labels: put a table of files and plates beside its photos, or name its "
            "sub-folders or files after their plates, and index it again; --labels names the source"
        )


class QuerySource:
    """The labelled queries of a folder or a gallery.

    They are described as they are needed, so a large set never sits in memory.
    """

    def __init__(
        self,
        index: Index,
        labels: Labels,
        reader: PlateReader,
        folder: Path | None,
        sample: int,
        harder: Alterations | None = None,
        photos: Path | None = None,
    ) -> None:
        """Without a `folder`, each gallery photo is a query. At most `sample` are used, chosen by a seed.

        With `harder`, each is replaced by an altered copy: of its file in `photos`, or else of its thumbnail.
        """
        require_labels(labels)
        if photos and not photos.is_dir():
            raise FolderError(f"{photos}: no such folder; name the one that was indexed")
        self._harder, self._photos = harder, photos
        self._thumbnails: set[int] = set()  # the gallery photos whose files were not at hand
        self._index, self._labels, self._reader, self._folder = index, labels, reader, folder
        self.skipped: list[str] = []
        known = sorted({plain(value) for value in labels.values if value})
        self._numbers = {label: number for number, label in enumerate(known)}
        self._gallery_labels = self._number(labels)
        self._sizes = np.bincount(self._gallery_labels[self._gallery_labels >= 0])

        names = find_photos(folder) if folder else index.paths
        self._own, self._problems = label_queries(folder, names, labels) if folder else (labels, [])
        plates = self._number(self._own).tolist()
        usable = [
            row for row, plate in enumerate(plates) if plate >= 0 and (folder or self._sizes[plate] > 1)
        ]
        if not usable:
            raise self._nothing_to_find()
        chosen = sorted(np.random.default_rng(0).permutation(usable)[:sample].tolist(), key=names.__getitem__)
        self._chosen = [(row, names[row], plates[row]) for row in chosen]
        self._offered, self._usable = len(names), len(usable)
        self._copies: list[str] = []  # queries whose one right answer turned out to be their own file
        self._read: list[tuple[str, str, list[str]]] = []  # a folder's queries: name, label and plates

    @property
    def note(self) -> str:
        """Where the labels came from, and what was sampled or left out."""
        parts = [self._labels.describe()]
        if self._harder:
            parts.append(
                f"The queries are altered copies ({self._harder.describe()}), and never find their source."
            )
        if self._thumbnails:
            parts.append(f"{len(self._thumbnails)} were made from thumbnails.")
        if corrections := self._index.edits.describe():
            parts.append(corrections)
        if idle := self._offered - self._usable + len(self._copies):
            parts.append(f"{idle} of {self._offered} queries have nothing to find and are left out.")
        if len(self._chosen) < self._usable:
            parts.append(f"A sample of {len(self._chosen)} of {self._usable} queries.")
        if self.skipped:
            parts.append(f"{len(self.skipped)} could not be read.")
        return " ".join(parts)

    def evaluate(self, settings: Settings, progress: Progress) -> Evaluation:
        queries, batch = self._describe(progress), max(_CELLS // len(self._gallery_labels), 1)
        parts = [
            QuerySet(some, self._gallery_labels).evaluate(settings)
            for some in iter(lambda: list(islice(queries, batch)), [])
        ]
        stages = {stage: Scores.join([part.stages[stage] for part in parts]) for stage in Stage}
        names, skipped = [name for part in parts for name in part.queries], sorted(self.skipped)
        problems, corrections = (*skipped, *self._problems), self._index.edits.in_force
        return Evaluation(names, stages, self.note, problems, self._reading_scores(), corrections)

    def prepare(self, progress: Progress) -> QuerySet:
        queries = list(self._describe(progress))
        return QuerySet(queries, self._gallery_labels, self.note, self._usable - len(self._chosen))

    def _reading_scores(self) -> ReadingScores | None:
        if isinstance(self._labels, StandIns):
            return None
        if self._folder or self._harder:
            return ReadingScores.of(self._read)
        return ReadingScores.of_gallery(self._index, self._labels)

    def _number(self, labels: Labels) -> Integers:
        """Each label's number in the gallery, or -1."""
        return np.array([self._numbers.get(plain(value or ""), -1) for value in labels.values], int)

    def _nothing_to_find(self) -> LabelError:
        where = f"{self._folder}: " if self._folder else ""
        return NothingToFindError(f"{where}no query has another photo of its plate in the gallery")

    def _describe(self, progress: Progress) -> Iterator[LabelledQuery]:
        self.skipped, self._copies, self._read, count = [], [], [], 0
        for done, query in enumerate(in_parallel(self._query, self._chosen), 1):
            progress("Searching", done, len(self._chosen))
            if query:
                count += 1
                yield query
        if not count:
            raise LabelError(min(self.skipped)) if self.skipped else self._nothing_to_find()

    def _query(self, entry: tuple[int, str, int]) -> LabelledQuery | None:
        row, name, plate = entry
        try:
            query = self._from_file(self._folder / name, name) if self._folder else self._from_gallery(row)
        except PhotoError as error:
            self.skipped.append(str(error))
            return None
        texts = [each.text for each in query.plates if each.is_plate]
        self._read.append((name, self._own.values[row] or "", texts))
        # A video's frames share their pooled readings, so they would find each other too easily.
        search = Search(self._index, query, allowed=~self._index.frames_like(query.digest))
        if not (search.candidates & (self._gallery_labels == plate)).any():
            self._copies.append(name)
            return None
        return LabelledQuery(name, plate, search)

    def _from_file(self, path: Path, name: str) -> Description:
        photo = load_photo(path, name)
        query = describe_query(photo, self._reader, self._index.vocabularies)
        return query if self._harder is None else self._made(query, at_most(photo.pixels, PREVIEW_SIDE))

    def _from_gallery(self, row: int) -> Description:
        query = self._index.photo(row)
        if self._harder is None:
            return query
        if (pixels := original(self._index, row, self._photos)) is None:
            self._thumbnails.add(row)
        return self._made(query, query.thumbnail if pixels is None else pixels)

    def _made(self, source: Description, pixels: Pixels) -> Description:
        assert self._harder is not None
        copy = altered_copy(source, pixels, self._harder)
        return describe_query(copy, self._reader, self._index.vocabularies)
