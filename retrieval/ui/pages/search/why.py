"""The "Why this photo?" dialog."""

import streamlit as st

from retrieval.choices import Stage
from retrieval.errors import PhotoError
from retrieval.ui.blocks import block, problems_shown
from retrieval.ui.findings import Finding
from retrieval.ui.visitor import current_visitor


@st.dialog("Why this photo?", width="large", on_dismiss=lambda: current_visitor().change(why=""))
def show_why(finding: Finding, name: str) -> None:
    """`name` is the gallery photo's."""
    assert finding.photo, "a typed plate has no photo to compare with"
    if current_visitor().view.why != name:  # a click in a dialog runs only the dialog
        st.rerun()
    with problems_shown("why"):
        if not (stages := finding.by_stage(finding.library.number_of(name))):
            raise PhotoError(f"{name}: this photo is left out of the search.")
        result = stages[Stage.EXPANSION]
        if st.button(
            "Search with this photo", icon=":material/search:", type="primary", help="Make it the next query."
        ):
            current_visitor().change(**finding.library.search_with(result.photo, result.plate))
            st.rerun()
        explanation = finding.photo.query.explain(result.photo, finding.settings, finding.plate)
        block("why", finding=finding, result=result, stages=stages, explanation=explanation)
