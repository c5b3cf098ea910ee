"""The final rankings of any two methods, side by side."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from retrieval.settings import Settings
from retrieval.ui.blocks import block
from retrieval.ui.findings import Finding
from retrieval.ui.methods import methods_of
from retrieval.ui.redrawing import follows_settings
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import choose

Search = Callable[[Settings], Finding]


class Side(NamedTuple):
    title: str
    method: str  # its name
    finding: Finding


def side_by_side(visitor: Visitor, search: Search) -> None:
    titles = {name: method.title for name, method in methods_of(visitor).items()}
    with st.container(horizontal=True, wrap=False):
        for side, name in zip(("left", "right"), _chosen(visitor), strict=True):
            choose(f"On the {side}", side, name, titles, "A method, as the Tune page compares them.")
    follows_settings("comparison", lambda: block("comparison", sides=compared(visitor, search)))


def compared(visitor: Visitor, search: Search) -> list[Side]:
    listed = methods_of(visitor)
    return [Side(listed[name].title, name, search(listed[name].settings)) for name in _chosen(visitor)]


def _chosen(visitor: Visitor) -> list[str]:
    listed = methods_of(visitor)
    return [name if name in listed else "default" for name in (visitor.view.left, visitor.view.right)]
