"""Take files from a visitor without leaving them in Streamlit's memory."""

from collections.abc import Callable

import streamlit as st

from retrieval.ui import internals
from retrieval.ui.queries import Kind, QueryName
from retrieval.ui.recent import Upload
from retrieval.ui.visitor import current_visitor

_PHOTO_MEGABYTES = 40


def fresh_key(name: str) -> str:
    """A widget with this key starts afresh after `forget_uploads`: emptied or, if it is a popover, closed."""
    return f"{name}-{st.session_state.get('uploads', 0)}"


def forget_uploads() -> None:
    """Streamlit would otherwise hold every file until the visitor leaves."""
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    internals.drop_uploaded_files()


def as_query(upload: Upload) -> None:
    visitor = current_visitor()
    visitor.change(query=QueryName(Kind.UPLOAD, visitor.uploads.add(upload, [visitor.view.character])))


def as_character(upload: Upload) -> None:
    visitor = current_visitor()
    visitor.change(character=visitor.uploads.add(upload, [visitor.view.query.name]))


def photo_uploader(label: str, receive: Callable[[Upload], None] = as_query) -> None:
    """Any file is let through, since its content and not its name says whether it is a photo."""
    key = fresh_key(label)
    st.file_uploader(
        label,
        key=key,
        help="JPEG, PNG, HEIC, WebP and most others; to search with, also MP4, MOV and AVI. "
        "Nobody else sees it, and it is not saved.",
        max_upload_size=_PHOTO_MEGABYTES,
        on_change=_hand_over,
        args=(key, receive),
    )


def camera(label: str) -> None:
    key = fresh_key(label)
    st.camera_input(
        label,
        key=key,
        help="Browsers offer the camera only on localhost and over HTTPS.",
        on_change=_hand_over,
        args=(key, as_query),
        width=420,
    )


def _hand_over(key: str, receive: Callable[[Upload], None]) -> None:
    if file := st.session_state[key]:
        receive(Upload(file.name, file.getvalue()))
        forget_uploads()
