"""The tab that maps mAP over two settings."""

from collections.abc import Mapping, Sequence

import streamlit as st

from retrieval.choices import Stage
from retrieval.settings import Settings
from retrieval.ui import charts
from retrieval.ui.blocks import block, progress_shown
from retrieval.ui.charts import Chart, tooltips
from retrieval.ui.controls import title_of
from retrieval.ui.dialogs import show_figure
from retrieval.ui.evaluator import Evaluator, steps
from retrieval.ui.view import Figure
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import choose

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
        show_figure(_figure(title, {title_of(name): steps(name) for name in (across, down)}, rows))


def _axis(field: str, wanted: str, names: list[str]) -> str:
    name, titles = wanted if wanted in names else names[0], {name: title_of(name) for name in names}
    choose(field.capitalize(), field, name, titles, "A setting to try at eleven values.")
    return name


def _nearest(settings: Settings, name: str) -> float:
    value: float = getattr(settings, name)
    return min(steps(name), key=lambda step: abs(step - value))


def _figure(title: str, axes: Mapping[str, Sequence[float]], values: Sequence[Sequence[float]]) -> Chart:
    """`axes` holds the steps across and then down, by title. `values` has a row for each step down."""
    import altair as alt

    (across, columns), (down, steps) = axes.items()
    rows = [
        {across: column, down: step, "mAP": round(value, 4)}
        for step, row in zip(steps, values, strict=True)
        for column, value in zip(columns, row, strict=True)
    ]
    base = alt.Chart().encode(alt.X(f"{across}:O").axis(labelAngle=0), alt.Y(f"{down}:O"))
    low, high = min(map(min, values)), max(map(max, values))
    shades = alt.Scale(domain=[low, max(high, low + 0.01)], range=["#f4f7fe", "#5b8cf5"])
    cells = base.mark_rect().encode(alt.Color("mAP:Q", scale=shades, legend=None), tooltip=tooltips(rows))
    numbers = base.mark_text(color=charts.INK, fontSize=16).encode(alt.Text("mAP:Q", format=".3f"))
    return Chart("heat-map", title, rows, cells + numbers, 600)
