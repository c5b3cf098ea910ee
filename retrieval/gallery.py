"""The Python API: build or open a gallery, search it, evaluate it."""

import os
import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from retrieval.arrays import Pixels
from retrieval.choices import LabelSource, Stage
from retrieval.errors import SettingsError, StorageError
from retrieval.evaluation.queries import QuerySet
from retrieval.evaluation.report import Evaluation, Scores
from retrieval.evaluation.trial import Trial
from retrieval.index.build import BuildReport, build_index
from retrieval.index.describe import describe_query
from retrieval.index.manifest import DESCRIPTORS, REBUILD, outdated, read_manifest
from retrieval.index.records import Record, plates_of
from retrieval.index.snapshot import Snapshot
from retrieval.labels import label_photos, plain
from retrieval.photos import PhotoSource, fit, load_photo
from retrieval.progress import Progress, silent
from retrieval.reading import PlateReader, choose_reader
from retrieval.reading.plates import Plate
from retrieval.search.answer import Answer
from retrieval.search.answering import Search, answer_typed
from retrieval.search.explanation import Explanation, explain
from retrieval.search.grouping import group_by_plate
from retrieval.search.probe import Lookup, Probe
from retrieval.settings import DEFAULT, Settings

Folder = str | os.PathLike[str]

_PREVIEW_SIDE = 800


def build(
    folder: Folder,
    index: Folder,
    *,
    labels: LabelSource | None = None,
    models: Folder | None = None,
    reader: PlateReader | None = None,
    replace: bool = False,
    progress: Progress = silent,
) -> BuildReport:
    """Index a photo folder or a zip of one, or bring its index up to date."""
    return build_index(Path(folder), Path(index), choose_reader(reader, models), labels, progress, replace)


def read_plates(
    photo: PhotoSource, models: Folder | None = None, *, reader: PlateReader | None = None
) -> list[Plate]:
    """A photo's plates and other lines, best first, with corners in pixels of the upright photo."""
    loaded = load_photo(photo)
    scale = np.divide(loaded.size, loaded.pixels.shape[1::-1], dtype=np.float32)
    plates = choose_reader(reader, models).read(loaded.pixels)
    return [replace(plate, corners=plate.corners * scale) for plate in plates]


@dataclass(frozen=True, eq=False)
class Query:
    """A described photo. Searching with it again, under any settings, only ranks."""

    preview: Pixels  # the upright photo, at a size to show
    seconds: float  # how long describing it took
    _gallery: "Gallery" = field(repr=False)
    _record: Record = field(repr=False)
    _searches: dict[int | None, Search] = field(default_factory=dict, repr=False)

    @property
    def size(self) -> tuple[int, int]:
        """The upright photo's width and height, in which its plates' corners are given."""
        width, height = self._record["file"]["size"][0].tolist()
        return width, height

    @property
    def plates(self) -> list[Plate]:
        return plates_of(self._record)

    def search(self, settings: Settings = DEFAULT, plate: int | None = None) -> Answer:
        """`plate` picks one of `plates`; by default the likeliest leads and the others count less."""
        return self._search(plate).answer(settings)

    def explain(self, photo: int, settings: Settings = DEFAULT, plate: int | None = None) -> Explanation:
        """The evidence for a result's `photo`."""
        return explain(self._search(plate).probe, self.preview, photo, settings.region)

    def _search(self, plate: int | None) -> Search:
        if plate not in self._searches:
            if plate is not None and not 0 <= plate < len(self._record["plates"]):
                raise SettingsError(f"no such plate: {len(self._record['plates'])} were read in the photo")
            self._searches[plate] = Search(
                Probe(self._gallery.lookup, self._record, plate), self._gallery.labels
            )
        return self._searches[plate]


class Gallery:
    """An index as it stood when it was opened. Threads can share one."""

    def __init__(self, snapshot: Snapshot, reader: PlateReader) -> None:
        self._snapshot, self._reader = snapshot, reader
        self.paths = [names[0] for names in snapshot.paths]
        self.labels = label_photos(self.paths, snapshot.manifest.labels)
        self.lookup = Lookup(snapshot)

    @classmethod
    def open(
        cls, index: Folder, models: Folder | None = None, *, reader: PlateReader | None = None
    ) -> "Gallery":
        snapshot, reader = Snapshot.open(Path(index)), choose_reader(reader, models)
        if snapshot.manifest.reader != reader.identity:
            raise StorageError(
                f"{index}: made with another reader model; name that model's folder, or {REBUILD}"
            )
        if snapshot.manifest.descriptors != DESCRIPTORS:
            raise outdated(Path(index))
        return cls(snapshot, reader)

    def __len__(self) -> int:
        return len(self.paths)

    def is_current(self) -> bool:
        """False once the index has been updated; open it again to see the change."""
        return read_manifest(self._snapshot.index) == self._snapshot.manifest

    def search(self, photo: PhotoSource, settings: Settings = DEFAULT, plate: int | None = None) -> Answer:
        """Rank the gallery for a photo's file or bytes."""
        return self.describe(photo).search(settings, plate)

    def search_text(self, typed: str, settings: Settings = DEFAULT) -> Answer:
        """Rank the gallery for a typed plate, where `?` is any one character and `*` any run of them."""
        return answer_typed(self.lookup, self.labels, typed, settings)

    def describe(self, photo: PhotoSource, name: str | None = None) -> Query:
        """Do the slow half of a search. `name` stands for the photo in error messages."""
        started = time.perf_counter()
        loaded = load_photo(photo, name)
        record = describe_query(loaded, self._reader, self._snapshot.vocabularies)
        preview = (
            loaded.pixels if max(loaded.pixels.shape) <= _PREVIEW_SIDE else fit(loaded.pixels, _PREVIEW_SIDE)
        )
        return Query(preview, time.perf_counter() - started, self, record)

    def as_query(self, photo: int) -> Query:
        """A gallery photo as a query, from what the index holds of it."""
        return Query(load_photo(self.thumbnail(photo)).pixels, 0.0, self, self._snapshot.record(photo))

    def thumbnail(self, photo: int) -> bytes:
        """As WebP."""
        return self._snapshot.rows("thumbnail", photo).tobytes()

    @cached_property
    def groups(self) -> dict[str | None, list[int]]:
        """Photos by label or, without labels, by the plate read in them. None holds the rest."""
        if self.labels.source is LabelSource.NONE:
            return group_by_plate(self.lookup)
        groups: dict[str | None, list[int]] = {}
        for photo, label in enumerate(self.labels.values):
            groups.setdefault(label and plain(label), []).append(photo)
        return groups

    def grade(self, answer: Answer, label: str) -> dict[Stage, Scores]:
        """One answer's metrics at each stage's k. It is empty if the gallery has nothing to find."""
        right = np.zeros(len(self), bool)
        if self.labels.source is not LabelSource.NONE:
            right[self.groups.get(plain(label), [])] = True
        hits = {stage: right[ranking.photos][None] for stage, ranking in answer.stages.items()}
        return {stage: Scores.of(hit, answer.stages[stage].shown) for stage, hit in hits.items() if hit.any()}

    def evaluate(
        self,
        settings: Settings = DEFAULT,
        queries: Folder | None = None,
        sample: int = 2000,
        progress: Progress = silent,
    ) -> Evaluation:
        """Score a query folder or, without one, each gallery photo against the rest."""
        return self._query_set(queries, sample).evaluate(settings, progress)

    def trial(self, queries: Folder | None = None, sample: int = 120, progress: Progress = silent) -> Trial:
        """Prepare labelled queries for evaluating, sweeping and tuning many settings."""
        return self._query_set(queries, sample).trial(progress)

    def _query_set(self, queries: Folder | None, sample: int) -> QuerySet:
        return QuerySet(self.lookup, self.labels, self._reader, Path(queries) if queries else None, sample)
