"""A gallery with all that the pages remember about it. Dropping the library drops all of that."""

import time
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from statistics import median

from retrieval.choices import LabelSource, Stage
from retrieval.errors import PhotoError
from retrieval.evaluation.alterations import Alterations
from retrieval.gallery import Gallery
from retrieval.labels import label_photos, plain
from retrieval.locations import DEMO_QUERIES
from retrieval.photos import load_photo
from retrieval.settings import Settings
from retrieval.ui import locks
from retrieval.ui.evaluator import MADE_SETS, Evaluator
from retrieval.ui.examples import DEMO_EXAMPLES, QUERY_SETS, Examples
from retrieval.ui.limits import check_upload
from retrieval.ui.pictures import webp_address
from retrieval.ui.queries import Kind, QueryName, QueryPhoto, link_name, plate_like
from retrieval.ui.query_folder import QueryFolder

_REMEMBERED_QUERIES = 16
_SAMPLE = 24  # photos are numbered by digest, so the first few are as good as a random sample
_WIDEST_CARD = 2.0
_REFRESH_SECONDS = 2  # between looks at the query folder, so that a large one does not slow every slider


class Library:
    """Threads may use one at once. It never holds a visitor's query photo."""

    def __init__(
        self, gallery: Gallery, queries: Path | None = None, is_demo: bool = False, photos: Path | None = None
    ) -> None:
        """`photos` is the folder that was indexed, if it is at hand."""
        self.gallery, self.is_demo, self._photos = gallery, is_demo, photos
        self.added: dict[str, int] = {}  # a visitor's own photos, by token; see `OwnLibrary`
        self.strengths: dict[Settings, dict[str, dict[Stage, list[float]]]] = {}  # of `strength_curves`
        self.is_labelled = gallery.labels.source is not LabelSource.NONE
        self._has_demo_queries = is_demo and queries == DEMO_QUERIES
        self._sample = range(min(len(gallery), _SAMPLE))
        self._refresh_at = time.monotonic() + _REFRESH_SECONDS
        self._open_queries(queries)

    @property
    def photos(self) -> Path | None:
        """None once the folder is gone, as when a card is taken out."""
        return self._photos if self._photos and self._photos.is_dir() else None

    def refresh_queries(self) -> None:
        """Forget what came from the query folder, if that has changed."""
        if self.queries and time.monotonic() > self._refresh_at:
            if not self.queries.is_current():
                self._open_queries(self.queries.path)
            self._refresh_at = time.monotonic() + _REFRESH_SECONDS

    @cached_property
    def examples(self) -> Examples:
        """The demo's, or else the gallery photos whose plates read best."""
        if self._has_demo_queries:
            return DEMO_EXAMPLES
        return Examples.of_photos(map(self.name_of, sorted(self._sample, key=self._legibility, reverse=True)))

    @property
    def query_sets(self) -> dict[str, str | None]:
        """By title, each one's place in the query folder. None takes the gallery's own photos."""
        folders = QUERY_SETS if self._has_demo_queries else {"Query folder": "."} if self.queries else {}
        made = dict.fromkeys(MADE_SETS)
        return {**folders, **made, "Gallery photos": None} if self.is_labelled else made

    def name_of(self, photo: int) -> str:
        """What links and clicks call a gallery photo. Unlike its number, this outlasts an update."""
        return link_name(self.gallery.paths[photo])

    def number_of(self, name: str) -> int:
        if name not in self._numbers:
            raise PhotoError(
                f"{name}: this photo is not in the gallery. It may have been removed or renamed."
            )
        return self._numbers[name]

    def key_of(self, photo: int) -> str:
        """A short name for a photo, of which a link can hold many. A video's frames differ at the end."""
        digest = self.gallery.index.photo(photo).digest
        return digest[:8] + digest[-6:]

    def query_name(self, photo: int) -> QueryName:
        return QueryName(Kind.PHOTO, self.name_of(photo))

    def find(self, photo: QueryPhoto) -> int | None:
        """The gallery photo with the very bytes of a query or, for an altered copy, of its source."""
        return self.gallery.index.find((photo.source or photo).query.description.digest)

    def is_added(self, photo: QueryPhoto) -> bool:
        return self.find(photo) in self.added.values()

    def alter(self, photo: QueryPhoto, harder: Alterations, plate: int | None) -> QueryPhoto:
        """A copy can find a source that the visitor has added for that purpose, and no other."""
        with locks.describing:
            query = self.gallery.alter(photo.query, harder, plate, finds_source=self.is_added(photo))
        return QueryPhoto(query, photo.name, photo.label, photo)

    def search_with(self, photo: int, text: str | None) -> dict[str, object]:
        """The changes of the view that search with a gallery photo, for its plate most like `text`."""
        plate = plate_like(self.gallery.index.photo(photo).plates, text) if text else None
        return {"page": "search", "query": self.query_name(photo), "plate": plate}

    def describe_upload(self, name: str, data: bytes) -> QueryPhoto:
        check_upload(data, name)
        labels = (label_photos([name], source).values[0] for source in (LabelSource.NAME, LabelSource.CCPD))
        return self._describe_file(data, name, next(filter(self._is_label, labels), None))

    def thumbnail(self, photo: int) -> str:
        return webp_address(self.gallery.thumbnail(photo))

    @cached_property
    def aspect(self) -> float:
        """One shape for every card, so that grids are even: the usual photo's, within reason."""
        sizes = (load_photo(self.gallery.thumbnail(photo)).size for photo in self._sample)
        return min(max(median(width / height for width, height in sizes), 1), _WIDEST_CARD)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {link_name(path): photo for photo, path in enumerate(self.gallery.paths)}

    def _open_queries(self, folder: Path | None) -> None:
        self.queries = QueryFolder(folder, self.gallery.labels) if folder else None
        self.describe = lru_cache(_REMEMBERED_QUERIES)(self._describe)
        self.evaluators: dict[str, Evaluator] = {}  # by the titles of `query_sets`

    def _legibility(self, photo: int) -> float:
        return max((plate.quality for plate in self.gallery.as_query(photo).plates), default=0)

    def _is_label(self, name: str | None) -> bool:
        return self.is_labelled and bool(name) and plain(name or "") in self.gallery.groups

    def _describe(self, query: QueryName) -> QueryPhoto:
        """A name from a link is only ever looked up in lists, so it cannot lead to any other file."""
        kind, name = query.kind, query.name
        if kind is Kind.EXAMPLE:
            example = self.examples[name]
            file = self._describe(QueryName(self.examples.kind, example.path))
            return replace(self.alter(file, example.harder, None), source=None) if example.harder else file
        if kind is Kind.PHOTO:
            photo = self.number_of(name)
            return QueryPhoto(
                self.gallery.as_query(photo, self.photos), name, self.gallery.labels.values[photo]
            )
        if not self.queries or name not in self.queries.photos:
            raise PhotoError(
                f"{name}: this photo is not among the queries. It may have been removed or renamed."
            )
        path, label = self.queries.photos[name]
        return self._describe_file(self.queries.path / path, name, label if self._is_label(label) else None)

    def _describe_file(self, source: Path | bytes, name: str, label: str | None) -> QueryPhoto:
        with locks.describing:
            return QueryPhoto(self.gallery.describe(source, name), name, label)
