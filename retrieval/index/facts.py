"""Give each file its label and its camera, under the choices that the index remembers."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from retrieval.captures import camera_in
from retrieval.choices import LabelSource
from retrieval.errors import LabelError, SettingsError
from retrieval.index.catalogue import Catalogue, File
from retrieval.index.manifest import LabelOrigin, Manifest
from retrieval.index.source import Source
from retrieval.index.store import Index
from retrieval.index.survey import Files
from retrieval.labels import Labels, label_photos, plain
from retrieval.labels.choice import choose_labels, files_at, files_beside, require_labels
from retrieval.labels.files import LabelFiles

LabelChoice = LabelSource | str | os.PathLike[str]
"""A source's name, or the path of a label file or of a folder of them."""


class Facts:
    """One run's choices. Label files are read at once, so a wrong one is refused before the slow work."""

    def __init__(
        self, source: Source, old: Manifest | None, labels: LabelChoice | None, times: bool | None
    ) -> None:
        """A choice of None keeps the index's own."""
        self.keeps_times = (old is None or old.times is not False) if times is None else times
        self._source, self._earlier = source, old.labelled.files if old and old.labelled else []
        self._choice, self._file = (old.labels, old.label_file) if old else (LabelSource.AUTO, None)
        if isinstance(labels, str) and labels in tuple(LabelSource):
            self._choice, self._file = LabelSource(labels), None
        elif labels is not None:
            self._choice, self._file = LabelSource.FILES, self._relative(Path(labels))
        self._files = self._read_files()
        self._is_required = labels is not None and self._choice is LabelSource.FILES
        if self._is_required:
            require_labels(self._files, source.name if labels == LabelSource.FILES else labels)

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(self._files.problems))

    def add_to(
        self, photos: Files, indexed: Files, readings: Callable[[str], Sequence[str]]
    ) -> dict[str, Any]:
        """Label the files of `photos`, whose legible plates `readings` gives by digest.

        Returns the manifest's fields that say how.
        """
        digests = {file.path: digest for digest in sorted(photos) for file in photos[digest]}
        earlier = {file.path: file.label for files in indexed.values() for file in files if file.label}
        labels = choose_labels(
            list(digests),
            self._choice,
            self._files,
            lambda path: readings(digests[path]) if path in digests else (),
            earlier if self._earlier else {},
            self._earlier,
        )
        if self._is_required and not any(labels.values):
            raise LabelError(f"{(self.problems or ['no column holds plates'])[-1]}, so nothing was changed")
        by_path = dict(zip(digests, labels.values, strict=True))
        for digest, files in photos.items():
            photos[digest] = [self._with_facts(file, by_path[file.path]) for file in files]
        origin = LabelOrigin(source=labels.source, files=list(labels.files))
        return {
            "labels": self._choice,
            "label_file": self._file,
            "labelled": origin,
            "times": self.keeps_times,
        }

    def _with_facts(self, file: File, label: str | None) -> File:
        time = camera = None
        if self.keeps_times:
            time, camera = file.time, _camera_of(file.path.rpartition("/")[0], label)
        is_same = (label, time, camera) == (file.label, file.time, file.camera)
        return file if is_same else file._replace(label=label, time=time, camera=camera)

    def _relative(self, path: Path) -> str:
        """A label file's path from the photos' folder. It is given from there or from the current one."""
        if path.exists():
            return Path(os.path.relpath(path, self._source.name)).as_posix()
        if (self._source.folder / path).exists():
            return path.as_posix()
        raise SettingsError(
            f"labels: {str(path)!r} is no file or folder, and none of {', '.join(LabelSource)}"
        )

    def _read_files(self) -> LabelFiles:
        source = self._source
        if self._file:
            home = source.name if self._file.startswith("../") else source.folder
            return files_at(Path(os.path.normpath(home.absolute() / self._file)), source.folder, source.paths)
        names = source.label_files if self._choice in (LabelSource.AUTO, LabelSource.FILES) else []
        return files_beside(
            source.folder, names, source.paths, self._choice is LabelSource.FILES, self._earlier
        )


@lru_cache(maxsize=1)  # a folder's files mostly follow one another
def _camera_of(folder: str, label: str | None) -> str | None:
    """A folder that is named after the label is no camera."""
    names = (name for name in folder.split("/") if name and name != label)
    return camera_in([name for name in names if not label or plain(name) != plain(label)])


def labels_of(index: Index) -> Labels:
    return labels_in(index, index.manifest)


def labels_in(photos: Index | Catalogue, manifest: Manifest) -> Labels:
    """An index of format 1 stores none, and is labelled by its paths."""
    if origin := manifest.labelled:
        return Labels(tuple(photos.facts("label")), origin.source, tuple(origin.files))
    return label_photos(photos.paths, manifest.labels)
