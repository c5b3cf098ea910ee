"""Check many plates at once."""

import re
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from retrieval.errors import SettingsError
from retrieval.index.store import Index
from retrieval.search.results import Answer
from retrieval.sightings.captures import Captures
from retrieval.spreadsheets import cell_text, plate_column, splittings

MAX_LIST_BYTES = 1_000_000


@dataclass(frozen=True)
class Check:
    """Whether one plate of a list was seen."""

    query: str  # as it was given
    seen: bool = False
    matches: int = 0  # photos
    likely: int = 0  # photos that fit but for look-alikes, or in part
    first_seen: str | None = None
    last_seen: str | None = None
    cameras: tuple[str, ...] = ()
    error: str | None = None  # why the entry is no plate

    @classmethod
    def of(cls, index: Index, query: str, answer: Answer) -> "Check":
        photos, likely = np.flatnonzero(answer.is_match), int(answer.is_likely.sum())
        return cls(query, bool(len(photos)), len(photos), likely, *index.cached(Captures).summary(photos))

    @property
    def outcome(self) -> str:
        """In words for a table."""
        if self.seen or self.error:
            return "seen" if self.seen else "not a plate"
        return f"not seen; {self.likely} similar" if self.likely else "not seen"

    def to_dict(self) -> dict[str, Any]:
        """The keys that `search --text --json` adds."""
        return {name: value for name, value in asdict(self).items() if name != "error" or value}


def split_plates(text: str) -> list[str]:
    """The plates of a pasted list, parted by lines, commas, semicolons or tabs. Each is given once."""
    return list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[\r\n,;\t，；、]", text)))))


def plates_in(data: bytes, name: str) -> list[str]:
    """The plates of a file: a table's column that is headed as plates, or else all that the file lists."""
    tables = splittings(data, name, ",;\t|").values()
    rows = max(tables, key=lambda rows: sum(len(row.cells) for row in rows), default=[])
    headers = (row for row in rows if plate_column(row.cells) is not None)
    header = max(headers, key=lambda row: sum(map(bool, row.cells)), default=None)  # a title has fewer cells
    if header and (column := plate_column(header.cells)) is not None:
        cells = [(row.cell(column), row.line) for row in rows if row.line > header.line]
    else:
        cells = [(cell, row.line) for row in rows for cell in row.cells]
    plates = [cell_text(cell, f"{name}, line {line}") for cell, line in cells if cell]
    if not plates:
        raise SettingsError(f"{name}: lists no plates")
    return list(dict.fromkeys(plates))
