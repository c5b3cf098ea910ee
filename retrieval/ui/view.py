"""Every choice that a visitor has made, as one value. The address holds it, and the pages draw it.

A new choice is one more field of `View`. `widgets.bound` ties a widget to it, and `offer` in a
template ties a click.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from retrieval.characters import DEFAULT_K, Features
from retrieval.characters.evaluation import LARGEST_K
from retrieval.choices import SortColumn, Stage
from retrieval.evaluation.alterations import Alterations
from retrieval.settings import Settings
from retrieval.ui.queries import QueryName


class Page(StrEnum):
    SEARCH = "search"
    HOW = "how"
    TUNE = "tune"
    GALLERY = "gallery"
    CHARACTERS = "characters"

    @property
    def heading(self) -> str:
        return "How it works" if self is Page.HOW else self.capitalize()


class Tab(StrEnum):
    """Of the Tune page."""

    HEAT_MAP = "heat_map"
    EACH_K = "each_k"
    QUERIES = "queries"
    METHODS = "methods"
    STRENGTHS = "strengths"
    AUTO_TUNE = "auto_tune"


class Listing(StrEnum):
    """What the Gallery page lists."""

    PHOTOS = "photos"
    PLATES = "plates"


class Figure(StrEnum):
    """What a dialog shows large."""

    NONE = ""
    QUERY = "query"
    RANKINGS = "rankings"
    CURVES = "curves"
    HEAT_MAP = "heat_map"


class CharacterSource(StrEnum):
    """What the Characters page reads."""

    EXAMPLE = "example"
    QUERY = "query"
    PLATE = "plate"
    CHARACTER = "character"


@dataclass(frozen=True)
class ResetBy:
    """Marks a field that goes back to its default when one of these others changes."""

    names: tuple[str, ...]


def _from_link(value: object) -> object:
    """Alterations, as `str` writes them."""
    return dict(word.partition("=")[::2] for word in value.split(",")) if isinstance(value, str) else value


class View(BaseModel):
    """A field's name is its parameter in a link, so it must be no setting's name and no kind of query."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    page: Page = Page.SEARCH
    gallery: str = ""  # the token of a private gallery, or nothing for the shared one
    query: QueryName
    settings: Settings
    figure: Annotated[Figure, ResetBy(("page", "query"))] = Figure.NONE
    large: Annotated[str, ResetBy(("page", "query"))] = ""  # the gallery photo that is shown large

    # Limits on the photos that count, for searches and for the Gallery page
    since: str = ""
    until: str = ""
    camera: str = ""

    # Search
    video_plate: Annotated[int, Field(ge=0), ResetBy(("query",))] = 0  # which of an uploaded video's
    plate: Annotated[int | None, Field(ge=0), ResetBy(("query", "video_plate"))] = None  # of the photo's
    label: Annotated[str, ResetBy(("query", "plate", "video_plate"))] = ""  # what the visitor says it is
    harder: Annotated[Alterations | None, BeforeValidator(_from_link), ResetBy(("query",))] = None
    compare: bool = False
    left: str = "bof"  # the names of the two methods that are compared
    right: str = "current"
    all_finds: Annotated[bool, ResetBy(("query", "plate"))] = False
    by_time: bool = False
    finds_page: Annotated[int, Field(ge=1), ResetBy(("query", "plate", "by_time"))] = 1
    why: Annotated[str, ResetBy(("page", "query", "plate", "large"))] = ""  # the photo that is explained
    why_method: Annotated[str, ResetBy(("why", "query", "large"))] = ""

    # Tune
    queries: str = ""  # the title of the set to score; by default the first
    baseline: Settings | None = None  # by default the server's default settings
    score_all: Annotated[bool, ResetBy(("queries", "settings", "baseline"))] = False
    tab: Tab = Tab.HEAT_MAP
    across: str = "hog_weight"
    down: str = "lbp_weight"
    stage: Stage = Stage.EXPANSION
    strengths: Annotated[bool, ResetBy(("settings",))] = False
    auto_tune: Annotated[bool, ResetBy(("queries", "settings"))] = False

    # Gallery
    find: str = ""
    listing: Listing = Listing.PHOTOS
    sort: SortColumn = "plate"
    descending: bool = False
    gallery_page: Annotated[int, Field(ge=1), ResetBy(("find", "listing", "sort", "descending"))] = 1
    row: Annotated[str, ResetBy(("find", "listing"))] = ""  # the name of the plate whose visits are open
    row_page: Annotated[int, Field(ge=1), ResetBy(("row", "find", "listing"))] = 1
    correcting: Annotated[bool, ResetBy(("row", "find", "listing"))] = False
    chosen: Annotated[str, ResetBy(("row", "find", "listing", "correcting"))] = ""  # the photos' keys

    # Characters
    read: CharacterSource = CharacterSource.EXAMPLE
    features: Features = Features.HOG
    neighbours: Annotated[int, Field(ge=1, le=LARGEST_K)] = DEFAULT_K
    character: str = ""  # the token of an upload

    @property
    def scope(self) -> tuple[str, str, tuple[str, ...]]:
        """The limits, as `Gallery.within` takes them."""
        return self.since.strip(), self.until.strip(), (self.camera,) if self.camera else ()

    @property
    def dialog(self) -> str:
        """`large`, `why` or a `Figure`. Only one can be open, whatever a link asks for."""
        return "large" if self.large else "why" if self.why else self.figure

    def replace(self, **changes: object) -> "View":
        """A checked copy with some fields or single settings changed, and what depended on those reset."""
        if settings := {name: changes.pop(name) for name in Settings.model_fields.keys() & changes.keys()}:
            changes["settings"] = self.settings.replace(**settings)
        view = View.model_validate(vars(self) | changes)
        changed = [name for name in changes if getattr(view, name) != getattr(self, name)]
        reset = set(dependents(*changed)) - changes.keys()
        return view.model_copy(update={name: default_of(name) for name in reset})

    def in_gallery(self, token: str, query: QueryName) -> "View":
        """The same page and settings on another gallery, where the other choices would make no sense."""
        return View(page=self.page, gallery=token, query=query, settings=self.settings)


def default_of(name: str) -> Any:
    return View.model_fields[name].default


def dependents(*names: str) -> list[str]:
    """The fields that a change of one of these resets."""
    return [
        name
        for name, field in View.model_fields.items()
        if any(isinstance(mark, ResetBy) and set(mark.names) & set(names) for mark in field.metadata)
    ]
