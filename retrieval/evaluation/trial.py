"""Labelled queries with their cues at hand, so that any settings can be scored on them quickly."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.choices import Stage
from retrieval.evaluation.metrics import average_precision
from retrieval.evaluation.report import Evaluation, Scores
from retrieval.search.evidence import Evidence
from retrieval.search.probe import Probe
from retrieval.search.stages import rank
from retrieval.settings import Settings


@dataclass(frozen=True, eq=False)
class LabelledQuery:
    name: str  # its path in the query folder or the gallery
    plate: int  # the number of its label
    probe: Probe


class Trial:
    """Threads can share one."""

    def __init__(
        self,
        queries: Sequence[LabelledQuery],
        plates: Integers,
        note: str = "",
        photos: Integers | None = None,
    ) -> None:
        """`plates` holds the number of each gallery photo's label. `photos` limits the gallery to a part."""
        self.queries, self.note = queries, note
        self.plates = np.array([query.plate for query in queries])
        self._evidence = Evidence([query.probe for query in queries], photos)
        self._right = (plates[self._evidence.photos] == self.plates[:, None]) & ~self._evidence.is_query

    def evaluate(self, settings: Settings) -> Evaluation:
        stages = rank(self._evidence, settings).stages
        scores = {
            stage: Scores.of(self._hits(scored.order), settings.results) for stage, scored in stages.items()
        }
        return Evaluation([query.name for query in self.queries], scores, self.note)

    def average_precisions(self, settings: Settings, stage: Stage = Stage.EXPANSION) -> Floats:
        """(queries,)"""
        return average_precision(self._hits(rank(self._evidence, settings).stages[stage].order))

    def _hits(self, order: Integers) -> Array:
        return np.take_along_axis(self._right, order, axis=1)
