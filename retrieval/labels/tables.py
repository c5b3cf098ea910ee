"""A table of photos and their plates, with or without a header, among any other rows and columns."""

import posixpath
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from retrieval.errors import LabelError
from retrieval.folders import MEDIA_SUFFIXES, is_photo_name
from retrieval.labels.agreement import Proof
from retrieval.labels.lookup import PhotoLookup
from retrieval.labels.values import as_label, plain
from retrieval.spreadsheets import Row, cell_text, heading, plate_column, shown, splittings

_VAGUE_HEADINGS = {"label", "labels", "text", "number", "truth", "groundtruth", "gt"}
_LONGEST_NAME, _LONGEST_LABEL = 1000, 50


@dataclass(frozen=True)
class LabelTable:
    name: str
    rows: list[tuple[str, Row]]  # each with the photo that it names
    header: list[str]
    file_column: int
    strays: list[Row]  # rows that name a photo which is not there

    @classmethod
    def read(cls, data: bytes, name: str, folder: str, photos: PhotoLookup) -> "LabelTable | None":
        """None if no row names a photo. `folder` is where the table lies among the photos."""
        for find in (photos.find, photos.find_moved):
            lookup = cache(partial(find, near=folder))
            tables = [cls._of(name, rows, lookup) for rows in splittings(data, name)]
            if best := max(filter(None, tables), key=lambda table: len(table.rows), default=None):
                return best
        return None

    @classmethod
    def _of(cls, name: str, rows: list[Row], find: Callable[[str], str | None]) -> "LabelTable | None":
        votes = Counter[int]()
        for row in rows:
            for column, cell in enumerate(row.cells if len(row.cells) > 1 else ()):
                if 0 < len(cell) < _LONGEST_NAME and find(cell):
                    votes[column] += 1 + ("." in cell)  # a running number may name photos by chance
        if not votes:
            return None
        ((column, _),) = votes.most_common(1)
        named = [(photo, row) for row in rows if (photo := find(row.cell(column)[:_LONGEST_NAME]))]
        above = [row.cells for row in rows if row.line < named[0][1].line and row.cell(column)]
        headers = [cells for cells in above if plate_column(cells) is not None] or above or [[]]
        strays = [row for row in rows if _is_photo(cell := row.cell(column)) and not find(cell)]
        return cls(name, named, headers[-1], column, strays)

    @property
    def has_plate_heading(self) -> bool:
        return plate_column(self.header) not in (None, self.file_column)

    def choose_column(self, proof: Proof, is_trusted: bool) -> int | None:
        """The column headed as plates, or else the one that is shown to hold them.

        In a table that the user chose, a column such as `label`, or the only other one, needs no proof.
        """
        if self.has_plate_heading:
            return plate_column(self.header)
        filled = {column for _, row in self.rows for column, cell in enumerate(row.cells) if as_label(cell)}
        columns = sorted(filled - {self.file_column})
        proven = [column for column in columns if proof(self._cells(column))]
        columns = proven or (columns if is_trusted else [])
        headed = {column for column, cell in enumerate(self.header) if heading(cell) in _VAGUE_HEADINGS}
        columns = sorted(headed.intersection(columns)) or columns
        if len(columns) > 1:
            raise LabelError(f"{self.name}: cannot tell which column holds the plates; head it `plate`")
        return columns[0] if columns else None

    def labels(self, column: int, complain: Callable[[str], None]) -> dict[str, str]:
        """A photo that is listed with several plates takes the first."""
        labels: dict[str, str] = {}
        others = []
        for photo, row in self.rows:
            where = f"{self.name}, line {row.line}"
            if len(row.cell(column)) > _LONGEST_LABEL:
                raise LabelError(f"{where}: the plate is too long; is a quotation mark left open?")
            label = as_label(cell_text(row.cell(column), where))
            if label and plain(labels.setdefault(photo, label)) != plain(label):
                others.append(row)
        for rows, cause in ((self.strays, "no one photo here"), (others, "a photo that has a plate already")):
            if rows:
                more = f" and {len(rows) - 1} more like it" if len(rows) > 1 else ""
                file = rows[0].cell(self.file_column)
                complain(f"{self.name}, line {rows[0].line}{more}: {file} is {cause}")
        return labels

    def _cells(self, column: int) -> dict[str, str]:
        return {photo: shown(row.cell(column)) for photo, row in self.rows if as_label(row.cell(column))}


def _is_photo(cell: str) -> bool:
    return is_photo_name(posixpath.basename(cell.replace("\\", "/")), MEDIA_SUFFIXES)
