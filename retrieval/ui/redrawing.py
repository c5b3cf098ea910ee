"""Let a setting's control redraw only the parts of the page that depend on the settings.

The browser takes longer over a run's hundred elements than the server takes over the search.
"""

from collections.abc import Callable, Iterable

import streamlit as st

from retrieval.ui.blocks import block, problems_shown
from retrieval.ui.visitor import current_visitor

_PARTS = "follows-settings"


@st.fragment(key=_PARTS)
def follows_settings(name: str, draw: Callable[[], object]) -> None:
    """Draw such a part. `draw` must take the settings from the visitor each time that it is called.

    Every download button on Search must be in one, since Streamlit forgets the others' files at a redraw.
    """
    visitor = current_visitor()
    if visitor.view is not visitor.drawn:  # a click in this part has run it alone
        st.rerun()
    with problems_shown(name):
        draw()


def send_thumbnails(photos: Iterable[int]) -> None:
    """Give the browser these photos' thumbnails once, so that the cards of a redraw only refer to them."""
    visitor = current_visitor()
    visitor.sent_thumbnails = frozenset(photos)
    block("thumbnails", library=visitor.library, photos=sorted(visitor.sent_thumbnails))


def change_setting(name: str, value: object) -> None:
    """For a widget's callback. The whole page runs, unless the last run has allowed less."""
    visitor = current_visitor()
    is_enough = visitor.may_redraw_parts and visitor.view is visitor.drawn and visitor.has_current_library()
    visitor.change(**{name: value})
    if is_enough:
        visitor.address.write(visitor.view)
        visitor.drawn = visitor.view
        st.rerun(_PARTS)
