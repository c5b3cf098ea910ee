"""The Search page: the query, the answer, and the three stages under their sliders."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import streamlit as st

from retrieval.choices import Stage
from retrieval.ui import controls
from retrieval.ui.background import computed
from retrieval.ui.blocks import block, place_for
from retrieval.ui.checklist import is_list, show_checks
from retrieval.ui.findings import Finding
from retrieval.ui.harder import harder_sliders, harder_toggle
from retrieval.ui.methods import method_named
from retrieval.ui.pages.search.adding import show_adding
from retrieval.ui.pages.search.comparing import compared, side_by_side
from retrieval.ui.pages.search.downloads import show_downloads
from retrieval.ui.pages.search.rankings import show_rankings
from retrieval.ui.pages.search.why import show_why
from retrieval.ui.queries import Kind
from retrieval.ui.query_bar import query_bar
from retrieval.ui.recent import video_key
from retrieval.ui.redrawing import follows_settings, send_thumbnails
from retrieval.ui.view import Figure
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import bound, page_number

FINDS_A_PAGE = 120

_SENT = 30  # of each ranking; a slider seldom brings a later photo into view
_SEARCHES = 3  # under the settings, and under the two methods that are compared


def show_search(visitor: Visitor) -> None:
    block("intro", title=visitor.deployment.title, description=visitor.deployment.description)
    query_bar(visitor)
    query = visitor.view.query
    if query.kind is Kind.TEXT:
        (show_checks if is_list(query.name) else _typed_search)(visitor)
    elif query.kind is not Kind.UPLOAD or not visitor.uploads.is_video(query.name) or _video_plates(visitor):
        _photo_search(visitor)


def _typed_search(visitor: Visitor) -> None:
    answer = visitor.scoped_gallery().search_text(visitor.view.query.name, visitor.settings)
    finding = Finding(visitor.library, visitor.settings, answer, by_time=visitor.view.by_time)
    _all_finds(visitor, finding)
    show_downloads(visitor, lambda: finding)


def _video_plates(visitor: Visitor) -> bool:
    """Offer the plates of an uploaded video. Returns False while it is being read."""
    token, library, recent = visitor.view.query.name, visitor.library, visitor.uploads
    read = partial(recent.read_video, token, library)
    if video := computed(visitor, "Reading your video", recent.videos, video_key(token, library), read):
        block("passes", video=video, chosen=visitor.view.video_plate)
    return video is not None


def _photo_search(visitor: Visitor) -> None:
    view = visitor.view
    search = lru_cache(_SEARCHES)(
        partial(Finding.of, visitor.library, photo=visitor.searched_photo(), view=view)
    )

    def finding() -> Finding:
        return search(visitor.settings)

    rankings = finding().answer.stages.values()
    send_thumbnails(photo for ranking in rankings for photo in ranking.photos[:_SENT].tolist())
    follows_settings("answer", lambda: _answer(visitor, finding()))
    show_adding(visitor, visitor.query_photo())
    with place_for(view.all_finds):
        if view.all_finds:
            follows_settings("finds", lambda: _all_finds(visitor, finding()))
    _toolbar(visitor, finding)
    harder_sliders(visitor)
    with place_for(view.compare):
        if view.compare:
            side_by_side(visitor, search)
    with st.container(key="stages"):
        for stage in controls.stage_panels(visitor):
            follows_settings(stage, partial(_stage, stage, finding))
    if view.dialog == "why":
        method = method_named(visitor, view.why_method).settings if view.why_method else view.settings
        show_why(search(method), view.why)
    elif view.dialog is Figure.RANKINGS:
        show_rankings(finding(), compared(visitor, search) if view.compare else [])


def _answer(visitor: Visitor, finding: Finding) -> None:
    view = visitor.view
    caption = visitor.library.examples[view.query.name].caption if view.query.kind is Kind.EXAMPLE else ""
    block("answer", finding=finding, caption=caption, all_finds=view.all_finds, harder=view.harder)


def _stage(stage: Stage, finding: Callable[[], Finding]) -> None:
    block("stage", stage, finding=finding(), stage=stage)


def _all_finds(visitor: Visitor, finding: Finding) -> None:
    """Every photo that matches or is likely, a page at a time; or else the nearest ones."""
    total = len(finding.finds)
    number = page_number("finds_page", visitor.view.finds_page, math.ceil(total / FINDS_A_PAGE))
    first = (number - 1) * FINDS_A_PAGE
    results = finding.answer.final.at(finding.finds[first : first + FINDS_A_PAGE]) or finding.answer.results
    block("finds", finding=finding, results=results, first=first, total=total)


def _toolbar(visitor: Visitor, finding: Callable[[], Finding]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        with st.container(width="content"):
            follows_settings("presets", lambda: controls.show_presets(visitor))
        controls.show_reset(visitor)
        harder_toggle(visitor)
        st.toggle(
            "Compare methods",
            help="Show two methods side by side, such as the published one and the current settings.",
            width="stretch",
            **bound("compare", visitor.view.compare),
        )
        if visitor.library.is_labelled:
            with st.popover("Label", icon=":material/label:", help="Say which plate the query shows."):
                st.text_input(
                    "The plate that it really shows",
                    help="It marks results right or wrong, and scores the stages. It changes no ranking.",
                    **bound("label", visitor.view.label),
                )
        show_downloads(visitor, finding)
