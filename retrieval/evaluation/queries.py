"""Choose the queries of an evaluation: a folder of photos, or the gallery's own against the rest."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from retrieval.arrays import Integers
from retrieval.choices import LabelSource, Stage
from retrieval.cues.cue import Search
from retrieval.errors import LabelError, PhotoError
from retrieval.evaluation.query_set import LabelledQuery, QuerySet
from retrieval.evaluation.report import Evaluation, Scores
from retrieval.folders import find_photos
from retrieval.index.describe import describe_query
from retrieval.index.store import Index
from retrieval.labels import Labels, label_photos, plain
from retrieval.photos import load_photo
from retrieval.progress import Progress
from retrieval.reading import PlateReader
from retrieval.settings import Settings
from retrieval.workers import in_parallel

_CELLS = 300_000  # queries × photos ranked at once


class QuerySource:
    """The labelled queries of a folder or a gallery.

    They are described as they are needed, so a large set never sits in memory.
    """

    def __init__(
        self, index: Index, labels: Labels, reader: PlateReader, folder: Path | None, sample: int
    ) -> None:
        """Without a `folder`, each gallery photo is a query. At most `sample` are used, chosen by a seed."""
        if labels.source is LabelSource.NONE:
            raise LabelError(
                "this gallery has no labels: name its sub-folders or files after their plates, "
                "or index it with --labels folder or --labels name"
            )
        self._index, self._labels, self._reader, self._folder = index, labels, reader, folder
        self.skipped: list[str] = []
        known = sorted({plain(value) for value in labels.values if value})
        self._numbers = {label: number for number, label in enumerate(known)}
        self._gallery_labels = self._number(labels)
        self._sizes = np.bincount(self._gallery_labels[self._gallery_labels >= 0])

        names = find_photos(folder) if folder else index.paths
        plates = (self._number_files(folder, names) if folder else self._gallery_labels).tolist()
        usable = [
            row for row, plate in enumerate(plates) if plate >= 0 and (folder or self._sizes[plate] > 1)
        ]
        if not usable:
            raise self._nothing_to_find()
        chosen = sorted(np.random.default_rng(0).permutation(usable)[:sample].tolist(), key=names.__getitem__)
        self._chosen = [(row, names[row], plates[row]) for row in chosen]
        self._offered, self._usable = len(names), len(usable)
        self._copies: list[str] = []  # queries whose one right answer turned out to be their own byte copy

    @property
    def note(self) -> str:
        """Where the labels came from, and what was sampled or left out."""
        parts = [self._labels.describe()]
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
        return Evaluation(
            [name for part in parts for name in part.queries], stages, self.note, tuple(sorted(self.skipped))
        )

    def prepare(self, progress: Progress) -> QuerySet:
        return QuerySet(list(self._describe(progress)), self._gallery_labels, self.note)

    def _number(self, labels: Labels) -> Integers:
        """Each label's number in the gallery, or -1."""
        return np.array([self._numbers.get(plain(value or ""), -1) for value in labels.values], int)

    def _number_files(self, folder: Path, names: list[str]) -> Integers:
        """Label queries by their folders or by their names, whichever finds more of the gallery's plates."""
        paths = [f"{folder.resolve().name}/{name}" for name in names]  # it may be a single plate's folder
        sources = (self._labels.source, LabelSource.FOLDER, LabelSource.NAME)
        numberings = (self._number(label_photos(paths, source)) for source in sources)
        return max(numberings, key=lambda plates: int((plates >= 0).sum()))

    def _nothing_to_find(self) -> LabelError:
        where = f"{self._folder}: " if self._folder else ""
        return LabelError(f"{where}no query has another photo of its plate in the gallery")

    def _describe(self, progress: Progress) -> Iterator[LabelledQuery]:
        self.skipped, self._copies, count = [], [], 0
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
            if self._folder:
                query = describe_query(
                    load_photo(self._folder / name, name), self._reader, self._index.vocabularies
                )
            else:
                query = self._index.photo(row)
        except PhotoError as error:
            self.skipped.append(str(error))
            return None
        search = Search(self._index, query)
        if (
            self._sizes[plate] == 1
            and search.itself is not None
            and self._gallery_labels[search.itself] == plate
        ):
            self._copies.append(name)
            return None
        return LabelledQuery(name, plate, search)
