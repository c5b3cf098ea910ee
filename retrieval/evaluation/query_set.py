"""Labelled queries with their cues' scores at hand, so that any settings can be evaluated quickly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Floats, Integers, Mask
from retrieval.choices import Stage
from retrieval.cues.cue import Search
from retrieval.evaluation.metrics import average_precision
from retrieval.evaluation.report import Evaluation, Scores
from retrieval.search.scorer import Scorer
from retrieval.search.stages import rank
from retrieval.settings import Settings
from retrieval.workers import one_thread_each


@dataclass(frozen=True, eq=False)
class LabelledQuery:
    name: str  # its path in the query folder or the gallery
    label: int  # the label's number
    search: Search


class QuerySet:
    """Queries that are ranked together, each over the whole gallery. Threads may evaluate one at once."""

    def __init__(
        self, queries: Sequence[LabelledQuery], gallery_labels: Integers, note: str = "", unsampled: int = 0
    ) -> None:
        """`gallery_labels` holds the number of each gallery photo's label.

        `unsampled` counts the queries that were left out because these are a sample.
        """
        self.queries, self.note, self.unsampled = queries, note, unsampled
        self.labels = np.array([query.label for query in queries])
        self._scorer = Scorer([query.search for query in queries])
        self._right = (gallery_labels == self.labels[:, None]) & self._scorer.candidates

    def evaluate(self, settings: Settings) -> Evaluation:
        with one_thread_each():
            stages = rank(self._scorer, settings).stages
        scores = {
            stage: Scores.of(self._hits(scored.order), settings.results) for stage, scored in stages.items()
        }
        return Evaluation([query.name for query in self.queries], scores, self.note)

    def average_precisions(self, settings: Settings, stage: Stage = Stage.EXPANSION) -> Floats:
        """(queries,)"""
        return average_precision(self._hits(rank(self._scorer, settings).stages[stage].order))

    def _hits(self, order: Integers) -> Mask:
        return np.take_along_axis(self._right, order, axis=1)
