"""Figures for slides: the rankings, Tune's curves and its heat map as charts that download."""

from collections.abc import Mapping, Sequence

import streamlit as st

from retrieval.evaluation.metrics import RECALL_LEVELS
from retrieval.evaluation.report import Evaluation, Scores
from retrieval.search.results import Ranking
from retrieval.ui import charts
from retrieval.ui.charts import PICTURE, Chart, Rows, show_chart, tooltips
from retrieval.ui.findings import Finding
from retrieval.ui.queries import link_name
from retrieval.ui.view import Figure
from retrieval.ui.visitor import current_visitor

_PICTURED = 10  # results in a row
_ROW_HEIGHT = 135  # pixels
_MARKS = {True: "✓", False: "✕", None: ""}


@st.dialog(
    "Figure for slides", width="large", on_dismiss=lambda: current_visitor().change(figure=Figure.NONE)
)
def show_figure(chart: Chart) -> None:
    st.caption("The arrow above the figure downloads it as a PNG, in the page's light or dark colours.")
    with st.container(key="slide"):
        show_chart(chart)


def show_rankings(finding: Finding, compared: Mapping[str, Finding]) -> None:
    """The two methods that are compared, or else the three stages."""
    rankings = {title: (each, each.answer.final) for title, each in compared.items()} or {
        stage.heading: (finding, ranking) for stage, ranking in finding.answer.stages.items()
    }
    if finding.answer.results:
        show_figure(_rankings(f"The best photos for {finding.answer.text or 'an unread plate'}", rankings))


def _rankings(title: str, rankings: Mapping[str, tuple[Finding, Ranking]]) -> Chart:
    """A row of the best photos for each ranking."""
    import altair as alt

    rows = [
        {
            "ranking": name,
            "rank": result.rank,
            "path": link_name(result.path),
            "score": result.score,
            "plate": result.plate or "unread",
            "mark": _MARKS[finding.is_right(result)],
            PICTURE: finding.library.thumbnail(result.photo),
        }
        for name, (finding, ranking) in rankings.items()
        for result in ranking.top(min(finding.settings.results, _PICTURED))
    ]
    base = alt.Chart().encode(
        alt.X("rank:O", title=None).axis(orient="top", labelAngle=0),
        alt.Y("ranking:N", title=None, sort=list(rankings)).axis(labelFontSize=14),
    )
    photos = base.mark_image(width=88, height=88).encode(url=f"{PICTURE}:N", tooltip=tooltips(rows))
    colours = alt.Scale(domain=list(_MARKS.values()), range=[charts.GREEN, charts.RED, charts.BLUE])
    captions = base.transform_calculate(caption="datum.mark + ' ' + datum.plate").mark_text(
        dy=56, fontSize=13, fontWeight="bold"
    )
    captions = captions.encode(alt.Text("caption:N"), alt.Color("mark:N", scale=colours, legend=None))
    height = _ROW_HEIGHT * len(rankings) + 70
    return Chart("rankings", title, rows, photos + captions, height)


def curve_rows(scores: Scores, **columns: str) -> Rows:
    """The mean precision-recall curve, with further columns that name it."""
    points = zip(RECALL_LEVELS.round(2).tolist(), scores.curve.mean(axis=0).round(4).tolist(), strict=True)
    return [{**columns, "Recall": recall, "Precision": precision} for recall, precision in points]


def stage_curves(baseline: Evaluation, now: Evaluation) -> Chart:
    rows = [
        row
        for name, evaluation in {"Current settings": now, "Baseline": baseline}.items()
        for stage, scores in evaluation.stages.items()
        for row in curve_rows(scores, Stage=stage.heading, Settings=name)
    ]
    title = f"Precision and recall at each stage, over {len(now.queries)} queries"
    return charts.lines(
        "curves",
        title,
        rows,
        "Recall",
        "Precision",
        colour="Stage",
        dash="Settings",
        whole_range=True,
        height=520,
    )


def heat_map(title: str, axes: Mapping[str, Sequence[float]], values: Sequence[Sequence[float]]) -> Chart:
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
    numbers = base.mark_text(color=charts.INK, fontSize=14).encode(alt.Text("mAP:Q", format=".3f"))
    return Chart("heat-map", title, rows, cells + numbers, 520)
