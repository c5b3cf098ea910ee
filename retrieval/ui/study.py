"""The figures of the Tune page, each computed once for a set of labelled queries."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from retrieval.choices import Stage
from retrieval.evaluation.query_set import QuerySet
from retrieval.evaluation.tuning import sweep
from retrieval.progress import Progress
from retrieval.settings import Settings, bounds
from retrieval.ui.subjects import Subject

_STEPS = 11
_NOTICEABLE = 0.0005  # a smaller change of average precision would be shown as 0.000


@dataclass(frozen=True)
class Change:
    """One query's average precision at the baseline and now."""

    subject: Subject
    before: float
    now: float

    @property
    def gain(self) -> float:
        return self.now - self.before


def steps(name: str) -> list[float]:
    """The values at which to try a setting: even for a weight, and closer where a k is small."""
    low, high = bounds(name)
    if Settings.model_fields[name].annotation is not int:
        return [round(value, 2) for value in np.linspace(low, high, _STEPS).tolist()]
    rise = (high - low - _STEPS + 1) * np.linspace(0, 1, _STEPS) ** 3
    return [round(low + step + extra) for step, extra in enumerate(rise.tolist())]


class Study:
    """Threads can share one."""

    def __init__(self, query_set: QuerySet, subjects: list[Subject]) -> None:
        """`subjects` are the query_set's queries, as the Search page takes them."""
        self.query_set, self._subjects = query_set, subjects
        self.evaluate = lru_cache(64)(query_set.evaluate)
        self._row = lru_cache(512)(self._sweep_row)

    def heat_map(
        self, settings: Settings, across: str, down: str, stage: Stage, progress: Progress
    ) -> list[list[float]]:
        """mAP at the `steps` of two settings. It goes row by row, so that a slider can interrupt it."""
        rows = []
        for done, value in enumerate(steps(down)):
            progress("Trying every pair", done, _STEPS)
            # The swept settings' own values play no part, so moving them finds the rows remembered.
            rows.append(self._row(settings.replace(**{down: value, across: steps(across)[0]}), across, stage))
        return rows

    def curve(self, settings: Settings, name: str, progress: Progress) -> list[dict[str, float]]:
        """The final ranking's mean metrics at each of a setting's `steps`."""
        means = []
        for done, value in enumerate(steps(name)):
            progress("Trying each k", done, _STEPS)
            means.append(self.evaluate(settings.replace(**{name: value})).stages[Stage.EXPANSION].means())
        return means

    def changes(self, baseline: Settings, settings: Settings) -> dict[str, list[Change]]:
        """The queries that got better, got worse and are worst, the most telling first."""
        before, now = (
            self.evaluate(each).stages[Stage.EXPANSION].average_precision.tolist()
            for each in (baseline, settings)
        )
        changes = sorted(map(Change, self._subjects, before, now), key=lambda change: change.gain)
        imperfect = [change for change in changes if change.now < 1 - _NOTICEABLE]
        return {
            "Got better": [change for change in reversed(changes) if change.gain > _NOTICEABLE],
            "Got worse": [change for change in changes if change.gain < -_NOTICEABLE],
            "Worst now": sorted(imperfect, key=lambda change: change.now),
        }

    def _sweep_row(self, settings: Settings, name: str, stage: Stage) -> list[float]:
        return list(sweep(self.query_set, settings, {name: steps(name)}, stage).tolist())
