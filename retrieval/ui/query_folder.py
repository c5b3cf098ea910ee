"""The server's folder of labelled query photos, as it stood at one moment."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

from retrieval.folders import find_photos
from retrieval.labels import Labels
from retrieval.labels.queries import label_queries
from retrieval.ui.queries import link_name


class QueryFolder:
    def __init__(self, path: Path, gallery_labels: Labels) -> None:
        self.path, self._gallery_labels = path, gallery_labels
        self._stamps = _stamps(path)

    def is_current(self) -> bool:
        return _stamps(self.path) == self._stamps

    @cached_property
    def photos(self) -> dict[str, tuple[str, str | None]]:
        """By the name in a link, each photo's path in the folder and the label that `evaluate` gives it."""
        paths = find_photos(self.path)
        labels, _ = label_queries(self.path, paths, self._gallery_labels)
        return {link_name(path): (path, label) for path, label in zip(paths, labels.values, strict=True)}


def _stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    """Each file's size and time of change."""
    stamps = {}
    for path in folder.rglob("*"):
        with suppress(OSError):  # it has just been deleted, or is a broken link
            status = path.stat()
            stamps[path] = status.st_size, status.st_mtime_ns
    return stamps
