"""The "Why this photo?" dialog."""

import streamlit as st

from retrieval.cues import CUES
from retrieval.search.results import Result
from retrieval.search.stages import EXPANSION
from retrieval.ui.blocks import block
from retrieval.ui.findings import Finding
from retrieval.ui.subjects import Kind, Subject
from retrieval.ui.visitor import current_visitor

_TITLES = {cue.name: cue.title for cue in CUES} | {EXPANSION: "Neighbours"}


@st.dialog("Why this photo?", width="large")
def show_why(finding: Finding, result: Result) -> None:
    assert finding.photo, "a typed plate has no photo to compare with"
    if st.button(
        "Search with this photo", icon=":material/search:", type="primary", help="Make it the next query."
    ):
        current_visitor().ask(Subject(Kind.PHOTO, result.path))
        st.rerun()
    block(
        "why",
        finding=finding,
        result=result,
        journey=finding.journey(result.photo),
        explanation=finding.photo.query.explain(result.photo, finding.settings, finding.plate),
        titles=_TITLES,
    )
