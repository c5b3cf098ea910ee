"""What a visitor can search with."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from retrieval.arrays import Pixels
from retrieval.characters import crop_plate
from retrieval.query import Query
from retrieval.ui.pictures import picture_address


class Kind(StrEnum):
    """Each value is also the name of the subject's parameter in a link."""

    EXAMPLE = "example"
    QUERY = "query"  # a photo in the server's query folder
    PHOTO = "photo"  # a gallery photo
    TEXT = "text"
    UPLOAD = "upload"


@dataclass(frozen=True)
class Subject:
    kind: Kind
    name: str  # the example's key, the photo's path or the typed plate
    data: bytes = field(default=b"", repr=False)  # an upload's


@dataclass(frozen=True, eq=False)
class Described:
    """A photo after the slow half of its search, with what the pages derive from it."""

    query: Query
    name: str
    label: str | None  # the plate that it is filed under, if it and the gallery are labelled

    @cached_property
    def picture(self) -> str:
        return picture_address(self.query.preview)

    @cached_property
    def plate_picture(self) -> Pixels:
        preview, plates = self.query.preview, self.query.plates
        scale = preview.shape[1] / self.query.size[0]
        return crop_plate(preview, plates[0].corners * scale) if plates else preview
