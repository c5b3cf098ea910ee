"""The final rankings of any two methods, side by side."""

from collections.abc import Callable

import streamlit as st

from retrieval.settings import Settings
from retrieval.ui.blocks import block
from retrieval.ui.findings import Finding
from retrieval.ui.methods import methods_of
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import choose


def side_by_side(visitor: Visitor, search: Callable[[Settings], Finding]) -> dict[str, Finding]:
    """Returns the two findings, by their methods' titles."""
    listed, view = methods_of(visitor), visitor.view
    titles = {name: method.title for name, method in listed.items()}
    sides = {"left": view.left, "right": view.right}
    names = [name if name in listed else "default" for name in sides.values()]
    with st.container(horizontal=True, wrap=False):
        for side, name in zip(sides, names, strict=True):
            choose(f"On the {side}", side, name, titles, "A method, as the Tune page compares them.")
    findings = [(titles[name], name, search(listed[name].settings)) for name in names]
    block("comparison", findings=findings)
    return {title: finding for title, _, finding in findings}
