"""A gallery: open it, search it, list its plates and evaluate it."""

import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from retrieval.arrays import Mask
from retrieval.building import TABLES
from retrieval.choices import LabelSource, Stage
from retrieval.cues.appearance import ASMK
from retrieval.cues.colour import COLOURS
from retrieval.errors import SettingsError
from retrieval.evaluation.alterations import Alterations
from retrieval.evaluation.made import PREVIEW_SIDE, StandIns, altered_copy, original
from retrieval.evaluation.queries import QuerySource, require_labels
from retrieval.evaluation.query_set import QuerySet
from retrieval.evaluation.reading import ReadingScores
from retrieval.evaluation.report import Evaluation, Scores
from retrieval.folders import Folder
from retrieval.index.catalogue import File
from retrieval.index.corrections import Correction, read_corrections
from retrieval.index.describe import as_draft, at_most, describe_query
from retrieval.index.description import Description
from retrieval.index.facts import labels_of
from retrieval.index.manifest import read_manifest
from retrieval.index.store import Index
from retrieval.index.tables import THUMBNAIL
from retrieval.labels import Labels, plain
from retrieval.photos import Photo, PhotoSource, digest_of, load_photo
from retrieval.progress import Progress, silent
from retrieval.query import Query
from retrieval.reading import PlateReader, choose_reader
from retrieval.search.answers import answer_typed
from retrieval.search.grouping import groups_of
from retrieval.search.results import Answer
from retrieval.settings import DEFAULT, Settings
from retrieval.sightings.applying import corrected
from retrieval.sightings.captures import Captures, Moment
from retrieval.sightings.correcting import Corrector, group_named
from retrieval.sightings.lists import Check, split_plates
from retrieval.sightings.table import PlateRow, Visit, plate_rows, visits_of
from retrieval.videos import Pass, is_video, read_clip


class Gallery:
    """The photos of an index, as it stood when it was opened. Threads may search one at once."""

    def __init__(
        self, index: Index, reader: PlateReader, labels: Labels, allowed: Mask | None = None
    ) -> None:
        self.index, self.reader, self.labels, self._allowed = index, reader, labels, allowed
        self.paths = index.paths

    @classmethod
    def open(
        cls, index: Folder, models: Folder | None = None, *, reader: PlateReader | None = None
    ) -> "Gallery":
        opened, corrections = Index.open(Path(index)), read_corrections(Path(index))
        return cls(corrected(opened, corrections), choose_reader(reader, models), labels_of(opened))

    def __len__(self) -> int:
        return len(self.paths)

    def is_current(self) -> bool:
        """False once the index has been updated or corrected; open it again to see the change."""
        folder = self.index.folder
        return (read_manifest(folder), read_corrections(folder)) == (self.index.manifest, self.corrections)

    def is_outdated(self) -> bool:
        """Whether another reader or release described the photos. `build` then describes them again."""
        return self.index.is_outdated(self.reader.identity, TABLES)

    def with_photos(self, photos: Mapping[str, PhotoSource | Query | Description]) -> "Gallery":
        """This gallery and a few more photos, by name, which are held in memory and have no labels.

        This gallery stays as it is, and the new one shares its tables and look-ups.
        """
        drafts = []
        for name, photo in photos.items():
            described = photo if isinstance(photo, Description) else self.describe(photo, name).description
            drafts.append((File(name), as_draft(described, TABLES)))
        index = self.index.with_photos(drafts, TABLES)
        added = len(index) - len(self)
        labels = replace(self.labels, values=self.labels.values + (None,) * added)
        allowed = None if self._allowed is None else np.pad(self._allowed, (0, added), constant_values=True)
        return Gallery(index, self.reader, labels, allowed)

    def among(self, photos: Iterable[int]) -> "Gallery":
        """This gallery, with its searches limited to some of its photos."""
        allowed = np.zeros(len(self), bool)
        allowed[list(photos)] = True
        return Gallery(self.index, self.reader, self.labels, allowed & self._candidates)

    def within(
        self, since: Moment | None = None, until: Moment | None = None, cameras: Iterable[str] | str = ()
    ) -> "Gallery":
        """This gallery, with its searches limited to a time and to some cameras."""
        return self.among(np.flatnonzero(self.captures.within(since, until, cameras)).tolist())

    @property
    def captures(self) -> Captures:
        """The photos' times and cameras."""
        return self.index.cached(Captures)

    def search(
        self, photo: PhotoSource | Query, settings: Settings = DEFAULT, plate: int | None = None
    ) -> Answer:
        """Rank the gallery for a photo's file or bytes."""
        return self.describe(photo).search(settings, plate)

    def search_text(self, typed: str, settings: Settings = DEFAULT) -> Answer:
        """Rank the gallery for a typed plate, where `?` is any one character and `*` any run of them."""
        return answer_typed(self.index, self.labels, typed, settings, self._candidates)

    def check(self, plates: Iterable[str] | str) -> list[Check]:
        """Whether each of some typed plates, or of a pasted list, was seen. A bad entry spoils no other."""
        checks = []
        for plate in split_plates(plates) if isinstance(plates, str) else plates:
            try:
                checks.append(Check.of(self.index, plate, self.search_text(plate)))
            except SettingsError as error:
                checks.append(Check(plate, error=str(error)))
        return checks

    def plates(self) -> list[PlateRow]:
        """The table of plates: a row for each, with when and where it was seen. Labels play no part."""
        if self._allowed is None:
            return list(self.index.cached(plate_rows, None))
        return plate_rows(self.index, self._allowed)

    def unread(self) -> list[int]:
        """The photos that are in no row of `plates`."""
        return list(np.flatnonzero(self.index.cached(groups_of).unread & self._candidates).tolist())

    def visits(self, plate: str) -> list[Visit]:
        """The visits of one row of `plates`, in the order of their times."""
        return visits_of(self.index, group_named(self.index, plate), self._allowed)

    @property
    def corrections(self) -> tuple[Correction, ...]:
        return self.index.edits.corrections

    @property
    def correct(self) -> "Corrector[Gallery]":
        """`gallery = gallery.correct.retype("AB1Z3", "AB123")`; also no_plate, merge, part and undo."""
        return Corrector(self.index, self._corrected_again)

    def describe(self, photo: PhotoSource | Query, name: str | None = None) -> Query:
        """Do the slow half of a search. `name` stands for the photo in error messages.

        A query of a gallery that shares this one's index is taken over without being described again.
        A video stands for the plate that it shows for longest.
        """
        if isinstance(photo, Query):
            if photo.index.vocabularies is not self.index.vocabularies:
                raise SettingsError("the query was described for another index; describe its photo again")
            return replace(photo, index=self.index, labels=self.labels, allowed=self._allowed)
        started = time.perf_counter()
        if is_video(photo):
            with read_clip(photo, self.reader, name) as clip:
                return self._query(*clip.best_photo(clip.longest), started, clip.longest)
        return self._query(load_photo(photo, name), self.reader, started)

    def describe_video(
        self, video: PhotoSource, name: str | None = None, progress: Progress = silent
    ) -> Iterator[Query]:
        """A query for each plate's pass through a video, or for its first frame if it shows no plate."""
        with read_clip(video, self.reader, name, progress) as clip:
            for seen in clip.passes or (None,):
                yield self._query(*clip.best_photo(seen), time.perf_counter(), seen)

    def as_query(self, photo: int, photos: Folder | None = None) -> Query:
        """A gallery photo as a query. Its preview is its thumbnail or its file in `photos`."""
        description = self.index.photo(photo)
        pixels = original(self.index, photo, Path(photos) if photos else None)
        preview = description.thumbnail if pixels is None else pixels
        return Query(description, preview, 0.0, self.index, self.labels, self._allowed)

    def alter(
        self, query: Query, harder: Alterations, plate: int | None = None, *, finds_source: bool = False
    ) -> Query:
        """A query's preview, altered around one of its plates and described afresh.

        The copy finds neither the photo nor the video that it was made from, unless it `finds_source`.
        """
        started = time.perf_counter()
        copy = altered_copy(query.description, query.preview, harder, query.plate_number(plate) or 0)
        if finds_source:
            copy = replace(copy, digest=digest_of(copy.pixels.tobytes()))
        others = np.flatnonzero(~self.index.frames_like(copy.digest)).tolist()
        return self.among(others)._query(copy, self.reader, started)

    def thumbnail(self, photo: int) -> bytes:
        """As WebP."""
        return self.index.photo(photo).rows(THUMBNAIL).tobytes()

    @cached_property
    def groups(self) -> dict[str | None, list[int]]:
        """Photos by label or, without labels, by the plate read in them. None holds the rest."""
        if self.labels.source is LabelSource.NONE:
            return self.index.cached(groups_of).by_name()
        groups: dict[str | None, list[int]] = {}
        for photo, label in enumerate(self.labels.values):
            groups.setdefault(label and plain(label), []).append(photo)
        return groups

    def grade(self, answer: Answer, label: str) -> dict[Stage, Scores]:
        """One answer's metrics at each stage, all at the final k. It is empty if there is nothing to find."""
        right = np.zeros(len(self), bool)
        if self.labels.source is not LabelSource.NONE:
            right[self.groups.get(plain(label), [])] = True
        hits = {stage: right[ranking.photos][None] for stage, ranking in answer.stages.items()}
        return {stage: Scores.of(hit, answer.final.shown) for stage, hit in hits.items() if hit.any()}

    def evaluate(
        self,
        settings: Settings = DEFAULT,
        queries: Folder | None = None,
        sample: int = 2000,
        progress: Progress = silent,
        *,
        harder: Alterations | None = None,
        photos: Folder | None = None,
    ) -> Evaluation:
        """Score a query folder or, without one, each gallery photo against the rest.

        `harder` alters each query first. A gallery photo is then taken from the indexed folder, if `photos`
        names it, and else from its thumbnail. Where labels are missing, the groups of read plates stand in.
        """
        return self._query_source(queries, sample, harder, photos).evaluate(settings, progress)

    def evaluate_reading(self) -> ReadingScores:
        """Compare every labelled photo's reading with its label."""
        require_labels(self.labels)
        return ReadingScores.of_gallery(self.index, self.labels)

    def query_set(
        self,
        queries: Folder | None = None,
        sample: int = 120,
        progress: Progress = silent,
        *,
        harder: Alterations | None = None,
        photos: Folder | None = None,
    ) -> QuerySet:
        """Prepare the queries of `evaluate` for evaluating, sweeping and tuning many settings."""
        return self._query_source(queries, sample, harder, photos).prepare(progress)

    @property
    def _candidates(self) -> Mask:
        return np.ones(len(self), bool) if self._allowed is None else self._allowed

    def _corrected_again(self) -> "Gallery":
        index = corrected(self.index.unedited, read_corrections(self.index.folder))
        return Gallery(index, self.reader, self.labels, self._allowed)

    def _query(self, photo: Photo, reader: PlateReader, started: float, seen: Pass | None = None) -> Query:
        description = describe_query(photo, reader, self.index.vocabularies, [ASMK], [COLOURS])
        preview, seconds = at_most(photo.pixels, PREVIEW_SIDE), time.perf_counter() - started
        return Query(description, preview, seconds, self.index, self.labels, self._allowed, seen)

    def _query_source(
        self, queries: Folder | None, sample: int, harder: Alterations | None, photos: Folder | None
    ) -> QuerySource:
        labels = self.labels
        if harder is not None and labels.source is LabelSource.NONE and not queries:
            labels = StandIns.of(self.groups, len(self))
        folder, originals = (Path(each) if each else None for each in (queries, photos))
        return QuerySource(self.index, labels, self.reader, folder, sample, harder, originals)
