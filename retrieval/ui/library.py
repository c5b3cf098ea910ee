"""A gallery with all that the pages remember about it. Dropping the library drops all of that."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from statistics import median

from retrieval.choices import LabelSource
from retrieval.errors import PhotoError
from retrieval.folders import find_photos
from retrieval.gallery import Gallery
from retrieval.labels import label_photos
from retrieval.locations import DEMO_QUERIES
from retrieval.photos import load_photo
from retrieval.progress import Progress
from retrieval.ui import locks
from retrieval.ui.examples import CLEAREST, EXAMPLES, OPENING, QUERY_SETS, Example
from retrieval.ui.limits import check_upload
from retrieval.ui.pictures import webp_address
from retrieval.ui.study import Study
from retrieval.ui.subjects import Described, Kind, Subject

_REMEMBERED_QUERIES = 16
_SAMPLE = 24  # photos are numbered by digest, so the first few are as good as a random sample
_OWN_EXAMPLES = 4
_WIDEST_CARD = 2.0


class Library:
    """Threads can share one. It never holds a visitor's query photo."""

    def __init__(self, gallery: Gallery, queries: Path | None = None, is_demo: bool = False) -> None:
        self.gallery, self.is_demo = gallery, is_demo
        self.is_labelled = gallery.labels.source is not LabelSource.NONE
        self._queries = queries
        self._sample = range(min(len(gallery), _SAMPLE))
        self._studies: dict[str, Study] = {}
        self.describe = lru_cache(_REMEMBERED_QUERIES)(self._describe)

    @cached_property
    def examples(self) -> dict[str, Example]:
        """The demo's story, or else the gallery photos whose plates read best."""
        if self._has_story:
            return EXAMPLES
        best = sorted(self._sample, key=self._legibility, reverse=True)[:_OWN_EXAMPLES]
        return {
            str(number): Example(f"Example {number}", self.gallery.paths[photo], "")
            for number, photo in enumerate(best, 1)
        }

    @property
    def opening(self) -> Subject:
        return Subject(Kind.EXAMPLE, OPENING if self._has_story else "1")

    @property
    def clearest(self) -> Subject:
        return Subject(Kind.EXAMPLE, CLEAREST if self._has_story else "1")

    def holds(self, subject: Subject) -> bool:
        """A name from a link is only ever looked up in these lists, so it cannot lead to any other file."""
        match subject.kind:
            case Kind.EXAMPLE:
                return subject.name in self.examples
            case Kind.QUERY:
                return subject.name in self._query_paths
            case Kind.PHOTO:
                return subject.name in self._numbers
        return True

    def describe_upload(self, subject: Subject) -> Described:
        check_upload(subject.data, subject.name)
        return self._describe_file(subject.data, subject.name)

    def thumbnail(self, photo: int) -> str:
        return webp_address(self.gallery.thumbnail(photo))

    @cached_property
    def aspect(self) -> float:
        """One shape for every card, so that grids are even: the usual photo's, within reason."""
        sizes = (load_photo(self.gallery.thumbnail(photo)).size for photo in self._sample)
        return min(max(median(width / height for width, height in sizes), 1), _WIDEST_CARD)

    @cached_property
    def query_sets(self) -> dict[str, str | None]:
        """By title, each one's place in the query folder. None is each gallery photo against the rest."""
        folders = QUERY_SETS if self._has_story else {"Query folder": "."} if self._queries else {}
        return {**folders, "Gallery photos": None}

    def study(self, title: str, progress: Progress) -> Study:
        """One of `query_sets`, described at its first use."""
        if title not in self._studies:
            with locks.long_job(progress):
                if title not in self._studies:  # or else the visitor before has just done it
                    self._studies[title] = self._prepare(self.query_sets[title], progress)
        return self._studies[title]

    @property
    def _has_story(self) -> bool:
        return self.is_demo and self._queries == DEMO_QUERIES

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {path: photo for photo, path in enumerate(self.gallery.paths)}

    @cached_property
    def _query_paths(self) -> Sequence[str]:
        return find_photos(self._queries) if self._queries else []

    def _legibility(self, photo: int) -> float:
        return max((plate.quality for plate in self.gallery.as_query(photo).plates), default=0)

    def _describe(self, subject: Subject) -> Described:
        if not self.holds(subject):
            raise PhotoError(f"{subject.name}: no such photo")
        kind, path = subject.kind, subject.name
        if kind is Kind.EXAMPLE:
            kind, path = Kind.QUERY if self._has_story else Kind.PHOTO, self.examples[path].path
        if kind is Kind.QUERY and self._queries:
            return self._describe_file(self._queries / path, path)
        photo = self._numbers[path]
        return Described(self.gallery.as_query(photo), path, self.gallery.labels.values[photo])

    def _describe_file(self, source: Path | bytes, name: str) -> Described:
        with locks.describing:
            query = self.gallery.describe(source, name)
        # A lone folder is never taken for a label unless asked, so ask as the gallery did.
        sources = [self.gallery.labels.source] if isinstance(source, Path) else []
        labels = (label_photos([name], where).values[0] for where in [*sources, LabelSource.AUTO])
        return Described(query, name, next(filter(None, labels), None) if self.is_labelled else None)

    def _prepare(self, place: str | None, progress: Progress) -> Study:
        query_set = self.gallery.query_set(
            self._queries / place if self._queries and place else None, progress=progress
        )
        kind = Kind.QUERY if place else Kind.PHOTO
        paths = (Path(place or "", query.name).as_posix() for query in query_set.queries)
        return Study(query_set, [Subject(kind, path) for path in paths])
