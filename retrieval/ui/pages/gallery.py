"""The Gallery page: browse the photos by plate, or make a private gallery."""

import streamlit as st

from retrieval.ui import private, uploads
from retrieval.ui.blocks import block, problems_shown, progress_shown
from retrieval.ui.intake import LIMITS
from retrieval.ui.pages.search import open_search
from retrieval.ui.paging import paginate
from retrieval.ui.subjects import Kind, Subject
from retrieval.ui.visitor import Visitor, current_visitor


def show_gallery() -> None:
    visitor = current_visitor()
    if visitor.private_key:
        _private_notice(visitor)
    else:
        with st.expander("Make a private gallery of your own photos", icon=":material/add_photo_alternate:"):
            _gallery_maker(visitor)
    _browser(visitor)


def _gallery_maker(visitor: Visitor) -> None:
    st.caption(
        f"Up to {LIMITS.files} photos and {LIMITS.unpacked_bytes // 10**6} MB. Only you see "
        f"them, until you close or reload this tab, and they are deleted within {private.MINUTES} minutes. "
        "To tune on them, name the folders or the files after their plates, as in `AB123CD_1.jpg`."
    )
    files = st.file_uploader(
        "Photos, or one zip",
        accept_multiple_files=True,
        key=uploads.fresh_key("gallery"),
        help="A zip keeps its folders, which can name the plates.",
    )
    if not st.button("Make the gallery", type="primary", disabled=not files):
        return
    with problems_shown("maker"):
        with progress_shown() as progress:
            named = [(file.name, file.getvalue()) for file in files]
            key, report = private.make(named, visitor.deployment.models, progress)
        visitor.private_key, st.session_state["skipped"] = key, report.skipped
        uploads.forget_uploads()
        st.rerun()


def _private_notice(visitor: Visitor) -> None:
    def leave() -> None:
        if not private.discard(visitor.private_key):
            st.toast(
                "Its files could not be deleted yet. The server tries again every minute.", duration="long"
            )
        visitor.private_key = None

    causes = st.session_state["skipped"]
    skipped = [f"Skipped {cause}" for cause in causes[: LIMITS.files]]
    if more := len(causes) - len(skipped):
        skipped.append(f"Skipped {more} more files.")
    lines = ["This is your private gallery. Search and Tune now work on it.", *skipped]
    block("notice", "private", lines=lines, is_problem=False)
    st.button("Delete it", icon=":material/delete:", help="Go back to the shared gallery.", on_click=leave)


def _browser(visitor: Visitor) -> None:
    library = visitor.library
    with st.container(horizontal=True, vertical_alignment="bottom", horizontal_alignment="distribute"):
        wanted = st.text_input(
            "Find a plate",
            help="Show only the plates that hold these characters.",
            icon=":material/search:",
            width=250,
        )
        pages = paginate(library.gallery.groups, wanted)
        number = st.pagination(len(pages), key=f"page-{len(pages)}-{wanted}")
    clicked = block("gallery", library=library, groups=pages[number - 1])
    if isinstance(clicked, int):
        open_search(Subject(Kind.PHOTO, library.gallery.paths[clicked]))
