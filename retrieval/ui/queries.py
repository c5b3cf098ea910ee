"""What a visitor can search with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from enum import StrEnum
from functools import cached_property

from retrieval.arrays import Mask
from retrieval.gallery import Gallery
from retrieval.labels import plain
from retrieval.query import Query
from retrieval.reading import Plate
from retrieval.ui.pictures import picture_address


class Kind(StrEnum):
    """Each value is also the name of the query's parameter in a link."""

    EXAMPLE = "example"
    QUERY = "query"  # a photo in the server's query folder
    PHOTO = "photo"  # a gallery photo
    TEXT = "text"
    UPLOAD = "upload"


@dataclass(frozen=True)
class QueryName:
    """A query, as a link names it."""

    kind: Kind
    name: str  # the example's key, the photo's `link_name`, the typed plate or the upload's token


def link_name(path: str) -> str:
    """A path as valid Unicode, which a file's name need not be."""
    return path.encode(errors="backslashreplace").decode()


def plate_like(plates: Sequence[Plate], text: str) -> int | None:
    """Which of a photo's plates reads most like `text`. None if there is no choice to make."""
    ratios = {
        number: SequenceMatcher(None, plain(text), plate.text).ratio()
        for number, plate in enumerate(plates)
        if plate.is_plate
    }
    return max(ratios, key=ratios.__getitem__) if len(ratios) > 1 else None


@dataclass(frozen=True, eq=False)
class QueryPhoto:
    """A described query photo, with what the pages derive from it."""

    query: Query
    name: str
    label: str | None  # the plate that it is filed under, if that is one of the gallery's
    source: "QueryPhoto | None" = None  # the photo of which this is an altered copy

    def among(self, gallery: Gallery) -> "QueryPhoto":
        """The same photo, for a gallery that shares its index."""
        return replace(self, query=gallery.describe(self.query))

    def within(self, allowed: Mask) -> "QueryPhoto":
        """The same photo, which may find only some of the gallery's."""
        own = self.query.allowed
        return replace(self, query=replace(self.query, allowed=allowed if own is None else allowed & own))

    def plate_for(self, picked: int | None) -> int | None:
        """The visitor picks among the source's plates, and an altered copy has plates of its own."""
        if picked is None or not self.source:
            return picked
        return plate_like(self.query.plates, self.source.query.plates[picked].text)

    @cached_property
    def picture(self) -> str:
        return picture_address(self.query.preview)
