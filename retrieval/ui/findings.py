"""One search, with what the page needs to show it."""

from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import zip_longest

import numpy as np

from retrieval.arrays import Integers
from retrieval.choices import Stage, Verdict
from retrieval.labels import plain
from retrieval.search.results import Answer, Result
from retrieval.settings import Settings
from retrieval.ui.controls import MAIN, MORE, title_of
from retrieval.ui.library import Library
from retrieval.ui.queries import QueryPhoto, plate_like
from retrieval.ui.view import View

_NEAREST_PHOTOS = 60  # they hold a few different plates
_NEARLY_ALIKE = 0.6  # the share of characters in common; unrelated plates often have half


@dataclass(frozen=True, eq=False)
class Finding:
    library: Library
    settings: Settings
    answer: Answer
    photo: QueryPhoto | None = None  # None for a typed plate
    plate: int | None = None  # the visitor's pick among the photo's plates
    given_label: str = ""  # the plate that the visitor says it is
    by_time: bool = False  # the order of `finds`

    @classmethod
    def of(cls, library: Library, settings: Settings, photo: QueryPhoto, view: View) -> "Finding":
        plate = photo.plate_for(view.plate)
        return cls(
            library,
            settings,
            photo.query.search(settings, plate),
            photo,
            plate,
            view.label.strip(),
            view.by_time,
        )

    @cached_property
    def label(self) -> str | None:
        """A photo is filed under one plate, so its label says nothing of a search for another."""
        if self.given_label or not (self.photo and self.photo.label):
            return self.given_label or None
        labelled = plate_like(self.photo.query.plates, self.photo.label)
        return self.photo.label if self.plate is None or labelled in (None, self.plate) else None

    @cached_property
    def finds(self) -> Integers:
        """The places, in the final ranking, of the photos that match and then of those that are likely.

        `by_time` puts each kind in the order of its capture times.
        """
        photos, masks = self.answer.final.photos, (self.answer.is_match, self.answer.is_likely)
        kinds, times = [np.flatnonzero(mask[photos]) for mask in masks], self.library.gallery.captures.times
        if self.by_time:
            kinds = [places[np.argsort(times[photos[places]], kind="stable")] for places in kinds]
        return np.concatenate(kinds)

    @property
    def plates(self) -> list[int]:
        """Which of the lines read in the query are plates."""
        return [number for number, plate in enumerate(self.answer.plates) if plate.is_plate]

    def best(self, count: int) -> list[Result]:
        """The first finds. Without any, the plates that read most like an absent one, or the best photos."""
        final = self.answer.final
        if len(self.finds) or not self.answer.text or self.answer.verdict is not Verdict.ABSENT:
            return final.at(self.finds[:count]) or final.top(count)
        text, by_plate = self.answer.text, defaultdict[str, list[int]](list)
        for near in self.library.gallery.search_text(text).final.top(_NEAREST_PHOTOS):
            if near.plate and SequenceMatcher(None, text, near.plate).ratio() >= _NEARLY_ALIKE:
                by_plate[near.plate] += np.flatnonzero(final.photos == near.photo).tolist()
        in_turn = [place for turn in zip_longest(*by_plate.values()) for place in turn if place is not None]
        return final.at(np.array(in_turn[:count], int))

    def is_right(self, result: Result) -> bool | None:
        """None where the labels cannot tell."""
        return plain(result.label) == plain(self.label) if self.label and result.label else None

    @cached_property
    def metrics(self) -> dict[Stage, dict[str, float]]:
        """It is empty without a label, or without a gallery photo that has the label."""
        scores = self.library.gallery.grade(self.answer, self.label) if self.label else {}
        return {stage: each.means() for stage, each in scores.items()}

    def idle(self, stage: Stage) -> dict[str, list[str]]:
        """The titles of a stage's settings that have no effect on this search, by the reason."""
        titles: dict[str, list[str]] = {}
        for name in (*MAIN[stage], *MORE[stage]):
            if name in self.answer.idle:
                titles.setdefault(self.answer.idle[name], []).append(title_of(name))
        return titles

    def by_stage(self, photo: int) -> dict[Stage, Result]:
        """A gallery photo at each stage. It is empty for one that is left out of the search."""
        return {
            stage: result
            for stage, ranking in self.answer.stages.items()
            for result in ranking.at(np.flatnonzero(ranking.photos == photo))
        }
