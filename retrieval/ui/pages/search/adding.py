"""The controls that add an upload to the visitor's own view of the gallery, and remove it again."""

import streamlit as st

from retrieval.ui.additions import MOST_ADDED
from retrieval.ui.blocks import block, place_for
from retrieval.ui.queries import Kind, QueryPhoto
from retrieval.ui.visitor import Visitor

_KEPT = "Only you see what you add. It stays in the server's memory until you leave or reload this page."


def show_adding(visitor: Visitor, photo: QueryPhoto) -> None:
    """`photo` is the query, unaltered. The row is there only for an upload, or once something is added."""
    is_new = visitor.view.query.kind is Kind.UPLOAD and visitor.library.find(photo) is None
    with place_for(is_shown := is_new or bool(visitor.additions)):
        if is_shown:
            with st.container(horizontal=True, vertical_alignment="center", key="adding"):
                _controls(visitor, is_new)


def _controls(visitor: Visitor, is_new: bool) -> None:
    token, is_full = visitor.view.query.name, len(visitor.additions) >= MOST_ADDED
    if is_new:
        st.button(
            "Add it to my gallery",
            icon=":material/add_photo_alternate:",
            type="primary",
            help="A second photo of this vehicle, or a harder copy of this one, can then find it.",
            on_click=visitor.add_upload,
            disabled=is_full,
        )
    elif token in visitor.library.added:
        st.button("Remove this photo", icon=":material/delete:", on_click=visitor.remove_added, args=(token,))
    if added := visitor.library.added:
        with st.popover(f"Your photos ({len(added)})", icon=":material/photo_library:", help=_KEPT):
            block("added", library=visitor.library)
            st.button(
                "Remove them all", icon=":material/delete:", on_click=visitor.remove_added, args=tuple(added)
            )
    full = f"You can add no more than {MOST_ADDED}; remove one first. " if is_new and is_full else ""
    st.caption(full + _KEPT, width="stretch")
