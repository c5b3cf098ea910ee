"""Read the label files that lie beside the photos, or that the user names."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from retrieval.errors import LabelError
from retrieval.folders import MAX_LABEL_BYTES
from retrieval.labels.agreement import Proof
from retrieval.labels.lookup import PhotoLookup
from retrieval.labels.sidecars import openalpr_label, voc_label
from retrieval.labels.tables import LabelTable
from retrieval.spreadsheets import read_file

_GLANCE = 64_000  # bytes: a large table whose start names no photo is about something else


class LabelFiles:
    """What some files say of a folder's photos. Files that have nothing to do with them are passed over."""

    def __init__(
        self,
        files: Mapping[str, Path],
        photos: Sequence[str],
        is_trusted: bool,
        expected: Collection[str] = (),
    ) -> None:
        """`files` are given by their paths among the `photos`. `is_trusted` takes them at their word.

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

    def labels(self, proof: Proof) -> tuple[dict[str, str], list[str]]:
        """The labels by photo, and the files that gave them. A table overrules the other files."""
        is_voc_text = self._is_trusted or proof(self._voc)  # or else it names classes
        found = {"Pascal VOC files": self._voc if is_voc_text else {}, "OpenALPR's files": self._openalpr}
        for table in self._tables:
            try:
                if (column := table.choose_column(proof, self._is_trusted)) is not None:
                    found[table.name] = table.labels(column, self.problems.append)
                if table.name in self._expected and not found.get(table.name):
                    raise LabelError(f"{table.name}: no column holds plates; head that one `plate`")
            except LabelError as error:
                self._fail(str(error))
        names = [name for name, labels in found.items() if labels]
        return {photo: label for labels in found.values() for photo, label in labels.items()}, names

    def _read(self, name: str, path: Path, photos: PhotoLookup) -> None:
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
            elif not (is_expected or LabelTable.read(data[:_GLANCE], name, folder, photos)):
                return
            elif table := LabelTable.read(data, name, folder, photos):
                self._tables.append(table)
            else:
                raise LabelError(f"{name}: no row holds the name of a photo here and a plate")
        except LabelError:
            if own or is_expected:
                raise

    def _read_openalpr(self, data: bytes, name: str, photo: str) -> None:
        try:
            if label := openalpr_label(data, name):
                self._openalpr[photo] = label
        except LabelError as error:
            self._not_openalpr.append(str(error))

    def _fail(self, problem: str) -> None:
        self.problems.append(problem)
        self.is_incomplete = True
