"""The limits by time and camera, which hold for searches and for the Gallery page."""

import streamlit as st

from retrieval.ui.blocks import block, place_for
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import bound, choose

_FORMS = "A day, as `2024-05-17`, or a time in it, as `2024-05-17 08:30`."


def scope_button(visitor: Visitor) -> None:
    """It is there only for a gallery that has times or cameras."""
    view, captures = visitor.view, visitor.library.gallery.captures
    if not (captures.span or captures.cameras):
        return
    with st.popover("When and where", icon=":material/schedule:", help="Keep to a time, or to one camera."):
        if span := captures.span:
            first, last = (f"{time:%Y-%m-%d %H:%M}" for time in span)
            st.text_input("From", placeholder=first, help=_FORMS, **bound("since", view.since))
            st.text_input(
                "Until", placeholder=last, help=f"{_FORMS} It is included.", **bound("until", view.until)
            )
        if captures.cameras:
            titles = {"": "Every camera"} | {name: name for name in (*captures.cameras, view.camera) if name}
            choose("Camera", "camera", view.camera, titles, "A camera is a sub-folder of the photo folder.")


def show_scope(visitor: Visitor) -> None:
    """Say which limits are in force, with a way out of them. Call it before anything that applies them."""
    with place_for(is_limited := any(visitor.view.scope)):
        if is_limited:
            block("scope", view=visitor.view, undated=visitor.library.gallery.captures.undated)
