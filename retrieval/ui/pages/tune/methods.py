"""The tab that compares all methods on a set of queries, in one table and one plot."""

import streamlit as st

from retrieval.choices import Stage
from retrieval.ui import charts
from retrieval.ui.blocks import block, progress_shown
from retrieval.ui.evaluator import Evaluator
from retrieval.ui.methods import methods_of
from retrieval.ui.pages.tune.curves import precision_recall
from retrieval.ui.visitor import Visitor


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
        rows = [(listed[name].title, *each.values()) for name, each in means.items()]
        charts.csv_button("The table as CSV", "methods", header, rows)
    curves = {listed[name].title: each for name, each in scores.items()}
    ablations = [method.title for name, method in listed.items() if name.startswith("no-")]
    title = "Precision and recall of the final ranking"
    with plot:
        charts.show_chart(precision_recall("method-curves", title, "Method", curves, ablations))
