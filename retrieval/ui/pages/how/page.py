"""The "How it works" page: the current query at each step of the method."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from retrieval.features.sift import GRID
from retrieval.ui import charts
from retrieval.ui.blocks import block
from retrieval.ui.findings import Finding
from retrieval.ui.harder import harder_sliders, harder_toggle
from retrieval.ui.pages.how import walkthrough
from retrieval.ui.pages.how.steps import STEPS
from retrieval.ui.queries import Kind
from retrieval.ui.query_bar import query_bar
from retrieval.ui.visitor import Visitor


def show_how(visitor: Visitor) -> None:
    block("intro", title="", description="This page follows the query through each step of the search.")
    query_bar(visitor)
    if visitor.view.query.kind is Kind.TEXT:
        line = "A typed plate is only compared with the readings. Choose a photo above to see every step."
        block("notice", "typed", lines=[line], is_problem=False)
        return
    harder_toggle(visitor)
    harder_sliders(visitor)
    photo = visitor.searched_photo()
    finding = Finding.of(visitor.library, visitor.settings, photo, visitor.view)
    _reading(finding)
    _appearance(finding)
    _ranking(finding)


@contextmanager
def _step(name: str) -> Iterator[None]:
    """Two sentences, and beside them what the body draws."""
    title, sentences = STEPS[name]
    words, picture = st.container(border=True).columns([1, 3], gap="medium")
    words.subheader(f"{list(STEPS).index(name) + 1} · {title}", False)
    words.write(sentences)
    with picture:
        yield


def _reading(finding: Finding) -> None:
    assert finding.photo
    number, description = finding.answer.plate, finding.photo.query.description
    plate = None if number is None else description.plates[number]
    with _step("plate"):
        picture = None if number is None else description.plate_pictures[number]
        block("how/plate", photo=finding.photo, plate=plate, straightened=picture)
    with _step("characters"):
        block("how/characters", places=walkthrough.alternatives(plate.reading) if plate else [])


def _appearance(finding: Finding) -> None:
    assert finding.photo
    query = finding.photo.query
    with _step("keypoints"):
        block("how/keypoints", photo=finding.photo, places=query.description.keypoints.positions / GRID)
    with _step("words"):
        block("how/words", photo=finding.photo, words=walkthrough.visual_words(query))
    with _step("histogram"):
        if rows := walkthrough.histogram(query):
            with st.container(horizontal=True, key="tiles"):
                for title, column in {"Before": "Count", "After": "Count × IDF"}.items():
                    name = f"words-{title.lower()}-idf"
                    charts.show_chart(charts.bars(name, f"{title} IDF", rows, walkthrough.PLACE, column))
    with _step("residuals"):
        if rows := walkthrough.residuals(query):
            charts.show_chart(_residual_chart(rows))


def _ranking(finding: Finding) -> None:
    assert finding.photo
    best = next(iter(finding.answer.results), None)
    with _step("textures"):
        explanation = best and finding.photo.query.explain(best.photo, finding.settings, finding.plate)
        block("how/textures", best=best, explanation=explanation)
    with _step("neighbours"):
        block("how/neighbours", finding=finding)


def _residual_chart(rows: charts.Rows) -> charts.Chart:
    import altair as alt

    base = alt.Chart().encode(alt.Color("Word:N", legend=None).scale(scheme="category20"))
    x, y = alt.X("Word x:Q", axis=None), alt.Y("Word y:Q", axis=None)
    spokes = base.mark_rule(opacity=0.3).encode(x, y, x2="x:Q", y2="y:Q")
    points = base.mark_circle(size=18).encode(
        alt.X("x:Q", axis=None), alt.Y("y:Q", axis=None), tooltip=["Word:N"]
    )
    words = base.mark_point(shape="diamond", size=260, filled=True, stroke="white").encode(
        x, y, tooltip=["Word:N"]
    )
    title = "Words (◆) and their descriptors, in 2D"
    return charts.Chart("residuals", title, rows, spokes + points + words, 380)
