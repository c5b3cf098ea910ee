"""Read the label files that lie beside the photos, or that the user names."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from retrieval.errors import LabelError
from retrieval.folders import MAX_LABEL_BYTES
from retrieval.labels.agreement import Confirm
from retrieval.labels.lookup import PhotoLookup
from retrieval.labels.sidecars import openalpr_label, voc_label
from retrieval.labels.tables import LabelTable
from retrieval.spreadsheets import SEPARATORS, read_file

_START_BYTES = 64_000  # a large table whose start names no photo is about something else


class LabelFiles:
    """What some files say of a folder's photos. Files that have nothing to do with them are passed over."""

    def __init__(
        self,
        files: Mapping[str, Path],
        photos: Sequence[str],
        is_trusted: bool,
        expected: Collection[str] = (),
    ) -> None:
        """`files` are keyed by their paths among the `photos`. Trusted ones need no readings to agree.

        It is a problem if one of the `expected` files gives no labels, or a table with `label` in its name.
        """
        self.problems: list[str] = []  # one line each, naming the file and the cause
        self.is_incomplete = False  # whether a file could not be read at all
        self._is_trusted, self._expected = is_trusted, expected
        self._tables: list[LabelTable] = []
        self._openalpr: dict[str, str] = {}
        self._voc: dict[str, str] = {}
        self._not_openalpr: list[str] = []
        lookup = PhotoLookup(photos if files else ())
        for name, path in files.items():
            try:
                self._read(name, path, lookup)
            except LabelError as error:
                self._fail(str(error))
        if self._openalpr or is_trusted:  # otherwise, text beside a photo is some other kind of note
            for problem in self._not_openalpr:
                self._fail(problem)

    def __bool__(self) -> bool:
        return bool(self._tables or self._openalpr or self._voc)

    def labels(self, confirm: Confirm) -> tuple[dict[str, str], list[str]]:
        """The labels by photo, and the files that gave them. A table overrules the other files."""
        is_voc_text = self._is_trusted or confirm(self._voc)  # otherwise its names are classes
        found = {"Pascal VOC files": self._voc if is_voc_text else {}, "OpenALPR's files": self._openalpr}
        for table in self._tables:
            try:
                if (column := table.choose_column(confirm, self._is_trusted)) is not None:
                    found[table.name] = table.labels(column, self.problems.append)
                if table.name in self._expected and not found.get(table.name):
                    raise LabelError(f"{table.name}: no column holds plates; head that one `plate`")
            except LabelError as error:
                self._fail(str(error))
        names = [name for name, labels in found.items() if labels]
        return {photo: label for labels in found.values() for photo, label in labels.items()}, names

    def _read(self, name: str, path: Path, photos: PhotoLookup) -> None:
        """A file is a photo's `own` if the two have one name but for the extension."""
        folder, (stem, suffix) = posixpath.dirname(name), posixpath.splitext(posixpath.basename(name))
        own = photos.find(stem, folder)
        is_expected = name in self._expected or (
            suffix.lower() in (".csv", ".tsv") and "label" in stem.lower()
        )
        try:
            data = read_file(path, name, MAX_LABEL_BYTES)
            if suffix.lower() == ".xml":
                label, named = voc_label(data, name)
                if label and (photo := own or photos.find_moved(named, folder)):
                    self._voc[photo] = label
            elif suffix.lower() == ".txt" and own:
                self._read_openalpr(data, name, own)
            else:
                self._read_table(data, name, photos, is_expected)
        except LabelError:
            if own or is_expected:  # any other file that cannot be read may have nothing to do with labels
                raise

    def _read_table(self, data: bytes, name: str, photos: PhotoLookup, is_expected: bool) -> None:
        """The table's start says which separator it has, so that a long one is split only once."""
        start = LabelTable.read(data[:_START_BYTES], name, photos)
        if not (start or is_expected):
            return
        if not (table := LabelTable.read(data, name, photos, start.separator if start else SEPARATORS)):
            raise LabelError(f"{name}: no row holds the name of a photo here and a plate")
        self._tables.append(table)

    def _read_openalpr(self, data: bytes, name: str, photo: str) -> None:
        try:
            if label := openalpr_label(data, name):
                self._openalpr[photo] = label
        except LabelError as error:
            self._not_openalpr.append(str(error))

    def _fail(self, problem: str) -> None:
        self.problems.append(problem)
        self.is_incomplete = True
