"""The closed sets of options. They import nothing, so that `--help` can name them at once."""

from enum import StrEnum
from typing import Literal

SortColumn = Literal["plate", "photos", "visits", "first_seen", "last_seen", "cameras"]


class LabelSource(StrEnum):
    AUTO = "auto"
    FOLDER = "folder"
    NAME = "name"
    NONE = "none"
    FILES = "files"  # tables, OpenALPR's text files and Pascal VOC
    CCPD = "ccpd"


class Encoding(StrEnum):
    """How a photo's SIFT descriptors are compared with the gallery's."""

    ASMK = "asmk"
    BOF = "bof"
    VLAD = "vlad"


class Region(StrEnum):
    """What HOG and LBP look at."""

    PLATE = "plate"
    PHOTO = "photo"


class Stage(StrEnum):
    INITIAL = "initial"
    RERANK = "rerank"
    EXPANSION = "expansion"

    @property
    def heading(self) -> str:
        return {"initial": "Initial search", "rerank": "Re-rank", "expansion": "Query expansion"}[self]


class Verdict(StrEnum):
    FOUND = "found"  # some photos match the plate
    ABSENT = "absent"  # the plate was read, and no photo matches it
    LIKELY = "likely"  # no photo matches, but some are likely to show the plate
    UNREAD = "unread"  # text was seen, but too poorly to call the plate absent
    NO_PLATE = "no plate"

    @property
    def message(self) -> str:
        return {
            "found": "This plate is in the gallery.",
            "absent": "This plate is not in the gallery; these are its nearest look-alikes.",
            "likely": "No photo reads exactly as this plate, but those marked likely may well show it.",
            "unread": "Could not read the plate; these photos look most alike.",
            "no plate": "Could not read the plate: no plate found. These photos look most alike.",
        }[self]
