"""The closed sets of options. They import nothing, so that `--help` can name them at once."""

from enum import StrEnum


class LabelSource(StrEnum):
    AUTO = "auto"
    FOLDER = "folder"
    NAME = "name"
    NONE = "none"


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
