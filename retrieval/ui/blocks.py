"""Draw a template as one Streamlit element, however many photos and buttons it holds.

That keeps a rerun fast. Templates escape every value, so this is also the only way in which a file name,
a label or an error message reaches the page: Streamlit's own text elements would read it as Markdown.
"""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import streamlit as st
from jinja2 import Environment, PackageLoader, StrictUndefined

from retrieval.cues import CUES
from retrieval.errors import PlateSearchError, SettingsError
from retrieval.progress import Progress
from retrieval.search.stages import EXPANSION
from retrieval.ui.pictures import picture_address
from retrieval.ui.visitor import current_visitor

STATIC = Path(__file__).with_name("static")

_templates = Environment(
    loader=PackageLoader("retrieval.ui"),
    autoescape=True,
    undefined=StrictUndefined,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals["offer"] = lambda **changes: json.dumps(changes, default=vars)
_templates.globals["cue_titles"] = {cue.name: cue.title for cue in CUES} | {EXPANSION: "Neighbours"}
_templates.globals["is_sent"] = lambda photo: photo in current_visitor().sent_thumbnails
_templates.filters["picture"] = picture_address
_templates.filters["moment"] = lambda time: (time or "")[:16].replace("T", " ")
_templates.filters["offset"] = lambda seconds: f"{seconds // 60:.0f}:{seconds % 60:04.1f}"
_templates.filters["percent"] = lambda share: (
    "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"
)
_mount = st.components.v2.component(
    "block", js=(STATIC / "block.js").read_text("utf-8"), isolate_styles=False
)


def block(template: str, key: str | None = None, **values: object) -> None:
    """Draw a template. In it, `data-pick="{{ offer(field=value) }}"` makes a click change the view.

    The browser holds each offer's changes, so a click means what was on screen, even after an update.
    """
    key = f"block-{key or template}"

    def apply() -> None:
        with suppress(ValueError, TypeError, SettingsError):  # only a forged click is malformed
            current_visitor().change(**json.loads(st.session_state[key]["pick"]))

    html = _templates.get_template(f"{template}.html").render(values)
    html = html.encode(errors="replace").decode()  # a file name need not be valid Unicode
    _mount(key=key, data={"html": html}, on_pick_change=apply)


def place_for(is_shown: bool) -> AbstractContextManager[object]:
    """A container for a part that comes and goes. What follows keeps its place, and is not drawn afresh."""
    return st.container() if is_shown else st.empty()


@contextmanager
def problems_shown(key: str) -> Iterator[None]:
    """Show a failure that the user can put right, in place of the part that it interrupted."""
    try:
        yield
    except PlateSearchError as error:
        block("notice", f"problem-{key}", lines=[str(error)], is_problem=True)


@contextmanager
def progress_shown() -> Iterator[Progress]:
    place = st.empty()

    def report(step: str, done: int, total: int) -> None:
        place.progress(done / max(total, 1), f"{step}: {done} of {total}" if total > 1 else step)

    try:
        yield report
    finally:
        place.empty()
