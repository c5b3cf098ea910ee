"""Precision-recall curves as charts."""

from collections.abc import Collection, Mapping

from retrieval.evaluation.metrics import RECALL_LEVELS
from retrieval.evaluation.report import Evaluation, Scores
from retrieval.ui.charts import Chart, lines


def precision_recall(
    name: str, title: str, column: str, curves: Mapping[str, Scores], dashed: Collection[str]
) -> Chart:
    """The mean curve of each of some scores. `column` is the heading under which their names stand."""
    rows = [
        {column: line, "Recall": round(recall, 2), "Precision": round(precision, 4)}
        for line, scores in curves.items()
        for recall, precision in zip(RECALL_LEVELS.tolist(), scores.curve.mean(axis=0).tolist(), strict=True)
    ]
    return lines(
        name, title, rows, "Recall", "Precision", series=column, dashed=dashed, whole_range=True, height=600
    )


def stage_curves(baseline: Evaluation, now: Evaluation) -> Chart:
    current = {stage.heading: scores for stage, scores in now.stages.items()}
    before = {f"{stage.heading}, baseline": scores for stage, scores in baseline.stages.items()}
    title = f"Precision and recall at each stage, over {len(now.queries)} queries"
    return precision_recall("curves", title, "Stage", current | before, before)
