"""The Search page: the query, the answer, and the three stages under their sliders."""

from functools import partial

import streamlit as st

from retrieval.search.results import Result
from retrieval.settings import CLASSIC
from retrieval.ui import controls, exports, uploads
from retrieval.ui.blocks import block
from retrieval.ui.findings import Finding
from retrieval.ui.subjects import Kind, Subject
from retrieval.ui.visitor import Visitor, current_visitor
from retrieval.ui.why import show_why


def search_page() -> st.Page:
    return st.Page(show_search, title="Search", icon=":material/search:", url_path="search", default=True)


def open_search(subject: Subject) -> None:
    """Leave another page for this subject's search."""
    current_visitor().ask(subject)
    st.switch_page(search_page())


def show_search() -> None:
    visitor = current_visitor()
    _query_bar(visitor)
    if visitor.subject.kind is Kind.TEXT:
        _typed_search(visitor)
    else:
        _photo_search(visitor)


def _query_bar(visitor: Visitor) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="query-bar"):
        with st.popover(
            "Upload a photo",
            icon=":material/upload:",
            type="primary",
            help="Search with a photo of your own.",
            key=uploads.fresh_key("upload"),
        ):
            uploads.photo_uploader("A plate, a vehicle or a street", visitor.ask)
        with st.popover(
            "Camera",
            icon=":material/photo_camera:",
            help="Take a photo now.",
            key=uploads.fresh_key("camera"),
        ):
            uploads.camera("Point it at a plate", visitor.ask)
        _plate_box(visitor)
        _examples(visitor)


def _plate_box(visitor: Visitor) -> None:
    def ask() -> None:
        typed = st.session_state["typed"].strip()
        visitor.ask(Subject(Kind.TEXT, typed) if typed else visitor.library.opening)

    _mirror("typed", visitor.subject.name if visitor.subject.kind is Kind.TEXT else "")
    st.text_input(
        "Type a plate",
        key="typed",
        placeholder="AB1?3 or AB*",
        help="? is any one character and * any run of them. Case, spaces and dashes do not count.",
        on_change=ask,
        width=290,
    )


def _examples(visitor: Visitor) -> None:
    examples = visitor.library.examples
    _mirror("example", visitor.subject.name if visitor.subject.kind is Kind.EXAMPLE else None)
    st.pills(
        "Examples",
        examples,
        required=True,
        format_func=lambda name: examples[name].title,
        key="example",
        help="Ready-made queries. Any result or gallery photo can be the next query too.",
        on_change=lambda: visitor.ask(Subject(Kind.EXAMPLE, st.session_state["example"])),
        wrap=True,
    )


def _mirror(key: str, value: str | None) -> None:
    """Make a widget show the subject, but only when that has changed: it may hold half-typed text."""
    if st.session_state.get(key, "") != value:
        st.session_state[key] = value


def _typed_search(visitor: Visitor) -> None:
    gallery = visitor.library.gallery
    finding = Finding(
        visitor.library, visitor.settings, gallery.search_text(visitor.subject.name, visitor.settings)
    )
    clicked = block("typed", finding=finding)
    _take_away(visitor, finding)
    if isinstance(clicked, Result):
        open_search(Subject(Kind.PHOTO, clicked.path))


def _photo_search(visitor: Visitor) -> None:
    photo, subject = visitor.described(), visitor.subject
    search = partial(Finding.of, visitor.library, photo=photo, plate=visitor.plate)
    finding = search(visitor.settings)
    story = visitor.library.examples[subject.name].story if subject.kind is Kind.EXAMPLE else ""
    clicked = block("answer", finding=finding, story=story)
    if isinstance(clicked, int):
        visitor.plate = clicked
        st.rerun()

    is_comparing = _toolbar(visitor, finding)
    if is_comparing:
        ours = search(visitor.default) if visitor.settings == CLASSIC else finding
        title = "Default" if ours.settings == visitor.default else "Your settings"
        compared = block("comparison", findings={"Classic": search(CLASSIC), title: ours})
        if isinstance(compared, tuple):
            show_why(*compared)
    with st.container(key="stages"):
        for stage in controls.stage_panels(visitor):
            clicked = block("stage", stage, finding=finding, stage=stage) or clicked
    if isinstance(clicked, Result):
        show_why(finding, clicked)


def _toolbar(visitor: Visitor, finding: Finding) -> bool:
    """Returns whether to compare with the classic method."""
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        controls.show_presets(visitor)
        is_comparing = st.toggle(
            "Compare with classic",
            key="compare",
            help="Show what the published method, which reads no plates, finds for the same query.",
            width="stretch",
        )
        _take_away(visitor, finding)
    return is_comparing


def _take_away(visitor: Visitor, finding: Finding) -> None:
    query = finding.photo.name if finding.photo else visitor.subject.name
    as_csv = partial(exports.to_csv, finding.answer)
    as_json = partial(exports.to_json, finding.answer, query, finding.settings)
    with st.container(horizontal=True, width="content"):
        with st.popover("Download", icon=":material/download:", help="The final ranking, as a file."):
            st.download_button("As CSV", as_csv, "results.csv", "text/csv", on_click="ignore")
            st.download_button("As JSON", as_json, "results.json", "application/json", on_click="ignore")
        controls.show_share(visitor)
