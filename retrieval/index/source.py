"""Where a gallery's photos come from: a folder, or a zip that is unpacked for as long as it is needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from retrieval.archives import unpack_file
from retrieval.errors import FolderError
from retrieval.folders import LABEL_SUFFIXES, MEDIA_SUFFIXES, find_photos, has_suffix


@dataclass(frozen=True)
class Source:
    name: Path  # as the user gave it
    folder: Path  # where the files lie
    files: list[str]  # relative to `folder`: at least one photo or video, and any label files

    @cached_property
    def paths(self) -> list[str]:
        """The photos and videos."""
        return [path for path in self.files if not has_suffix(path, LABEL_SUFFIXES)]

    @property
    def label_files(self) -> list[str]:
        return [path for path in self.files if has_suffix(path, LABEL_SUFFIXES)]

    @property
    def is_unpacked(self) -> bool:
        return self.folder != self.name


@contextmanager
def open_source(name: Path) -> Iterator[Source]:
    if name.suffix.lower() == ".zip" and not name.is_dir():
        with TemporaryDirectory(prefix="plate-search-") as folder:
            yield Source(name, Path(folder), unpack_file(name, Path(folder)))
    elif (source := Source(name, name, find_photos(name, MEDIA_SUFFIXES | LABEL_SUFFIXES))).paths:
        yield source
    else:
        raise FolderError(f"{name}: no photos or videos in this folder, so nothing was changed")
