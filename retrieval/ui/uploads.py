"""Take files from a visitor without leaving them in the server's memory."""

from collections.abc import Callable

import streamlit as st

from retrieval.ui import internals
from retrieval.ui.subjects import Kind, Subject

_PHOTO_MEGABYTES = 40


def fresh_key(name: str) -> str:
    """A widget with this key starts afresh after `forget_uploads`: emptied or, if it is a popover, closed."""
    return f"{name}-{st.session_state.get('uploads', 0)}"


def forget_uploads() -> None:
    """Streamlit would otherwise hold every file until the visitor leaves."""
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    internals.drop_uploaded_files()


def photo_uploader(label: str, receive: Callable[[Subject], None]) -> None:
    """Any file is let through, since its content and not its name says whether it is a photo."""
    key = fresh_key(label)
    st.file_uploader(
        label,
        key=key,
        help="JPEG, PNG, HEIC, WebP and most others. Nobody else sees it, and it is not saved.",
        max_upload_size=_PHOTO_MEGABYTES,
        on_change=_hand_over,
        args=(key, receive),
    )


def camera(label: str, receive: Callable[[Subject], None]) -> None:
    key = fresh_key(label)
    st.camera_input(
        label,
        key=key,
        help="Browsers offer the camera only on localhost and over HTTPS.",
        on_change=_hand_over,
        args=(key, receive),
        width=420,
    )


def _hand_over(key: str, receive: Callable[[Subject], None]) -> None:
    if file := st.session_state[key]:
        receive(Subject(Kind.UPLOAD, file.name, file.getvalue()))
        forget_uploads()
