"""A search's results as files: the same photos that the page shows."""

import json
from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from retrieval.arrays import Integers
from retrieval.spreadsheets import write_csv
from retrieval.ui import controls
from retrieval.ui.findings import Finding
from retrieval.ui.redrawing import follows_settings
from retrieval.ui.view import Figure
from retrieval.ui.visitor import Visitor

_COLUMNS = ("rank", "path", "score", "match", "likely", "plate", "label", "time", "camera")


def show_downloads(visitor: Visitor, finding: Callable[[], Finding]) -> None:
    key = f"download-{visitor.view.figure}"  # a new key closes it, which a figure's dialog would not
    with st.container(horizontal=True, width="content"):
        with st.popover("Download", icon=":material/download:", help="The results, as a file.", key=key):
            follows_settings("downloads", lambda: _buttons(visitor, finding()))
        controls.show_share(visitor)


def _buttons(visitor: Visitor, finding: Finding) -> None:
    query = finding.photo.name if finding.photo else visitor.view.query.name
    for title, places in _lists(finding).items():
        as_csv, as_json = partial(_to_csv, finding, places), partial(_to_json, finding, places, query)
        st.download_button(f"{title} as CSV", as_csv, "results.csv", "text/csv", on_click="ignore")
        st.download_button(f"{title} as JSON", as_json, "results.json", "application/json", on_click="ignore")
    if finding.photo and len(finding.answer.final.photos):
        st.button("The rankings as a picture", on_click=lambda: visitor.change(figure=Figure.RANKINGS))


def _lists(finding: Finding) -> dict[str, Integers]:
    """By title, the places in the final ranking that can be downloaded."""
    final = finding.answer.final
    best = np.arange(min(final.shown, len(final.photos)))
    finds = {"Matches and likely photos": finding.finds} if len(finding.finds) else {}
    return {"The final ranking": best} | finds if finding.photo else finds or {"The nearest photos": best}


def _to_json(finding: Finding, places: Integers, query: str) -> str:
    """What `search --json` prints, with these results, and the settings that gave it."""
    record = {
        "query": query,
        **finding.answer.to_dict(top=0),
        "results": [result.to_dict() for result in finding.answer.final.at(places)],
        "settings": finding.settings.model_dump(mode="json"),
    }
    return json.dumps(record, indent=2) + "\n"


def _to_csv(finding: Finding, places: Integers) -> bytes:
    results = finding.answer.final.at(places)
    return write_csv(_COLUMNS, ([getattr(result, column) for column in _COLUMNS] for result in results))
