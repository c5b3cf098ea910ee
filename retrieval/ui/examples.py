"""The demo's example queries, as paths in its query folder."""

from typing import NamedTuple

from retrieval.evaluation.alterations import Alterations


class Example(NamedTuple):
    title: str
    path: str
    caption: str
    harder: Alterations | None = None  # how the file is altered to give the example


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
        "covered/S23A650/S23A650_006_.webp",
        "Appearance finds one photo, and that photo's plate finds the others.",
    ),
    "pair": Example("Two plates", "pair/YF26A23/YF26A23_014_.webp", "Pick the plate to look for."),
    "stranger": Example(
        "Stranger", "stranger/YF24A23/YF24A23_000_.webp", "One character away from a known plate is no match."
    ),
}

OPENING = "far"
"""Chosen by measurement: its matches are right, each stage improves it, and the sliders reorder it."""

CLEAREST = "crop"
"""The one whose characters are large enough to cut apart."""

QUERY_SETS = {"Glare": "glare", "Far away": "far", "Covered": "covered", "All queries": "."}
"""The sub-folders to tune on. Easy queries are nearly always right, whatever the settings."""
