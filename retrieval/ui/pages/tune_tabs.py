"""The tabs of the Tune page that try other settings."""

from functools import partial

import streamlit as st

from retrieval.choices import Stage
from retrieval.evaluation.tuning import auto_tune
from retrieval.settings import Settings
from retrieval.ui import charts, slides
from retrieval.ui.background import computed
from retrieval.ui.blocks import block, progress_shown
from retrieval.ui.controls import title_of
from retrieval.ui.evaluator import Evaluator, steps
from retrieval.ui.view import Figure
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import choose

_COUNTS = [name for name, field in Settings.model_fields.items() if field.annotation is int]
_NUMBERS = [name for name, field in Settings.model_fields.items() if field.annotation in (int, float)]
_AXES = [name for name in _NUMBERS if name != "results"]  # mAP is over the whole ranking, whatever is shown


def show_heat_map(visitor: Visitor, evaluator: Evaluator) -> None:
    view, stages = visitor.view, {stage: stage.heading for stage in reversed(Stage)}
    choices, picture = st.columns([1, 3], gap="medium")
    with choices:
        across = _axis("across", view.across, _AXES)
        down = _axis("down", view.down, [name for name in _AXES if name != across])
        choose(
            "Stage", "stage", view.stage, stages, "Whose ranking to score. The last stage's is the final one."
        )
        st.caption("Each cell is the mAP with that pair of values. Click one to set the sliders to it.")
        with progress_shown() as progress:
            rows = evaluator.heat_map(view.settings, across, down, view.stage, progress)
    axes = [
        {"name": name, "title": title_of(name), "steps": steps(name), "now": _nearest(view.settings, name)}
        for name in (across, down)
    ]
    with picture:
        block("heat_map", rows=rows, across=axes[0], down=axes[1])
    if view.dialog is Figure.HEAT_MAP:
        title = f"{view.stage.heading}: mAP over {len(evaluator.query_set.queries)} queries"
        slides.show_figure(
            slides.heat_map(title, {title_of(name): steps(name) for name in (across, down)}, rows)
        )


def _axis(field: str, wanted: str, names: list[str]) -> str:
    name, titles = wanted if wanted in names else names[0], {name: title_of(name) for name in names}
    choose(field.capitalize(), field, name, titles, "A setting to try at eleven values.")
    return name


def _nearest(settings: Settings, name: str) -> float:
    value: float = getattr(settings, name)
    return min(steps(name), key=lambda step: abs(step - value))


def show_k_curves(visitor: Visitor, evaluator: Evaluator) -> None:
    st.caption("The final ranking as one k changes and the rest stay. The upright line marks the slider.")
    with progress_shown() as progress:
        curves = {name: evaluator.curve(visitor.settings, name, progress) for name in _COUNTS}
    with st.container(horizontal=True, key="tiles"):
        for name, means in curves.items():
            metrics = {"mAP": "mAP"} if name in _AXES else {"recall": "Recall", "precision": "Precision"}
            rows = [
                {"Metric": title, "k": k, "Mean": round(each[metric], 4)}
                for metric, title in metrics.items()
                for k, each in zip(steps(name), means, strict=True)
            ]
            now = getattr(visitor.settings, name)
            charts.show_chart(
                charts.lines(f"each-{name}", title_of(name), rows, "k", "Mean", colour="Metric", mark=now)
            )


def show_auto_tune(visitor: Visitor, evaluator: Evaluator) -> None:
    """A result is shown only with the settings that it began from, so it lists every change."""
    start = visitor.settings
    st.caption(
        "Auto-tune starts from the sliders and improves one setting at a time on half of the plates. "
        "It then measures the gain on the other half, which it has not seen."
    )
    if not visitor.view.auto_tune:
        st.button(
            "Find better settings",
            icon=":material/auto_fix_high:",
            help="It changes nothing until you say so.",
            on_click=lambda: visitor.change(auto_tune=True),
        )
        return
    work = partial(auto_tune, evaluator.query_set, start)
    if not (tuned := computed(visitor, "Auto-tune", evaluator.tuned, start, work)):
        st.caption("Its result will appear here.")
        return
    changes = [
        (title_of(name), getattr(start, name), value)
        for name, value in tuned.settings
        if value != getattr(start, name)
    ]
    block("tuned", tuned=tuned, changes=changes)
    st.button(
        "Use these settings",
        type="primary" if tuned.is_real else "secondary",
        help="Set the sliders to the tuned values.",
        on_click=lambda: visitor.change(settings=tuned.settings),
        disabled=not changes,
    )
