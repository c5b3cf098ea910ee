"""The photos that a visitor has added to their own view of a gallery. They stay in memory, and are small."""

import gc
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from retrieval.building import TABLES
from retrieval.index.describe import as_draft
from retrieval.index.description import Description
from retrieval.photos import encode_webp, load_photo
from retrieval.ui.library import Library
from retrieval.ui.queries import Kind, QueryName, QueryPhoto

MOST_ADDED = 12
_FOLDER = "Your photos"


@dataclass(frozen=True, eq=False)
class Added:
    """What is kept of an upload in place of its file: about 200 KB."""

    name: str
    draft: Description = field(repr=False)
    preview: bytes = field(repr=False)  # as WebP

    @classmethod
    def of(cls, photo: QueryPhoto) -> "Added":
        return cls(
            photo.name, as_draft(photo.query.description, TABLES), encode_webp(photo.query.preview, 90)
        )


class OwnLibrary(Library):
    """A library and one visitor's photos, whose tokens stand for them in links. It copies no table."""

    def __init__(self, shared: Library, added: Mapping[str, Added]) -> None:
        vars(self).update(vars(shared))
        self.shared, self._added = shared, dict(added)
        self.gallery = shared.gallery.with_photos(_by_path(added))
        numbers = {token: self.gallery.index.find(photo.draft.digest) for token, photo in added.items()}
        self.added = {token: number for token, number in numbers.items() if number is not None}
        self._tokens = {number: token for token, number in self.added.items()}
        self.describe = lru_cache(2)(self._describe)  # the query, and a photo that is shown large

    def name_of(self, photo: int) -> str:
        return self._tokens.get(photo) or self.shared.name_of(photo)

    def number_of(self, name: str) -> int:
        return self.added[name] if name in self.added else self.shared.number_of(name)

    def query_name(self, photo: int) -> QueryName:
        return QueryName(Kind.UPLOAD if photo in self._tokens else Kind.PHOTO, self.name_of(photo))

    def _describe(self, query: QueryName) -> QueryPhoto:
        if query.name not in self.added:
            return self.shared.describe(query).among(self.gallery)
        added, own = self._added[query.name], self.gallery.as_query(self.added[query.name])
        return QueryPhoto(replace(own, preview=load_photo(added.preview).pixels), added.name, None)


class Additions:
    """One visitor's added photos, by the tokens of their uploads."""

    def __init__(self) -> None:
        self._photos: dict[str, Added] = {}
        self._library: OwnLibrary | None = None

    def __len__(self) -> int:
        return len(self._photos)

    def add(self, token: str, photo: QueryPhoto) -> None:
        self._photos[token], self._library = Added.of(photo), None

    def remove(self, *tokens: str) -> None:
        self._photos = {token: photo for token, photo in self._photos.items() if token not in tokens}
        self._library = None

    def over(self, shared: Library) -> Library:
        """The library that this visitor sees."""
        if not self._photos:
            return shared
        if not self._library or self._library.shared is not shared:
            gc.collect()  # a replaced library holds megabytes in reference cycles
            self._library = OwnLibrary(shared, self._photos)
        return self._library


def _by_path(added: Mapping[str, Added]) -> dict[str, Description]:
    """Phones give many photos one name, so the later ones are numbered."""
    drafts: dict[str, Description] = {}
    for number, photo in enumerate(added.values(), 1):
        path = f"{_FOLDER}/{photo.name}"
        drafts[f"{path} ({number})" if path in drafts else path] = photo.draft
    return drafts
