"""The controls that make the query harder."""

import streamlit as st

from retrieval.evaluation.alterations import UNALTERED, Alterations
from retrieval.ui.blocks import place_for
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import bound

_STEP = 0.05


def harder_toggle(visitor: Visitor) -> None:
    is_on = visitor.view.harder is not None
    st.toggle(
        "Make it harder",
        help="Search with a copy of the query that is farther, blurred, darker, in glare, tilted or covered.",
        **bound("harder", is_on, changes=lambda is_on: {"harder": UNALTERED if is_on else None}),
    )


def harder_sliders(visitor: Visitor) -> None:
    harder = visitor.view.harder
    with place_for(harder is not None):
        if harder is not None:
            with st.container(horizontal=True, border=True, key="harder"):
                for name, strength in harder:
                    _slider(visitor, name, strength)


def _slider(visitor: Visitor, name: str, strength: float) -> None:
    def changes(chosen: float) -> dict[str, object]:
        return {"harder": dict(visitor.view.harder or UNALTERED) | {name: round(chosen, 2)}}

    field = Alterations.model_fields[name]
    arguments = bound(f"harder-{name}", strength, changes=changes)
    st.slider(field.title or name, 0.0, 1.0, step=_STEP, help=field.description, **arguments)
