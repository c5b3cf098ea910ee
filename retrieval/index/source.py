"""Where a gallery's photos come from: a folder, or a zip that is unpacked for as long as it is needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from retrieval.archives import unpack_file
from retrieval.errors import FolderError
from retrieval.folders import find_photos


@dataclass(frozen=True)
class Source:
    name: Path  # as the user gave it
    folder: Path  # where the files lie
    paths: list[str]  # at least one, relative to `folder`

    @property
    def is_unpacked(self) -> bool:
        return self.folder != self.name


@contextmanager
def open_source(name: Path) -> Iterator[Source]:
    if name.suffix.lower() == ".zip" and not name.is_dir():
        with TemporaryDirectory(prefix="plate-search-") as folder:
            yield Source(name, Path(folder), unpack_file(name, Path(folder)))
    elif paths := find_photos(name):
        yield Source(name, name, paths)
    else:
        raise FolderError(f"{name}: no photos in this folder, so nothing was changed")
