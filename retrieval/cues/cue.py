"""What a cue is, and what it is given to work with."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, Field

from retrieval.arrays import Floats, Integers, Mask, Pixels
from retrieval.caching import Caching
from retrieval.choices import Encoding, Region, Stage
from retrieval.index.description import Description
from retrieval.index.store import Index
from retrieval.index.tables import Table

Pair = tuple[Pixels, Pixels]
"""The query's picture, then a gallery photo's."""


class Options(BaseModel):
    """The settings, other than weights, that change a cue's score."""

    encoding: Encoding = Field(
        Encoding.ASMK, title="Encoding", description="How two photos' SIFT keypoints are compared."
    )
    standardise: bool = Field(
        True,
        title="Standardise appearance",
        description="Score a photo by how far it stands out from the rest of the gallery.",
    )
    region: Region = Field(
        Region.PLATE,
        title="HOG and LBP look at",
        description="The aligned plates (without one, the aligned photos), or the photos as they are.",
    )


def trust(probabilities: float | Floats) -> Floats:
    """How far to go by lines that are plates with these probabilities.

    A line that is probably none is best ignored, and one that clearly is needs no other cue to stand in.
    """
    return np.asarray(np.interp(probabilities, (0.25, 0.85), (0, 1)))


class Search(Caching):
    """One query against one index."""

    def __init__(
        self, index: Index, query: Description, plate: int | None = None, allowed: Mask | None = None
    ) -> None:
        """`plate` picks one of the query's plates, else its likeliest. `allowed` limits what may be found."""
        super().__init__()
        self.index, self.query, self.is_picked = index, query, plate is not None
        self.plate = 0 if plate is None and query.plates else plate
        self.plate_probability = 0.0 if self.plate is None else query.plates[self.plate].probability
        self.plate_trust = float(trust(self.plate_probability))
        self.itself = index.find(query.digest)
        self.candidates = np.ones(len(index), bool) if allowed is None else allowed.copy()
        if self.itself is not None:
            self.candidates[self.itself] = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Cue:
    """One way to tell how alike a query and a gallery photo are.

    A cue of the initial search scores the whole gallery, and one of the re-rank only the shortlist.
    """

    name: str  # its key in a result's `cues` and `shares`
    title: str
    stage: Stage
    help: str  # what its weight does, in a sentence for the slider
    score: Callable[[Search, Integers, Options], Floats]  # one score for each of the given photos
    tables: tuple[Table, ...] = ()  # how it describes a photo
    options: tuple[str, ...] = ()  # the fields of `Options` that `score` reads
    weight: float
    classic_weight: float = 0
    setting: str  # the name of its weight among the settings
    needs_reading: bool = False  # it has nothing to say of a query whose plate was not read
    is_prominent: bool = False  # its slider is always in view
    draw: Callable[[Search, int, Options], Pair] | None = None  # what it sees in the query and in a photo
