"""The dialogs that show a photo or a chart large."""

import streamlit as st

from retrieval.ui.blocks import block, problems_shown
from retrieval.ui.charts import Chart, show_chart
from retrieval.ui.view import Figure
from retrieval.ui.visitor import Visitor, current_visitor


def _close() -> None:
    current_visitor().change(large="", figure=Figure.NONE)


@st.dialog("Photo", width="large", on_dismiss=_close)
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


@st.dialog("Figure for slides", width="large", on_dismiss=_close)
def show_figure(chart: Chart) -> None:
    st.caption("The arrow above the figure downloads it as a PNG, in the page's light or dark colours.")
    with st.container(key="slide"):
        show_chart(chart, text_size=16)
