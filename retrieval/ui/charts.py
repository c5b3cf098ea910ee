"""The page's charts, drawn with Altair. Each downloads as a picture, and its numbers as CSV.

Altair takes 27 MB, so it is imported only when a chart is drawn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import streamlit as st

from retrieval.spreadsheets import write_csv

if TYPE_CHECKING:
    import altair as alt

Rows = Sequence[Mapping[str, object]]

PICTURE = "picture"
"""The column of a row's picture, which the CSV leaves out."""

BLUE, GREEN, RED, GREY, INK = "#4f80f7", "#1f9d57", "#e0524a", "#8591a5", "#172033"
_COLOURS = [BLUE, "#e8890c", GREEN, RED, "#a56ee8", "#17a9bd", "#d861a8", "#97a020", "#a9744f", GREY]
_LAYER_KEYS = {"mark", "encoding", "transform"}
_DASHES = [[1, 0], [5, 4], [2, 3]]


@dataclass(frozen=True)
class Chart:
    name: str  # of its CSV file
    title: str
    rows: Rows  # at least one, all with the same columns
    marks: "alt.Chart | alt.LayerChart"  # without data
    height: int = 300


def show_chart(chart: Chart) -> None:
    """Streamlit would import pandas and Arrow, 76 MB, for a chart's data, but leaves a layer's alone."""
    marks = chart.marks.to_dict(validate=False)
    layers = [{key: each[key] for key in each.keys() & _LAYER_KEYS} for each in marks.get("layer", [marks])]
    spec = {
        "title": chart.title,
        "height": chart.height,
        "config": {"legend": {"layout": {"bottom": {"direction": "vertical"}}}},  # one under another
        "layer": [{"data": {"values": chart.rows}, "layer": layers}],
    }
    columns = [column for column in chart.rows[0] if column != PICTURE]
    with st.container(key=f"chart-{chart.name}", gap=None):
        st.vega_lite_chart(spec=spec, alt=chart.title)
        st.download_button(
            "The numbers as CSV",
            lambda: write_csv(columns, ([row[column] for column in columns] for row in chart.rows)),
            f"{chart.name}.csv",
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def lines(
    name: str,
    title: str,
    rows: Rows,
    across: str,
    up: str,
    *,
    colour: str | None = None,
    dash: str | None = None,
    mark: float | None = None,
    whole_range: bool = False,
    height: int = 320,
) -> Chart:
    """`across`, `up`, `colour` and `dash` name columns. `mark` is the place of an upright line.

    The values lie between 0 and 1, and the axis fits them unless it is to show the `whole_range`.
    """
    import altair as alt

    def values(column: str) -> list[Any]:
        return list(dict.fromkeys(row[column] for row in rows))

    legend = alt.Legend(title=None, orient="bottom", columns=2, symbolType="stroke", labelLimit=0)
    is_whole = all(isinstance(value, int) for value in values(across))
    base = alt.Chart().encode(
        alt.X(f"{across}:Q", scale=alt.Scale(zero=False, nice=False)).axis(tickMinStep=int(is_whole)),
        alt.Y(f"{up}:Q", scale=alt.Scale(domain=[0, 1]) if whole_range else alt.Scale(zero=False)),
        alt.Color(f"{colour}:N", legend=legend).scale(domain=values(colour), range=_COLOURS)
        if colour
        else alt.ColorValue(BLUE),
    )
    line = base.mark_line(strokeWidth=2.5)
    if dash:
        line = line.encode(
            alt.StrokeDash(f"{dash}:N", legend=legend).scale(domain=values(dash), range=_DASHES)
        )
    layers = [line, base.mark_circle(size=150, opacity=0).encode(tooltip=tooltips(rows))]
    if mark is not None:
        layers.append(alt.Chart().mark_rule(color=GREY, strokeWidth=2).encode(x=alt.datum(mark)))
    return Chart(name, title, rows, alt.LayerChart(layer=layers), height)


def bars(name: str, title: str, rows: Rows, across: str, up: str) -> Chart:
    """A thin bar for each row."""
    import altair as alt

    place = alt.X(f"{across}:Q", scale=alt.Scale(nice=False))
    marks = alt.Chart().mark_rule(color=BLUE, strokeWidth=1.5)
    return Chart(name, title, rows, marks.encode(place, alt.Y(f"{up}:Q"), tooltip=tooltips(rows)), 260)


def tooltips(rows: Rows) -> list[str]:
    """Every column but the picture."""
    return [f"{column}:N" for column in rows[0] if column != PICTURE]
