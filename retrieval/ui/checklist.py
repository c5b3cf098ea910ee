"""Check a list of plates. The list is a typed query whose plates are separated by commas."""

from functools import partial

import streamlit as st

from retrieval.errors import PlateSearchError, SettingsError
from retrieval.sightings.lists import MAX_LIST_BYTES, Check, plates_in, split_plates
from retrieval.spreadsheets import write_csv
from retrieval.ui import uploads
from retrieval.ui.blocks import block
from retrieval.ui.queries import Kind, QueryName
from retrieval.ui.visitor import Visitor

MOST_PLATES = 200  # the address holds the list, and servers refuse a very long one

_COLUMNS = ("query", "seen", "matches", "likely", "first_seen", "last_seen", "cameras", "error")


def is_list(typed: str) -> bool:
    return split_plates(typed) != [typed.strip()] and bool(split_plates(typed))


def list_button(visitor: Visitor) -> None:
    key, pasted, file = map(uploads.fresh_key, ("list", "pasted", "listed"))
    popover = st.popover("List", icon=":material/checklist:", help="Check many plates at once.", key=key)
    with popover, st.form("list", border=False):
        st.text_area(
            "Plates, one a line", key=pasted, max_chars=20 * MOST_PLATES, help="Commas separate them too."
        )
        st.file_uploader(
            "Or a text or CSV file",
            key=file,
            max_upload_size=MAX_LIST_BYTES // 10**6,
            help="Of a table, the column headed `plate` is taken.",
        )
        st.form_submit_button("Check them", type="primary", on_click=_take_list, args=(visitor, pasted, file))


def show_checks(visitor: Visitor) -> None:
    checks = visitor.scoped_gallery().check(_within_limit(split_plates(visitor.view.query.name)))
    block("checks", checks=checks, query_of=partial(QueryName, Kind.TEXT))
    st.download_button(
        "Download as CSV",
        partial(_to_csv, checks),
        "checks.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def _take_list(visitor: Visitor, pasted: str, listed: str) -> None:
    plates, file = split_plates(st.session_state[pasted]), st.session_state[listed]
    try:
        plates = _within_limit(plates + (plates_in(file.getvalue(), file.name) if file else []))
    except PlateSearchError as error:
        visitor.messages.append((str(error), True))
    else:
        if plates:  # the last comma keeps a list of one plate a list
            visitor.change(query=QueryName(Kind.TEXT, ", ".join(plates) + "," * (len(plates) == 1)))
    uploads.forget_uploads()


def _within_limit(plates: list[str]) -> list[str]:
    if len(plates) > MOST_PLATES:
        raise SettingsError(
            f"The list has {len(plates):,} plates, and the page checks up to {MOST_PLATES}. "
            "`plate-search search --list FILE` takes more."
        )
    return plates


def _to_csv(checks: list[Check]) -> bytes:
    return write_csv(_COLUMNS, ([getattr(check, column) for column in _COLUMNS] for check in checks))
