"""What a search returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from retrieval.arrays import Floats, Integers, Mask
from retrieval.choices import Stage, Verdict
from retrieval.reading.plates import Plate


@dataclass  # not frozen, which would take four times as long to make
class Result:
    """One gallery photo in one stage's ranking."""

    rank: int  # from 1
    path: str  # relative to the gallery's folder
    score: float
    match: bool  # its plate reads as the query's
    likely: bool  # no match, but probably the same vehicle
    probability: float | None  # that it shows the query's plate; None for a typed plate
    plate: str | None  # its plate that best answers the query, as all photos of that plate together read it
    label: str | None
    time: str | None  # of its capture
    camera: str | None
    video: str | None  # for a frame: the video's path, and the seconds since its start
    offset: float | None
    moved: int  # places gained since the stage before
    shares: dict[str, float]  # what each cue adds to `score` under the settings
    copies: list[str]  # other files with the same bytes
    photo: int  # its number in the gallery as opened
    _cues: Callable[[], dict[str, float]] = field(repr=False, compare=False)

    @property
    def cues(self) -> dict[str, float]:
        """Each cue's own score; the re-rank's are there for the shortlist alone.

        A cue of weight 0 played no part in the ranking, and is computed only when this is read.
        """
        return self._cues()

    def to_dict(self) -> dict[str, Any]:
        shown = vars(self) | {"cues": self.cues}
        del shown["photo"], shown["_cues"]
        return shown


@dataclass(frozen=True, eq=False)
class Ranking:
    """One stage's order of the whole gallery."""

    photos: Integers  # photo numbers, best first
    scores: Floats  # in the same order
    shown: int  # the stage's k
    seconds: float
    _describe: Callable[[Integers], list[Result]] = field(repr=False)

    def top(self, count: int | None = None) -> list[Result]:
        """The best results: as many as the stage's k, unless `count` says otherwise."""
        return self.at(np.arange(len(self.photos))[: self.shown if count is None else count])

    def at(self, places: Integers) -> list[Result]:
        """The results at these places, counted from 0."""
        return self._describe(places)


@dataclass(frozen=True)
class Neighbour:
    """A photo that the expansion drew on."""

    photo: int
    path: str
    weight: float


@dataclass(frozen=True, eq=False)
class Answer:
    verdict: Verdict
    text: str | None  # the plate that was looked for, as read or typed
    plates: list[Plate]  # every line read in the query, the likeliest plate first
    plate: int | None  # which of them was looked for
    same_photo: list[str]  # "this very photo is in the gallery": its files there, which never rank
    stages: dict[Stage, Ranking]  # a typed plate has the initial search alone
    neighbours: list[Neighbour]
    is_match: Mask = field(repr=False)  # (photos,)
    is_likely: Mask = field(repr=False)
    idle: dict[str, str]  # the settings that have no effect on this search, each with the reason

    @property
    def final(self) -> Ranking:
        return list(self.stages.values())[-1]

    @property
    def results(self) -> list[Result]:
        return self.final.top()

    def matches(self, count: int | None = None) -> list[Result]:
        """The photos of the query's plate, in the final order, wherever they rank."""
        return self.final.at(np.flatnonzero(self.is_match[self.final.photos])[:count])

    def matches_by_time(self, count: int | None = None) -> list[Result]:
        """The same, the earliest first. Those without a time come last, and a video's frames in its order."""
        results = sorted(
            self.matches(), key=lambda each: (each.time or "~", each.video or "", each.offset or 0)
        )
        return results[:count]

    def likely(self, count: int | None = None) -> list[Result]:
        return self.final.at(np.flatnonzero(self.is_likely[self.final.photos])[:count])

    def to_dict(self, top: int | None = None, by_time: bool = False) -> dict[str, Any]:
        """The answer as `search --json` prints it."""
        return {
            "verdict": self.verdict.value,
            "plate": self.text,
            "matches": int(self.is_match[self.final.photos].sum()),
            "same_photo": self.same_photo,
            "results": [
                result.to_dict() for result in (self.matches_by_time(top) if by_time else self.final.top(top))
            ],
        }
