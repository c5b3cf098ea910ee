"""Tie Streamlit's widgets to the view, which alone holds their values."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from retrieval.settings import Settings
from retrieval.ui.redrawing import change_setting
from retrieval.ui.visitor import current_visitor

_ABSENT = object()


def bound(
    name: str,
    value: object,
    parameter: str = "value",
    changes: Callable[[Any], Mapping[str, object]] | None = None,
) -> dict[str, Any]:
    """The arguments of a widget that shows `value`, and sets the view's field or the setting `name`.

    `parameter` is the widget's own word for its first value. If the widget's value is not the field's,
    `changes` turns it into changes of the view.

    A widget keeps its key, and so the keyboard's focus, while it agrees with the view. Otherwise a new one
    takes its place: Streamlit's way of setting a widget's value is lost if a click cuts the run short.
    Streamlit keeps the old one's functions for the whole session, so they must hold no library or photo.
    """
    widgets: dict[str, tuple[str, object]] = st.session_state.setdefault("widgets", {})
    if name not in widgets or st.session_state.get(widgets[name][0], _ABSENT) != value:
        widgets[name] = f"{name}-{secrets.token_hex(4)}", value
    key, first = widgets[name]

    def apply() -> None:
        chosen = st.session_state[key]
        if name in Settings.model_fields:
            change_setting(name, chosen)
        else:
            current_visitor().change(**changes(chosen) if changes else {name: chosen})

    return {"key": key, "on_change": apply, parameter: first}


def choose(label: str, name: str, value: object, titles: Mapping[Any, str], help: str) -> None:
    """A drop-down list for one of the view's fields. `titles` holds its options."""
    options = list(titles)
    arguments: dict[str, Any] = bound(name, value, "index") | {"index": options.index(value)}
    st.selectbox(label, options, format_func=titles.__getitem__, help=help, **arguments)


def page_number(name: str, number: int, pages: int) -> int:
    """Buttons for the view's field `name`, if there are several pages. Returns a page that exists, from 1."""
    number = max(min(number, pages), 1)
    if pages > 1:
        # Left to fit its content, it drops the numbers of the other pages.
        st.pagination(pages, width=350, **bound(name, number, "default"))
    return number
