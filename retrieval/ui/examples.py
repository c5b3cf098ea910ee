"""Example queries: the demo's, which are paths in its query folder, or some of a gallery's own photos."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from retrieval.errors import PhotoError
from retrieval.evaluation.alterations import Alterations
from retrieval.ui.queries import Kind, QueryName

_OWN_EXAMPLES = 4


class Example(NamedTuple):
    title: str
    path: str
    caption: str
    harder: Alterations | None = None  # how the file is altered to give the example


@dataclass(frozen=True)
class Examples:
    by_key: dict[str, Example]
    kind: Kind  # what their paths name
    opening_key: str = "1"
    clearest_key: str = "1"  # of the one whose characters are large enough to cut apart

    @classmethod
    def of_photos(cls, names: Iterable[str]) -> "Examples":
        numbered = enumerate(islice(names, _OWN_EXAMPLES), 1)
        return cls(
            {str(number): Example(f"Example {number}", name, "") for number, name in numbered}, Kind.PHOTO
        )

    def __getitem__(self, key: str) -> Example:
        if key not in self.by_key:
            raise PhotoError(f"{key}: this gallery has no such example.")
        return self.by_key[key]

    def query(self, key: str) -> QueryName:
        """A gallery's own examples change as it grows, so a link names their photos."""
        return (
            QueryName(Kind.PHOTO, self[key].path) if self.kind is Kind.PHOTO else QueryName(Kind.EXAMPLE, key)
        )

    @property
    def opening(self) -> QueryName:
        return self.query(self.opening_key)


EXAMPLES = {
    "day": Example(
        "Day", "day/M26N270/M26N270_004_.webp", "A clear photo: the reading alone finds the rest."
    ),
    "night": Example(
        "Night", "night/FA780PJ/FA780PJ_007_.webp", "Little looks the same at night, but the plate does."
    ),
    "crop": Example(
        "Crop", "crop/RF442VT/RF442VT_006_.webp", "Only the plate, and it still finds whole vehicles."
    ),
    "far": Example(
        "Far away",
        "far/S23A650/S23A650_005_.webp",
        "This photo was shrunk until it is hard to read. Each stage below improves the ranking.",
        Alterations(far=0.05),
    ),
    "covered": Example(
        "Covered",
        "covered/R797DA/R797DA_007_.webp",
        "Appearance finds the most alike photos, and their plate finds the others.",
    ),
    "pair": Example("Two plates", "pair/YF26A23/YF26A23_014_.webp", "Pick the plate to look for."),
    "stranger": Example(
        "Stranger", "stranger/YF24A23/YF24A23_000_.webp", "One character away from a known plate is no match."
    ),
}

OPENING = "far"
"""Chosen by measurement: its matches are right, each stage improves it, and the sliders reorder it."""

DEMO_EXAMPLES = Examples(EXAMPLES, Kind.QUERY, OPENING, clearest_key="crop")

QUERY_SETS = {"Glare": "glare", "Far away": "far", "Covered": "covered", "All queries": "."}
"""The sub-folders to tune on. Easy queries are nearly always right, whatever the settings."""
