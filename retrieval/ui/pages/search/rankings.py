"""A search's rankings as a figure for slides."""

from collections.abc import Mapping, Sequence

from retrieval.search.results import Ranking
from retrieval.ui import charts
from retrieval.ui.charts import PICTURE, Chart, tooltips
from retrieval.ui.dialogs import show_figure
from retrieval.ui.findings import Finding
from retrieval.ui.pages.search.comparing import Side
from retrieval.ui.queries import link_name

_PICTURED = 10  # results in a row
_SIDE, _ROW_HEIGHT = 82, 130  # pixels
_MARKS = {True: "✓", False: "✕", None: ""}
_QUERY = "Query"


def show_rankings(finding: Finding, compared: Sequence[Side]) -> None:
    """The two methods that are compared, or else the three stages."""
    rankings = {title: (each, each.answer.final) for title, _, each in compared} or {
        stage.heading: (finding, ranking) for stage, ranking in finding.answer.stages.items()
    }
    if finding.photo and finding.answer.results:
        text = finding.answer.text
        title = f"The best photos for a query {f'read as {text}' if text else 'with no legible plate'}"
        show_figure(_chart(title, finding.photo.picture, _rows(rankings)))


def _rows(rankings: Mapping[str, tuple[Finding, Ranking]]) -> charts.Rows:
    return [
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


def _chart(title: str, query_picture: str, rows: charts.Rows) -> Chart:
    """A row for each ranking: the query, and then its best photos."""
    import altair as alt

    names, ranks = charts.distinct(rows, "ranking"), charts.distinct(rows, "rank")
    base = alt.Chart().encode(
        alt.X("rank:O", title=None).scale(domain=[_QUERY, *ranks]).axis(orient="top", labelAngle=0),
        alt.Y("ranking:N", title=None).scale(domain=names).axis(labelLimit=0),
    )
    images = base.mark_image(width=_SIDE, height=_SIDE)
    queries = images.transform_filter("datum.rank == 1").transform_calculate(rank=repr(_QUERY))
    colours = alt.Scale(domain=list(_MARKS.values()), range=[charts.GREEN, charts.RED, charts.BLUE])
    captions = base.transform_calculate(caption="datum.mark + ' ' + datum.plate").mark_text(
        dy=_SIDE / 2 + 12, fontSize=14, fontWeight="bold"
    )
    layers = [
        queries.encode(url=alt.value(query_picture)),
        images.encode(url=f"{PICTURE}:N", tooltip=tooltips(rows)),
        captions.encode(alt.Text("caption:N"), alt.Color("mark:N", scale=colours, legend=None)),
    ]
    return Chart("rankings", title, rows, alt.LayerChart(layer=layers), _ROW_HEIGHT * len(names) + 80)
