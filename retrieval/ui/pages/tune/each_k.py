"""The tab that plots the final ranking's metrics against each k."""

import streamlit as st

from retrieval.settings import Settings
from retrieval.ui import charts
from retrieval.ui.blocks import progress_shown
from retrieval.ui.controls import title_of
from retrieval.ui.evaluator import Evaluator, steps
from retrieval.ui.visitor import Visitor

_COUNTS = [name for name, field in Settings.model_fields.items() if field.annotation is int]


def show_k_curves(visitor: Visitor, evaluator: Evaluator) -> None:
    st.caption(
        "Each plot scores the final ranking as one k changes and the other settings stay. "
        "The upright line marks the slider."
    )
    with progress_shown() as progress:
        curves = {name: evaluator.curve(visitor.settings, name, progress) for name in _COUNTS}
    with st.container(horizontal=True, key="tiles"):
        for name, means in curves.items():
            charts.show_chart(_chart(name, dict(zip(steps(name), means, strict=True)), visitor.settings))


def _chart(name: str, means: dict[float, dict[str, float]], settings: Settings) -> charts.Chart:
    """mAP is over the whole ranking, so the number of results changes only precision and recall."""
    file, title, now = f"each-{name}", title_of(name), getattr(settings, name)
    if name != "results":
        rows: charts.Rows = [{"k": k, "mAP": round(each["mAP"], 4)} for k, each in means.items()]
        return charts.lines(file, title, rows, "k", "mAP", mark=now)
    rows = [
        {"Metric": metric.capitalize(), "k": k, "Mean": round(each[metric], 4)}
        for metric in ("recall", "precision")
        for k, each in means.items()
    ]
    return charts.lines(file, title, rows, "k", "Mean", series="Metric", mark=now)
