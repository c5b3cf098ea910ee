"""The dialog that shows one photo large, with its file name."""

import streamlit as st

from retrieval.ui.blocks import block, problems_shown
from retrieval.ui.view import Figure
from retrieval.ui.visitor import Visitor, current_visitor


@st.dialog("Photo", width="large", on_dismiss=lambda: current_visitor().change(large="", figure=Figure.NONE))
def show_large(visitor: Visitor) -> None:
    """The view's `large` photo, or else the query."""
    library, name = visitor.library, visitor.view.large
    with problems_shown("large"):
        photo = (
            library.describe(library.query_name(library.number_of(name)))
            if name
            else visitor.searched_photo()
        )
        block("large", photo=photo)
