"""A table of photos and their plates, with or without a header, among any other rows and columns."""

import posixpath
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import Self

from retrieval.errors import LabelError
from retrieval.folders import MEDIA_SUFFIXES, is_photo_name
from retrieval.labels.agreement import Confirm
from retrieval.labels.lookup import PhotoLookup
from retrieval.labels.values import as_label, plain
from retrieval.spreadsheets import SEPARATORS, Row, cell_text, heading, plate_column, shown, splittings

_LABEL_HEADINGS = {"label", "labels", "text", "number", "truth", "groundtruth", "gt"}
_LONGEST_NAME, _LONGEST_LABEL = 1000, 50  # characters; a longer cell is several run together
_VOTES = 2000  # cells that name a photo: enough to tell which column holds the names

_Find = Callable[[str], str | None]


@dataclass(frozen=True)
class LabelTable:
    """The rows of a table that name photos."""

    name: str  # the file's path among the photos
    separator: str
    rows: list[tuple[str, Row]]  # each with the photo that it names
    header: list[str]
    file_column: int
    unmatched: list[Row]  # rows that name a photo which is not there

    @classmethod
    def read(cls, data: bytes, name: str, photos: PhotoLookup, separators: str = SEPARATORS) -> Self | None:
        """The table under the separator with which most rows name a photo, or None if none does."""
        split = splittings(data, name, separators)
        for find in (photos.find, photos.find_moved):
            lookup = cache(partial(find, near=posixpath.dirname(name)))
            tables = [cls._of(name, separator, rows, lookup) for separator, rows in split.items()]
            if best := max(filter(None, tables), key=lambda table: len(table.rows), default=None):
                return best
        return None

    @classmethod
    def _of(cls, name: str, separator: str, rows: list[Row], find: _Find) -> Self | None:
        if (column := _file_column(rows, find)) is None:
            return None
        named = [(photo, row) for row in rows if (photo := find(row.cell(column)[:_LONGEST_NAME]))]
        above = [row.cells for row in rows if row.line < named[0][1].line and row.cell(column)]
        headers = [cells for cells in above if plate_column(cells) is not None] or above or [[]]
        unmatched = [row for row in rows if _is_photo(cell := row.cell(column)) and not find(cell)]
        return cls(name, separator, named, headers[-1], column, unmatched)

    @property
    def has_plate_heading(self) -> bool:
        return plate_column(self.header) not in (None, self.file_column)

    def choose_column(self, confirm: Confirm, is_trusted: bool) -> int | None:
        """The column headed as plates, or else the one that the readings confirm.

        In a table that the user chose, a column such as `label`, or the only other one, needs no readings.
        """
        if self.has_plate_heading:
            return plate_column(self.header)
        filled = {column for _, row in self.rows for column, cell in enumerate(row.cells) if as_label(cell)}
        columns = sorted(filled - {self.file_column})
        confirmed = [column for column in columns if confirm(self._cells(column))]
        columns = confirmed or (columns if is_trusted else [])
        headed = {column for column, cell in enumerate(self.header) if heading(cell) in _LABEL_HEADINGS}
        columns = sorted(headed.intersection(columns)) or columns
        if len(columns) > 1:
            raise LabelError(f"{self.name}: cannot tell which column holds the plates; head it `plate`")
        return columns[0] if columns else None

    def labels(self, column: int, report: Callable[[str], None]) -> dict[str, str]:
        """A column's labels by photo. A photo that is listed with several plates takes the first."""
        labels: dict[str, str] = {}
        others = []
        for photo, row in self.rows:
            where = f"{self.name}, line {row.line}"
            if len(row.cell(column)) > _LONGEST_LABEL:
                raise LabelError(f"{where}: the plate is too long; is a quotation mark left open?")
            label = as_label(cell_text(row.cell(column), where))
            if label and plain(labels.setdefault(photo, label)) != plain(label):
                others.append(row)
        for rows, cause in ((self.unmatched, "fits no photo, or several"), (others, "has a plate already")):
            if rows:
                more = f" and {len(rows) - 1} more like it" if len(rows) > 1 else ""
                file = rows[0].cell(self.file_column)
                report(f"{self.name}, line {rows[0].line}{more}: {file} {cause}")
        return labels

    def _cells(self, column: int) -> dict[str, str]:
        return {photo: shown(row.cell(column)) for photo, row in self.rows if as_label(row.cell(column))}


def _file_column(rows: list[Row], find: _Find) -> int | None:
    """The column that most often names a photo."""
    cells = (pair for row in rows if len(row.cells) > 1 for pair in enumerate(row.cells))
    names = ((column, cell) for column, cell in cells if 0 < len(cell) < _LONGEST_NAME and find(cell))
    votes = Counter[int]()
    for column, cell in islice(names, _VOTES):
        votes[column] += 2 if "." in cell else 1  # a running number may name photos by chance
    return max(votes, key=votes.__getitem__, default=None)


def _is_photo(cell: str) -> bool:
    return is_photo_name(posixpath.basename(cell.replace("\\", "/")), MEDIA_SUFFIXES)
