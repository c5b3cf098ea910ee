"""What every page has around it: the style, the menu, the running jobs and the footer."""

import streamlit as st

from retrieval.ui import private
from retrieval.ui.background import show_jobs
from retrieval.ui.blocks import STATIC, block, problems_shown
from retrieval.ui.dialogs import show_large
from retrieval.ui.internals import stop_address_lookups
from retrieval.ui.limits import limit_memory
from retrieval.ui.pages.characters.page import show_characters
from retrieval.ui.pages.gallery.page import show_gallery
from retrieval.ui.pages.how.page import show_how
from retrieval.ui.pages.search.page import show_search
from retrieval.ui.pages.tune.page import show_tune
from retrieval.ui.redrawing import follows_settings
from retrieval.ui.view import Figure, Page
from retrieval.ui.visitor import Visitor, begin_run
from retrieval.workers import one_thread_each

_LOGO = (STATIC / "logo.svg").read_text("utf-8")
_ICON = (STATIC / "icon.svg").read_text("utf-8")  # a Material icon would be fetched from Google
_STYLE = "".join(sheet.read_text("utf-8") for sheet in sorted(STATIC.glob("*.css")))
_GAP = 11  # pixels
_PAGES = {  # each with the name of its Material icon
    Page.SEARCH: (show_search, "search"),
    Page.HOW: (show_how, "school"),
    Page.TUNE: (show_tune, "tune"),
    Page.GALLERY: (show_gallery, "photo_library"),
    Page.CHARACTERS: (show_characters, "font_download"),
}


def show_site() -> None:
    limit_memory()
    stop_address_lookups()
    st.set_page_config(page_title="Plate Search", page_icon=_ICON, layout="wide")
    st.logo(_LOGO, size="large")
    st.html(f"<style>{_STYLE}</style>")
    page_of_path = _page_of_path()
    with one_thread_each(), problems_shown("site"):  # visitors share the cores, so BLAS must not spin on them
        _show_visit(begin_run(page_of_path))


def _show_visit(visitor: Visitor) -> None:
    view, has_notices = visitor.view, bool(visitor.messages or visitor.jobs)
    if title := visitor.deployment.title:
        st.set_page_config(page_title=title)
    block("menu", icons={page: icon for page, (_, icon) in _PAGES.items()}, current=view.page)
    jobs = st.container(key="jobs")
    # Each page has a place of its own, so that none of the last one lingers while the next is drawn.
    places = {
        page: st.container(key=f"page-{page}", gap=_GAP) if page is view.page else st.empty() for page in Page
    }
    with places[view.page], problems_shown("page"):
        if view.gallery and not visitor.private_library(view.gallery):
            _missing_gallery(visitor)
        else:
            _PAGES[view.page][0](visitor)
            if view.dialog in ("large", Figure.QUERY):
                show_large(visitor)
    with jobs:
        show_jobs(visitor)
    follows_settings("footer", lambda: _footer(visitor))
    visitor.may_redraw_parts = view.page is Page.SEARCH and not (has_notices or view.dialog)


def _footer(visitor: Visitor) -> None:
    block(
        "footer",
        library=visitor.library,
        is_private=visitor.private_library(visitor.view.gallery) is not None,
        credit=visitor.deployment.credit,
        address=visitor.address.current,
    )


def _page_of_path() -> Page:
    """A path such as `/tune` opens that page. From then on the page is a parameter like any other.

    Streamlit's own change of page would make two history entries: one for the path, one for the parameters.
    """
    paths = [st.Page(lambda: None, title=page, url_path=page, default=page is Page.SEARCH) for page in Page]
    return Page(st.navigation(paths, position="hidden").title)


def _missing_gallery(visitor: Visitor) -> None:
    line = (
        "This address is of a private gallery, which is not here. It has been deleted, has expired after "
        f"{private.MINUTES} minutes, or belongs to another visit: a link or a reload cannot reach one."
    )
    block("notice", "missing-gallery", lines=[line], is_problem=True)
    st.button("Open the shared gallery", type="primary", on_click=visitor.leave_private_gallery)
