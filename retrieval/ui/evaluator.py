"""The figures of the Tune page, each computed once for a set of labelled queries."""

import sys
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath

import numpy as np

from retrieval.choices import Stage
from retrieval.evaluation.alterations import Alterations
from retrieval.evaluation.report import Evaluation
from retrieval.evaluation.tuning import Tuned, sweep
from retrieval.gallery import Gallery
from retrieval.progress import Progress
from retrieval.settings import Settings, bounds
from retrieval.ui.queries import Kind, QueryName, link_name

MOST_QUERIES = 120
MADE_SETS = {f"Made {name}": Alterations.parse([name]) for name in ("far", "blurred", "dark", "covered")}

_FEWEST_QUERIES = 12
_MOST_MADE = 48  # the visitor waits while each is described, and its pixels stay in memory
_CELLS = 300_000  # queries × photos
_STEPS = 11
_NOTICEABLE = 0.0005  # a smaller change of average precision would be shown as 0.000


@dataclass(frozen=True)
class Change:
    """One query's average precision at the baseline and now."""

    query: QueryName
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


def sample_size(photos: int) -> int:
    """How many queries to keep. Each holds its scores of every photo, so large galleries get few."""
    return min(max(_CELLS // photos, _FEWEST_QUERIES), MOST_QUERIES)


class Evaluator:
    """A sample of one set's queries, and what has been computed from it. Threads may use one at once."""

    def __init__(
        self,
        gallery: Gallery,
        queries: Path | None,
        place: str | None,
        progress: Progress,
        harder: Alterations | None = None,
        photos: Path | None = None,
    ) -> None:
        """`place` is a folder within `queries`. Without it, each gallery photo is a query, made `harder`."""
        self._place, self.harder = place, harder
        self._evaluate_all = partial(gallery.evaluate, harder=harder, photos=photos)
        self._folder = queries / place if queries and place else None
        sample = min(sample_size(len(gallery)), _MOST_MADE if harder else MOST_QUERIES)
        self.query_set = gallery.query_set(self._folder, sample, progress, harder=harder, photos=photos)
        self.evaluate = lru_cache(64)(self.query_set.evaluate)
        self._row = lru_cache(512)(self._sweep_row)
        self.complete: dict[tuple[Settings, Settings], tuple[Evaluation, Evaluation]] = {}  # of `score_all`
        self.tuned: dict[Settings, Tuned] = {}  # by the settings that auto-tune began with

    def score_all(
        self, baseline: Settings, settings: Settings, progress: Progress
    ) -> tuple[Evaluation, Evaluation]:
        """Evaluate every query of the set, a batch at a time."""
        evaluations = {
            each: self._evaluate_all(each, self._folder, sys.maxsize, progress)
            for each in dict.fromkeys((baseline, settings))
        }
        return evaluations[baseline], evaluations[settings]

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

    def changes(self, baseline: Evaluation, current: Evaluation) -> dict[str, list[Change]]:
        """The queries that got better, got worse and are worst, each list with its extreme first."""
        kind = Kind.QUERY if self._folder else Kind.PHOTO
        before, now = (
            dict(zip(each.queries, each.stages[Stage.EXPANSION].average_precision.tolist(), strict=True))
            for each in (baseline, current)
        )
        paths = {name: link_name(PurePosixPath(self._place or "", name).as_posix()) for name in now}
        changes = [
            Change(QueryName(kind, paths[name]), before.get(name, now[name]), now[name]) for name in now
        ]
        changes.sort(key=lambda change: change.gain)
        imperfect = [change for change in changes if change.now < 1 - _NOTICEABLE]
        return {
            "Got better": [change for change in reversed(changes) if change.gain > _NOTICEABLE],
            "Got worse": [change for change in changes if change.gain < -_NOTICEABLE],
            "Worst now": sorted(imperfect, key=lambda change: change.now),
        }

    def _sweep_row(self, settings: Settings, name: str, stage: Stage) -> list[float]:
        return list(sweep(self.query_set, settings, {name: steps(name)}, stage).tolist())
