"""The page's charts, drawn with Altair. Each downloads as a picture, and its numbers as CSV.

Altair takes 27 MB, so it is imported only when a chart is drawn.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

import streamlit as st

from retrieval.spreadsheets import write_csv

if TYPE_CHECKING:
    import altair as alt

Rows = Sequence[Mapping[str, object]]

PICTURE = "picture"
"""The column of a row's picture, which the CSV leaves out."""

BLUE, GREEN, RED, GREY, INK = "#4f80f7", "#1f9d57", "#e0524a", "#8591a5", "#172033"
_COLOURS = [BLUE, "#e8890c", GREEN, RED, "#a56ee8", "#17a9bd", "#d861a8", GREY]
_LAYER_KEYS = {"mark", "encoding", "transform"}
_TICKS = 6


@dataclass(frozen=True)
class Chart:
    name: str  # of its CSV file
    title: str
    rows: Rows  # at least one, all with the same columns
    marks: "alt.Chart | alt.LayerChart"  # without data
    height: int = 300


def show_chart(chart: Chart, text_size: int = 13) -> None:
    """The rows go into a layer: for the chart's own data, Streamlit would import pandas and Arrow, 76 MB."""
    marks = chart.marks.to_dict(validate=False)
    layers = [{key: each[key] for key in each.keys() & _LAYER_KEYS} for each in marks.get("layer", [marks])]
    sizes = {"labelFontSize": text_size, "titleFontSize": text_size}
    spec = {
        "title": chart.title,
        "height": chart.height,
        "config": {
            "axis": sizes | {"titlePadding": 6, "labelPadding": 6},
            "legend": sizes | {"padding": 0, "offset": 8},
            "title": {"fontSize": text_size + 2},
        },
        "layer": [{"data": {"values": chart.rows}, "layer": layers}],
    }
    columns = [column for column in chart.rows[0] if column != PICTURE]
    with st.container(key=f"chart-{chart.name}", gap=None):
        st.vega_lite_chart(spec=spec, alt=chart.title)
        table = [[row[column] for column in columns] for row in chart.rows]
        csv_button("The numbers as CSV", chart.name, columns, table)


def csv_button(label: str, name: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    st.download_button(
        label,
        lambda: write_csv(header, rows),
        f"{name}.csv",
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
    series: str | None = None,
    dashed: Collection[str] = (),
    mark: float | None = None,
    whole_range: bool = False,
    height: int = 340,
) -> Chart:
    """A line for each value of the column `series`, of which some are `dashed`, and one upright at `mark`.

    `across` and `up` name columns too. The latter's axis fits its values, or shows the `whole_range` to 1.
    """
    import altair as alt

    is_whole = all(isinstance(value, int) for value in distinct(rows, across))
    base = alt.Chart().encode(
        alt.X(f"{across}:Q", scale=alt.Scale(zero=False, nice=False)).axis(
            tickMinStep=int(is_whole), tickCount=_TICKS
        ),
        alt.Y(f"{up}:Q", scale=alt.Scale(domain=[0, 1]) if whole_range else alt.Scale(zero=False)),
    )
    line = base.mark_line(strokeWidth=2.5, color=BLUE)
    layers = [
        line.encode(*_line_styles(series, distinct(rows, series), dashed)) if series else line,
        base.mark_circle(size=150, opacity=0).encode(tooltip=tooltips(rows)),
    ]
    if mark is not None:
        layers.append(alt.Chart().mark_rule(color=GREY, strokeWidth=2).encode(x=alt.datum(mark)))
    return Chart(name, title, rows, alt.LayerChart(layer=layers), height)


def _line_styles(
    column: str, names: list[str], dashed: Collection[str]
) -> "tuple[alt.Color, alt.StrokeDash]":
    """The solid lines take the colours in turn, and so do the dashed ones. One legend shows both."""
    import altair as alt

    turns = {is_dashed: cycle(_COLOURS) for is_dashed in (False, True)}
    colours = [next(turns[name in dashed]) for name in names]
    dashes = [[5, 3] if name in dashed else [1, 0] for name in names]
    legend = alt.Legend(
        title=None,
        orient="bottom",
        direction="vertical",
        columns=2 if dashed else len(names),
        symbolType="stroke",
        symbolSize=500 if dashed else 150,
        labelLimit=0,
    )
    return (
        alt.Color(f"{column}:N", legend=legend).scale(domain=names, range=colours),
        alt.StrokeDash(f"{column}:N", legend=legend).scale(domain=names, range=dashes),
    )


def bars(name: str, title: str, rows: Rows, across: str, up: str) -> Chart:
    """A thin bar for each row."""
    import altair as alt

    place = alt.X(f"{across}:Q", scale=alt.Scale(nice=False))
    marks = alt.Chart().mark_rule(color=BLUE, strokeWidth=1.5)
    return Chart(name, title, rows, marks.encode(place, alt.Y(f"{up}:Q"), tooltip=tooltips(rows)), 260)


def tooltips(rows: Rows) -> list[str]:
    """Every column but the picture."""
    return [f"{column}:N" for column in rows[0] if column != PICTURE]


def distinct(rows: Rows, column: str) -> list[Any]:
    return list(dict.fromkeys(row[column] for row in rows))
