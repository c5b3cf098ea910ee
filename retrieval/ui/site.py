"""What every page has around it: the look, the navigation, the link in the address bar and the footer."""

import streamlit as st

from retrieval.ui.blocks import STATIC, block, problems_shown
from retrieval.ui.internals import stop_address_lookups
from retrieval.ui.limits import limit_memory
from retrieval.ui.pages.characters import show_characters
from retrieval.ui.pages.gallery import show_gallery
from retrieval.ui.pages.search import search_page
from retrieval.ui.pages.tune import show_tune
from retrieval.ui.visitor import admit_visitor

_LOGO = (STATIC / "logo.svg").read_text("utf-8")
_ICON = (STATIC / "icon.svg").read_text("utf-8")  # a Material icon would be fetched from Google
_STYLE = "".join(sheet.read_text("utf-8") for sheet in sorted(STATIC.glob("*.css")))


def show_site() -> None:
    limit_memory()
    stop_address_lookups()
    st.set_page_config(page_title="Plate Search", page_icon=_ICON, layout="wide")
    st.logo(_LOGO, size="large")
    st.html(f"<style>{_STYLE}</style>")
    pages = [
        search_page(),
        st.Page(show_tune, title="Tune", icon=":material/tune:", url_path="tune"),
        st.Page(show_gallery, title="Gallery", icon=":material/photo_library:", url_path="gallery"),
        st.Page(show_characters, title="Characters", icon=":material/font_download:", url_path="characters"),
    ]
    page = st.navigation(pages, position="top")
    with st.container(horizontal=True, wrap=False, gap=None, key="phone-navigation"):
        for each in pages:
            st.page_link(each)
    with problems_shown("site"):
        visitor = admit_visitor()
        with problems_shown("page"):
            page.run()
        block("footer", library=visitor.library, is_private=bool(visitor.private_key))
        if st.query_params.to_dict() != (parameters := visitor.link_parameters()):
            st.query_params.from_dict(parameters)
