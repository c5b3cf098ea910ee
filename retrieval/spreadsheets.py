"""Read and write tables as spreadsheets do: CSV with any usual separator, in which text stays text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from retrieval.errors import LabelError

SEPARATORS = ",;\t| "
_QUOTED = 30  # characters of a cell in a message
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_PLATE_HEADING = re.compile(
    r"(vehicle|car)?((licen[cs]e|number)?plates?|licen[cs]e|reg(istration)?|lp|vr[mn])(text|number|no)?"
    r"|kennzeichen|kenteken|immatriculation|plaque|matr[ií]cula|placa|targa|车牌(号码?)?"
)


class Row(NamedTuple):
    line: int  # from 1
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_file(path: Path, name: str, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise LabelError(f"{name}: {error.strerror}") from None
    if len(data) > limit:
        raise LabelError(f"{name}: larger than the limit of {limit // 10**6} MB")
    return data


def to_text(data: bytes) -> str:
    """Decode UTF-8 or UTF-16. Other bytes are an error only in the cells that are used; see `check_text`."""
    return data.decode(json.detect_encoding(data), errors="replace")


def check_text(text: str, where: str) -> str:
    """Return the text, unless `to_text` could not decode all of it."""
    if "\ufffd" in text:
        raise LabelError(f"{where}: {text[:_QUOTED]} is not UTF-8; save the file as CSV UTF-8")
    return text


def splittings(data: bytes, name: str, separators: str = SEPARATORS) -> dict[str, list[Row]]:
    """A table's rows under each separator that occurs in it, and under the first one in any case."""
    if data.startswith(_WORKBOOKS):
        raise LabelError(f"{name}: a workbook; save its sheet as CSV")
    text, tables = to_text(data), {}
    for separator in (sign for sign in separators if sign in text or sign == separators[0]):
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):  # a cell is too long: this is not the separator, or this is no table
            tables[separator] = [Row(reader.line_num, list(map(str.strip, cells))) for cells in reader]
    return tables


def shown(cell: str) -> str:
    """What a cell shows: `="0123"` and `'0123` keep a number's zeros, and `123.0` has been a float."""
    return re.sub(r"""^="(.*)"$|^'(.*)|^(\d+)[.,]00?$""", r"\1\2\3", cell)


def cell_text(cell: str, where: str) -> str:
    """What a cell shows, unless saving it has lost some of that."""
    if re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", cell):
        raise LabelError(f"{where}: {cell} has been rounded; format the column as text, and type it again")
    return shown(check_text(cell, where))


def heading(cell: str) -> str:
    """A column's heading in lower case, without spaces and punctuation."""
    return "".join(filter(str.isalnum, cell)).casefold()


def plate_column(header: Sequence[str]) -> int | None:
    """The first column whose heading says that it holds plates."""
    return next(
        (column for column, cell in enumerate(header) if _PLATE_HEADING.fullmatch(heading(cell))), None
    )


def write_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """A CSV file's bytes, starting with the mark by which Excel recognises UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([header, *(map(_as_text, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from running a file name as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
