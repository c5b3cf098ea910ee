"""The controls with which a gallery's owner corrects it. Other visitors only learn that corrections exist."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from retrieval.errors import PlateSearchError, SettingsError
from retrieval.gallery import Gallery
from retrieval.sightings.correcting import ANY, Corrector
from retrieval.ui import access, private
from retrieval.ui.blocks import block
from retrieval.ui.visitor import Visitor

Correct = Callable[[Corrector[Gallery]], Gallery]


def is_owner(visitor: Visitor) -> bool:
    """A private gallery is its maker's. The shared one belongs to whoever runs the page for themselves."""
    if visitor.view.gallery:
        return visitor.private_library(visitor.view.gallery) is not None
    return access.owns_server(visitor.deployment)


def toggled(chosen: list[str], key: str) -> str:
    """The view's `chosen` after a click on a photo."""
    return " ".join(sorted(set(chosen) ^ {key}))


def correction_controls(visitor: Visitor, chosen: list[str], total: int) -> None:
    """`chosen` holds the paths of the photos that the owner has clicked."""
    row, key = visitor.view.row, f"text-{visitor.view.row}"
    needs_photos = row == ANY and not chosen

    def typed() -> str:
        return str(st.session_state[key])

    def button(title: str, help: str, correct: Correct, disabled: bool) -> None:
        st.form_submit_button(title, help=help, disabled=disabled, on_click=_save, args=(visitor, correct))

    with st.form("correction"):
        scope = (
            f"the {len(chosen)} chosen of {total} photos"
            if chosen
            else "every photo of this plate, also later ones"
        )
        st.caption(
            "Click the photos to correct."
            if needs_photos
            else f"This holds for {scope}. Click photos to choose."
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("The right plate", key=key, width=220, help="For Retype, or the row to merge into.")
            button("Retype", "Give them this text.", lambda c: c.retype(row, typed(), chosen), needs_photos)
            button(
                "Merge",
                "Join the row with this name.",
                lambda c: c.merge(row, typed()),
                row == ANY or bool(chosen),
            )
            button(
                "Part",
                "Give the chosen photos their own row.",
                lambda c: c.part(row, chosen),
                row == ANY or not chosen,
            )
            button(
                "No plate", "It is a sign, or other text.", lambda c: c.no_plate(row, chosen), needs_photos
            )


def show_corrections(visitor: Visitor) -> None:
    edits = visitor.library.gallery.index.edits
    if not is_owner(visitor):
        block("corrections", count=edits.in_force)
    elif edits.corrections:
        titles = {each.number: edits.describe_one(each) for each in reversed(edits.corrections)}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            number = st.selectbox(
                "Corrections", titles, format_func=titles.__getitem__, help="The latest first."
            )
            st.button("Undo", icon=":material/undo:", on_click=_save, args=(visitor, partial(_undo, number)))


def _undo(number: int, corrector: Corrector[Gallery]) -> Gallery:
    return corrector.undo(number)


def _save(visitor: Visitor, correct: Correct) -> None:
    """Then go back to the table, since the open row may be gone."""
    before = visitor.library.gallery
    try:
        if not is_owner(visitor):
            raise SettingsError("Only this gallery's owner can correct it.")
        after = correct(before.correct).corrections
        if visitor.view.gallery:
            private.reopen(visitor.galleries[visitor.view.gallery].key)
    except PlateSearchError as error:
        visitor.messages.append((str(error), True))
        return
    undone = [f"Undone: {each.describe()}" for each in before.corrections if each not in after]
    visitor.messages.append((undone[0] if undone else f"Saved: {after[-1].describe()}", False))
    visitor.change(row="")
