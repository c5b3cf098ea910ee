"""Compare methods: any two on one query, and all of them on a set of queries."""

from collections.abc import Callable

import streamlit as st

from retrieval.choices import Stage
from retrieval.errors import SettingsError
from retrieval.evaluation.methods import Method, methods
from retrieval.settings import Settings
from retrieval.spreadsheets import write_csv
from retrieval.ui import charts, slides
from retrieval.ui.blocks import block, progress_shown
from retrieval.ui.evaluator import Evaluator
from retrieval.ui.findings import Finding
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import choose


def methods_of(visitor: Visitor) -> dict[str, Method]:
    """All show as many results as the visitor has asked for, so that their figures are at one k."""
    return {
        name: Method(title, settings.replace(results=visitor.settings.results))
        for name, (title, settings) in methods(visitor.settings, visitor.default).items()
    }


def method_named(visitor: Visitor, name: str) -> Method:
    if name not in (listed := methods_of(visitor)):
        raise SettingsError(f"{name}: there is no such method.")
    return listed[name]


def side_by_side(visitor: Visitor, search: Callable[[Settings], Finding]) -> dict[str, Finding]:
    """Returns the two findings, by their methods' titles."""
    listed, view = methods_of(visitor), visitor.view
    titles = {name: method.title for name, method in listed.items()}
    sides = {"left": view.left, "right": view.right}
    names = [name if name in listed else "default" for name in sides.values()]
    with st.container(horizontal=True, wrap=False):
        for side, name in zip(sides, names, strict=True):
            choose(f"On the {side}", side, name, titles, "A method, as the Tune page compares them.")
    findings = [(titles[name], name, search(listed[name].settings)) for name in names]
    block("comparison", findings=findings)
    return {title: finding for title, _, finding in findings}


def show_methods(visitor: Visitor, evaluator: Evaluator) -> None:
    listed, scores = methods_of(visitor), {}
    with progress_shown() as progress:
        for done, (name, method) in enumerate(listed.items()):
            progress("Trying each method", done, len(listed))
            scores[name] = evaluator.evaluate(method.settings).stages[Stage.EXPANSION]
    means, k = {name: each.means() for name, each in scores.items()}, visitor.settings.results
    table, plot = st.columns(2, gap="medium")
    with table:
        block("methods", methods=listed, means=means, k=k, queries=len(evaluator.query_set.queries))
        header = ("Method", "mAP", "Top-1", f"Precision@{k}", f"Recall@{k}")
        data = write_csv(header, [(listed[name].title, *each.values()) for name, each in means.items()])
        icon = ":material/download:"
        st.download_button(
            "The table as CSV", data, "methods.csv", on_click="ignore", type="tertiary", icon=icon
        )
    rows = [
        row
        for name, each in scores.items()
        for row in slides.curve_rows(
            each,
            Method=listed[name].title,
            Kind="A cue left out" if name.startswith("no-") else "A whole method",
        )
    ]
    title = "Precision and recall of the final ranking"
    with plot:
        charts.show_chart(
            charts.lines(
                "method-curves",
                title,
                rows,
                "Recall",
                "Precision",
                colour="Method",
                dash="Kind",
                whole_range=True,
                height=640,
            )
        )
