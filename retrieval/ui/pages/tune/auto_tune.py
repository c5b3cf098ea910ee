"""The tab that searches for better settings."""

from functools import partial

import streamlit as st

from retrieval.evaluation.tuning import auto_tune
from retrieval.ui.background import computed
from retrieval.ui.blocks import block
from retrieval.ui.controls import title_of
from retrieval.ui.evaluator import Evaluator
from retrieval.ui.visitor import Visitor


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
