"""Draw a template as one Streamlit element, however many photos and buttons it holds.

That keeps a rerun fast. Templates escape every value, so this is also the only way in which a file name,
a label or an error message reaches the page: Streamlit's own text elements would read it as Markdown.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from jinja2 import Environment, PackageLoader, StrictUndefined

from retrieval.errors import PlateSearchError
from retrieval.progress import Progress
from retrieval.ui.pictures import picture_address

STATIC = Path(__file__).with_name("static")

_templates = Environment(
    loader=PackageLoader("retrieval.ui"),
    autoescape=True,
    undefined=StrictUndefined,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["picture"] = picture_address
_templates.filters["percent"] = lambda share: (
    "over 99%" if share > 0.99 else "under 1%" if share < 0.01 else f"{share:.0%}"
)
_mount = st.components.v2.component(
    "block", js=(STATIC / "block.js").read_text("utf-8"), isolate_styles=False
)


def block(template: str, key: str | None = None, **values: object) -> object:
    """Returns what was just clicked, or None. Templates offer a value with `data-pick="{{ offer(…) }}"`."""
    offers: dict[str, object] = {}

    def offer(value: object) -> str:
        offers[number := str(len(offers))] = value
        return number

    html = _templates.get_template(f"{template}.html").render(values, offer=offer)
    html = html.encode(errors="replace").decode()  # a file name need not be valid Unicode
    result = _mount(key=f"block-{key or template}", data={"html": html}, on_pick_change=lambda: None)
    return offers.get(str(result.get("pick")))


@contextmanager
def problems_shown(key: str) -> Iterator[None]:
    """Show a failure that the user can mend in place of whatever it cuts short."""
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
