"""The bar in which a visitor chooses the query: an upload, the camera, a typed plate or an example."""

import streamlit as st

from retrieval.ui import uploads
from retrieval.ui.checklist import list_button
from retrieval.ui.queries import Kind, QueryName
from retrieval.ui.scope import scope_button, show_scope
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import bound


def query_bar(visitor: Visitor) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="query-bar"):
        with st.popover(
            "Upload a photo",
            icon=":material/upload:",
            type="primary",
            help="Search with a photo of your own.",
            key=uploads.fresh_key("upload"),
        ):
            uploads.photo_uploader("A photo or a video with a plate in it")
        with st.popover(
            "Camera",
            icon=":material/photo_camera:",
            help="Take a photo now.",
            key=uploads.fresh_key("camera"),
        ):
            uploads.camera("Point it at a plate")
        list_button(visitor)
        _plate_box(visitor)
        scope_button(visitor)
        _examples(visitor)
    show_scope(visitor)


def _plate_box(visitor: Visitor) -> None:
    def changes(typed: str) -> dict[str, object]:
        return {"query": QueryName(Kind.TEXT, typed) if typed.strip() else visitor.library.examples.opening}

    query = visitor.view.query
    st.text_input(
        "Type a plate",
        placeholder="AB1?3 or AB*",
        help="`?` stands for any one character, and `*` for several. Case, spaces and dashes do not count.",
        width=290,
        **bound("typed", query.name if query.kind is Kind.TEXT else "", changes=changes),
    )


def _examples(visitor: Visitor) -> None:
    examples, query = visitor.library.examples, visitor.view.query
    names = {key: (examples.query(key), QueryName(Kind.EXAMPLE, key)) for key in examples.by_key}
    current = next((key for key in names if query in names[key]), None)
    st.pills(
        "Examples",
        examples.by_key,
        required=True,
        format_func={key: example.title for key, example in examples.by_key.items()}.__getitem__,
        help="Ready-made queries. Any result or gallery photo can be the next query too.",
        wrap=True,
        **bound("example", current, "default", lambda key: {"query": names[key][0]}),
    )
