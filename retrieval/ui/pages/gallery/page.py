"""The Gallery page: the photos by plate, or the table of plates."""

import streamlit as st

from retrieval.ui.blocks import block
from retrieval.ui.pages.gallery.maker import show_maker
from retrieval.ui.pages.gallery.paging import paginate
from retrieval.ui.pages.gallery.plate_table import show_table
from retrieval.ui.scope import scope_button, show_scope
from retrieval.ui.view import Listing
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import bound, page_number

_LISTINGS = {Listing.PHOTOS: "Photos", Listing.PLATES: "Table of plates"}


def show_gallery(visitor: Visitor) -> None:
    with st.container():
        show_maker(visitor)
    view = visitor.view
    with st.container(horizontal=True, vertical_alignment="bottom", key="gallery-bar"):
        st.segmented_control(
            "Show",
            _LISTINGS,
            format_func=_LISTINGS.__getitem__,
            required=True,
            help="The photos by plate, or a row for each plate that was read.",
            **bound("listing", view.listing, "default"),
        )
        st.text_input(
            "Find a plate",
            help="Show only the plates that hold these characters.",
            icon=":material/search:",
            width=250,
            **bound("find", view.find),
        )
        scope_button(visitor)
        paging = st.container(horizontal=True, horizontal_alignment="right")
    show_scope(visitor)
    if view.listing is Listing.PLATES:
        show_table(visitor)
        return
    pages = paginate(_groups(visitor), view.find)
    with paging:
        number = page_number("gallery_page", view.gallery_page, len(pages))
    block("gallery", library=visitor.library, groups=pages[number - 1])


def _groups(visitor: Visitor) -> dict[str | None, list[int]]:
    gallery, scope = visitor.library.gallery, visitor.view.scope
    if not any(scope):
        return gallery.groups
    allowed = gallery.captures.within(*scope).tolist()
    return {plate: [photo for photo in photos if allowed[photo]] for plate, photos in gallery.groups.items()}
