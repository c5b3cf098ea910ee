"""The controls that make, open and delete a private gallery."""

import secrets

import streamlit as st

from retrieval.progress import Progress
from retrieval.ui import private, uploads
from retrieval.ui.blocks import block
from retrieval.ui.intake import LIMITS, VIDEO_MINUTES
from retrieval.ui.jobs import Job
from retrieval.ui.queries import Kind, QueryName
from retrieval.ui.view import View
from retrieval.ui.visitor import Visitor

_BUILD = "Making your gallery"


def show_maker(visitor: Visitor) -> None:
    if (job := visitor.jobs.get(_BUILD)) and job.has_ended and not job.problem:
        visitor.go_to(visitor.jobs.pop(_BUILD).view)
        st.rerun()
    if visitor.view.gallery:
        _private_notice(visitor)
    elif token := next(filter(visitor.private_library, visitor.galleries), None):
        view = _opened(visitor, token)
        st.button("Open your private gallery", icon=":material/lock:", on_click=visitor.go_to, args=[view])
    elif not job or job.has_ended:
        with st.expander("Make a private gallery of your own photos", icon=":material/add_photo_alternate:"):
            _form(visitor)


def _form(visitor: Visitor) -> None:
    st.caption(
        f"Up to {LIMITS.files} photos, {VIDEO_MINUTES} minutes of video and "
        f"{LIMITS.unpacked_bytes // 10**6} MB. Only you see them, until you close or reload this tab, "
        f"and they are deleted within {private.MINUTES} minutes. "
        "To tune on them, name the folders or the files after their plates, as in `AB123CD_1.jpg`, "
        "or add a CSV table of `file` and `plate`."
    )
    key = uploads.fresh_key("gallery")
    files = st.file_uploader(
        "Photos, videos and label files, or one zip",
        accept_multiple_files=True,
        key=key,
        help="A zip keeps its folders, which can name the plates.",
    )
    st.button(
        "Make the gallery", type="primary", disabled=not files, on_click=_start_build, args=(visitor, key)
    )


def _start_build(visitor: Visitor, uploader: str) -> None:
    def build(progress: Progress) -> None:
        visitor.galleries[token] = private.make(files, visitor.deployment.models, progress)

    if files := [(file.name, file.getvalue()) for file in st.session_state.get(uploader) or []]:
        token = secrets.token_hex(4)
        visitor.jobs[_BUILD] = Job(_BUILD, build, _opened(visitor, token))
        uploads.forget_uploads()


def _opened(visitor: Visitor, token: str) -> View:
    """An upload stays the query, since it can search any gallery."""
    query = visitor.view.query
    return visitor.view.in_gallery(
        token, query if query.kind is Kind.UPLOAD else QueryName(Kind.EXAMPLE, "1")
    )


def _private_notice(visitor: Visitor) -> None:
    def delete() -> None:
        if not private.discard(receipt.key):
            st.toast(
                "Its files could not be deleted yet. The server tries again every minute.", duration="long"
            )
        visitor.leave_private_gallery()

    receipt = visitor.galleries[visitor.view.gallery]
    skipped = [f"Skipped {cause}" for cause in receipt.skipped[: LIMITS.files]]
    if more := len(receipt.skipped) - len(skipped):
        skipped.append(f"Skipped {more} more files.")
    lines = ["This is your private gallery. Search and Tune now work on it.", *skipped]
    with st.container(horizontal=True, vertical_alignment="center"):
        block("notice", "private", lines=lines, is_problem=False)
        st.button(
            "Delete it", icon=":material/delete:", help="Go back to the shared gallery.", on_click=delete
        )
