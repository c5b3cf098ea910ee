"""One search, with what the page needs to show it."""

from dataclasses import dataclass

import numpy as np

from retrieval.choices import Stage
from retrieval.labels import plain
from retrieval.search.results import Answer, Result
from retrieval.settings import Settings
from retrieval.ui.controls import MAIN, MORE, title_of
from retrieval.ui.library import Library
from retrieval.ui.subjects import Described


@dataclass(frozen=True, eq=False)
class Finding:
    library: Library
    settings: Settings
    answer: Answer
    photo: Described | None = None  # None for a typed plate
    plate: int | None = None  # the visitor's pick among the photo's plates

    @classmethod
    def of(cls, library: Library, settings: Settings, photo: Described, plate: int | None) -> "Finding":
        return cls(library, settings, photo.query.search(settings, plate), photo, plate)

    @property
    def label(self) -> str | None:
        """A photo is filed under its main plate, so the label says nothing of a search for another."""
        return self.photo.label if self.photo and not self.plate else None

    @property
    def plates(self) -> list[int]:
        """Which of the lines read in the query are plates."""
        return [number for number, plate in enumerate(self.answer.plates) if plate.is_plate]

    def is_right(self, result: Result) -> bool | None:
        """None where the labels cannot tell."""
        return plain(result.label) == plain(self.label) if self.label and result.label else None

    def metrics(self, stage: Stage) -> dict[str, float] | None:
        scores = self.library.gallery.grade(self.answer, self.label) if self.label else {}
        return scores[stage].means() if scores else None

    def idle(self, stage: Stage) -> dict[str, list[str]]:
        """The titles of a stage's settings that have no effect on this search, by the reason."""
        titles: dict[str, list[str]] = {}
        for name in (*MAIN[stage], *MORE[stage]):
            if name in self.answer.idle:
                titles.setdefault(self.answer.idle[name], []).append(title_of(name))
        return titles

    def journey(self, photo: int) -> dict[Stage, Result]:
        """A gallery photo at each stage."""
        return {
            stage: ranking.at(np.flatnonzero(ranking.photos == photo))[0]
            for stage, ranking in self.answer.stages.items()
        }
