"""The settings' controls. Each stage carries its own, on every page that has them."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from retrieval.choices import Encoding, Region, Stage
from retrieval.cues import CUES
from retrieval.settings import PRESETS, Settings, bounds
from retrieval.ui.redrawing import follows_settings
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import bound


def _of_cues(stage: Stage, prominent: bool) -> list[str]:
    """The weights of a stage's cues that are always in view, or the other weights and the cues' options."""
    cues = [cue for cue in CUES if cue.stage is stage]
    options = [] if prominent else [option for cue in cues for option in cue.options]
    return [*(cue.setting for cue in cues if cue.is_prominent == prominent), *dict.fromkeys(options)]


MAIN = {
    Stage.INITIAL: ("shortlist", *_of_cues(Stage.INITIAL, True)),
    Stage.RERANK: (*_of_cues(Stage.RERANK, True), "kept"),
    Stage.EXPANSION: ("expansion", "results"),
}
MORE = {
    Stage.INITIAL: (*_of_cues(Stage.INITIAL, False),),
    Stage.RERANK: ("initial_weight", *_of_cues(Stage.RERANK, False)),
    Stage.EXPANSION: ("expansion_weight", "sharpness", "keep_rerank"),
}
_PURPOSES = {
    Stage.INITIAL: "Scores every photo by its plate's text and its appearance, and makes a shortlist.",
    Stage.RERANK: "Reorders the shortlist by outlines, texture, characters, geometry and colour.",
    Stage.EXPANSION: "Uses the best photos as further queries, and moves up the photos that they find.",
}
_OPTIONS: dict[StrEnum, str] = {
    Encoding.ASMK: "ASMK",
    Encoding.BOF: "BoF",
    Encoding.VLAD: "VLAD",
    Region.PLATE: "The plate",
    Region.PHOTO: "The whole photo",
}
_SLIDER_STEPS = 40


def title_of(name: str) -> str:
    return Settings.model_fields[name].title or name


def stage_panels(visitor: Visitor) -> Iterator[Stage]:
    """Lay the stages side by side under their controls. What the loop's body draws goes below those."""
    for number, (stage, column) in enumerate(zip(Stage, st.columns(len(Stage), border=True), strict=True), 1):
        with column.container(key=f"stage-{stage}", gap="xsmall"):
            with st.container(
                horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
            ):
                st.subheader(f"{number} · {stage.heading}", False, help=_PURPOSES[stage], width="content")
                with st.popover("More", type="tertiary", help="This stage's other settings."):
                    for name in MORE[stage]:
                        _control(visitor, name)
            with st.container(horizontal=True, wrap=False, key=f"sliders-{stage}"):
                for name in MAIN[stage]:
                    _control(visitor, name)
            yield stage


def show_presets(visitor: Visitor) -> None:
    presets = PRESETS | {"default": visitor.default}
    current = next((name for name, settings in presets.items() if settings == visitor.settings), None)
    st.segmented_control(
        "Preset",
        presets,
        required=True,
        format_func=str.capitalize,
        help="Default reads the plate. Classic is the published method, which uses appearance alone.",
        **bound("preset", current, "default", lambda name: {"settings": presets[name]}),
    )


def show_reset(visitor: Visitor) -> None:
    st.button(
        "Reset",
        icon=":material/restart_alt:",
        type="tertiary",
        help="Put every setting back to its default.",
        on_click=lambda: visitor.change(settings=visitor.default),
    )


def show_share(visitor: Visitor) -> None:
    with st.popover("Share", icon=":material/share:", help="A link to this, or the settings as a file."):
        st.caption("This link restores what you see. It carries no upload and no private gallery.")
        follows_settings("share", lambda: _link_and_file(visitor))


def _link_and_file(visitor: Visitor) -> None:
    parameters = urlencode(visitor.address.parameters(visitor.view))
    st.code(f"{st.context.url or ''}?{parameters}", language=None, wrap_lines=True)
    st.download_button(
        "Download the settings",
        visitor.settings.to_json,
        "settings.json",
        "application/json",
        icon=":material/download:",
        help="A file that `--settings` reads.",
        on_click="ignore",
    )


def _control(visitor: Visitor, name: str) -> None:
    value, field = getattr(visitor.settings, name), Settings.model_fields[name]
    common: dict[str, Any] = {"label": field.title, "help": field.description}
    if isinstance(value, bool):
        st.toggle(**common, **bound(name, value))
    elif isinstance(value, StrEnum):
        common |= bound(name, value, "default")
        st.segmented_control(
            options=list(type(value)), required=True, format_func=_OPTIONS.__getitem__, **common
        )
    else:
        number = int if field.annotation is int else float
        low, high = map(number, bounds(name))
        step = 1 if number is int else (high - low) / _SLIDER_STEPS
        st.slider(min_value=low, max_value=high, step=step, **common, **bound(name, number(value)))
