"""The Gallery page's table of plates, and one plate's visits."""

import math
from functools import partial

import streamlit as st

from retrieval.errors import SettingsError
from retrieval.gallery import Gallery
from retrieval.sightings.correcting import ANY
from retrieval.sightings.table import PlateRow, Visit, sort_rows, to_csv
from retrieval.ui.blocks import block, place_for
from retrieval.ui.pages.gallery.correcting import correction_controls, is_owner, show_corrections, toggled
from retrieval.ui.pages.gallery.paging import PHOTOS_A_PAGE, holds
from retrieval.ui.pages.gallery.timeline import Timeline
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import bound, page_number

ROWS_A_PAGE = 50


def show_table(visitor: Visitor) -> None:
    gallery, view = visitor.scoped_gallery(), visitor.view
    rows = gallery.plates()
    timeline = Timeline.of(rows)
    if view.row:
        _show_plate(visitor, gallery, _row_named(rows, view.row), timeline)
    else:
        rows = sort_rows([row for row in rows if holds(row.plate, view.find)], view.sort, view.descending)
        _show_rows(visitor, gallery, rows, timeline)
    show_corrections(visitor)


def _show_rows(visitor: Visitor, gallery: Gallery, rows: list[PlateRow], timeline: Timeline | None) -> None:
    view, pages = visitor.view, math.ceil(len(rows) / ROWS_A_PAGE)
    first = (max(min(view.gallery_page, pages), 1) - 1) * ROWS_A_PAGE
    shown = [(row, gallery.visits(row.name)) for row in rows[first : first + ROWS_A_PAGE]]
    unread = len(gallery.unread())
    block(
        "plates",
        library=visitor.library,
        view=view,
        rows=shown,
        total=len(rows),
        timeline=timeline,
        unread=unread,
    )
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        as_csv = partial(to_csv, rows)
        st.download_button(
            "Download as CSV", as_csv, "plates.csv", "text/csv", on_click="ignore", icon=":material/download:"
        )
        page_number("gallery_page", view.gallery_page, pages)


def _row_named(rows: list[PlateRow], name: str) -> PlateRow | None:
    """None stands for the photos in which no plate was read."""
    row = next((row for row in rows if row.name == name), None)
    if row is None and name != ANY:
        block("back", "back-from-missing")
        raise SettingsError(
            f"{name}: no such plate here. It may have been corrected, or lie outside the limits."
        )
    return row


def _show_plate(visitor: Visitor, gallery: Gallery, row: PlateRow | None, timeline: Timeline | None) -> None:
    view, library = visitor.view, visitor.library
    visits = gallery.visits(row.name) if row else [Visit(None, None, (), tuple(gallery.unread()))]
    photos = [(visit, photo) for visit in visits for photo in visit.photos]
    block("back")
    block("plate", row=row, visits=visits, timeline=timeline)
    with place_for(may_correct := is_owner(visitor)):
        if may_correct:
            st.toggle(
                "Make a correction",
                help="Retype it, drop it, merge it or part it.",
                **bound("correcting", view.correcting),
            )
    keys = {photo: library.key_of(photo) for _, photo in photos} if may_correct and view.correcting else {}
    with place_for(bool(keys)):
        if keys:
            chosen = [gallery.paths[photo] for photo, key in keys.items() if key in view.chosen.split()]
            correction_controls(visitor, chosen, len(keys))
    number = page_number("row_page", view.row_page, math.ceil(len(photos) / PHOTOS_A_PAGE))
    shown: dict[Visit, list[int]] = {}
    for visit, photo in photos[(number - 1) * PHOTOS_A_PAGE : number * PHOTOS_A_PAGE]:
        shown.setdefault(visit, []).append(photo)
    block(
        "visits",
        library=library,
        row=row,
        visits=shown,
        keys=keys,
        chosen=view.chosen.split(),
        toggled=toggled,
    )
