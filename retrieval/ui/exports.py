"""An answer as a file."""

import csv
import io
import json

from retrieval.search.results import Answer
from retrieval.settings import Settings

_COLUMNS = ("rank", "path", "score", "match", "likely", "plate", "label")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def to_json(answer: Answer, query: str, settings: Settings) -> str:
    """What `search --json` prints, and the settings that gave it."""
    record = {"query": query, **answer.to_dict(), "settings": settings.model_dump(mode="json")}
    return json.dumps(record, indent=2) + "\n"


def to_csv(answer: Answer) -> bytes:
    """The final ranking. It starts with the mark by which Excel recognises UTF-8."""
    text = io.StringIO()
    rows = ([_inert(getattr(result, column)) for column in _COLUMNS] for result in answer.results)
    csv.writer(text).writerows([_COLUMNS, *rows])
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _inert(cell: object) -> object:
    """Keep a spreadsheet from running a file name as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
