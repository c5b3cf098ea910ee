"""The outcome of an evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from retrieval.arrays import Array, Floats
from retrieval.choices import Stage
from retrieval.evaluation import metrics
from retrieval.evaluation.reading import ReadingScores


@dataclass(frozen=True, eq=False)
class Scores:
    """One stage's metrics, with a value for each query."""

    k: int
    average_precision: Floats
    top1: Floats
    precision: Floats  # at k
    recall: Floats  # at k
    curve: Floats  # (queries, metrics.RECALL_LEVELS)

    @classmethod
    def of(cls, hits: Array, k: int) -> "Scores":
        return cls(
            k,
            metrics.average_precision(hits),
            metrics.precision_at(hits, 1),
            metrics.precision_at(hits, k),
            metrics.recall_at(hits, k),
            metrics.precision_recall_curve(hits),
        )

    @classmethod
    def join(cls, parts: Sequence["Scores"]) -> "Scores":
        columns = zip(
            *((p.average_precision, p.top1, p.precision, p.recall, p.curve) for p in parts), strict=True
        )
        return cls(parts[0].k, *map(np.concatenate, columns))

    def means(self) -> dict[str, float]:
        columns = {
            "mAP": self.average_precision,
            "top1": self.top1,
            "precision": self.precision,
            "recall": self.recall,
        }
        return {name: float(values.mean()) for name, values in columns.items()}


@dataclass(frozen=True)
class Evaluation:
    queries: list[str]  # those with another photo of their plate in the gallery, in the order of the scores
    stages: dict[Stage, Scores]
    note: str  # where the labels came from, and what was sampled or left out
    skipped: tuple[str, ...] = ()  # query files that could not be read, one line each
    reading: ReadingScores | None = None  # of a folder's queries, or else of all labelled gallery photos
    corrections: int = 0  # the owner's that were in force

    @property
    def mean_average_precision(self) -> float:
        """Of the final ranking."""
        return self.stages[Stage.EXPANSION].means()["mAP"]

    def to_dict(self) -> dict[str, Any]:
        """The evaluation as `evaluate --json` prints it."""
        final = self.stages[Stage.EXPANSION]
        return {
            "queries": len(self.queries),
            "k": final.k,
            **final.means(),
            "stages": {
                stage.value: scores.means() | {"curve": scores.curve.mean(axis=0).round(5).tolist()}
                for stage, scores in self.stages.items()
            },
            "recall_levels": metrics.RECALL_LEVELS.round(2).tolist(),
            "average_precision": dict(
                zip(self.queries, final.average_precision.round(5).tolist(), strict=True)
            ),
            "reading": self.reading and self.reading.to_dict(),
            "corrections": self.corrections,
            "note": self.note,
            "skipped": list(self.skipped),
        }
