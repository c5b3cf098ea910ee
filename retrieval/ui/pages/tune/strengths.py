"""The tab that plots mAP against the strength of each alteration."""

from functools import partial

import streamlit as st

from retrieval.choices import Stage
from retrieval.evaluation.alterations import Alterations
from retrieval.evaluation.made import STRENGTHS, strength_curves
from retrieval.ui import charts
from retrieval.ui.background import computed
from retrieval.ui.visitor import Visitor

_QUERIES = 24  # each is described 25 times


def show_strengths(visitor: Visitor) -> None:
    library, settings = visitor.library, visitor.settings
    st.caption(
        f"Up to {_QUERIES} gallery photos are altered in each way, at each strength, and searched for "
        "under the current settings, whichever queries are chosen above. A copy never finds its source."
        + ("" if library.is_labelled else " The groups of read plates stand in for labels.")
    )
    if not visitor.view.strengths:
        st.button(
            "Plot mAP against strength",
            icon=":material/show_chart:",
            help="It takes a while, and you can use the page meanwhile.",
            on_click=lambda: visitor.change(strengths=True),
        )
        return
    evaluate = partial(library.gallery.evaluate, settings, sample=_QUERIES, photos=library.photos)
    work = partial(strength_curves, lambda harder: evaluate(harder=harder))
    if not (curves := computed(visitor, "Trying each strength", library.strengths, settings, work)):
        st.caption("Its progress is at the top of the page, and the plots will appear here.")
        return
    with st.container(horizontal=True, key="thirds"):
        for name, stages in curves.items():
            rows = [
                {"Stage": stage.heading, "Strength": strength, "mAP": round(value, 4)}
                for stage in Stage
                for strength, value in zip(STRENGTHS, stages[stage], strict=True)
            ]
            title = Alterations.model_fields[name].title or name
            charts.show_chart(
                charts.lines(
                    f"strength-{name}", title, rows, "Strength", "mAP", series="Stage", whole_range=True
                )
            )
