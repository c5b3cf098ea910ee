"""Learn what a photo folder holds now, reading only the files that have changed."""

import os
import zlib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from retrieval.errors import PhotoError
from retrieval.index.catalogue import File
from retrieval.index.source import Source
from retrieval.photos import digest_of, read_bytes
from retrieval.progress import Progress

Files = dict[str, list[File]]
"""By digest: a photo's own file, then its byte copies."""


@dataclass
class Survey:
    photos: Files = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # by path: one line that says why
    out_of_reach: set[str] = field(default_factory=set)  # digests of indexed photos that cannot be read now

    def reject(self, digest: str, message: str) -> None:
        """Move a photo that does not decode, with its copies, to the skipped ones."""
        first, *copies = (file.path for file in self.photos.pop(digest))
        self.skipped |= {first: message} | {copy: f"{copy}: a copy of {message}" for copy in copies}

    def keep_out_of_reach(self, folder: Path, indexed: Files) -> None:
        """Keep the indexed files that were not seen, but are not known to be gone."""
        present = set(self.photos)
        seen = {file.path for files in self.photos.values() for file in files}
        for digest, files in indexed.items():
            for file in files:
                if file.path not in seen and (cause := _obstacle(folder, file.path)):
                    self.photos.setdefault(digest, []).append(file)
                    self.skipped[file.path] = f"{file.path}: {cause}, so it stays in the index as it was"
        self.out_of_reach = self.photos.keys() - present


def survey(source: Source, indexed: Files, progress: Progress) -> Survey:
    """The times of files fresh from a zip say nothing, so every one of those is read."""
    known = {(file.path, file.stamp): digest for digest, files in indexed.items() for file in files}
    found = Survey()
    for done, path in enumerate(source.paths, 1):
        try:
            stamp = 0 if source.is_unpacked else _stamp(source.folder, path)
            digest = (stamp and known.get((path, stamp))) or digest_of(read_bytes(source.folder / path, path))
        except PhotoError as error:
            found.skipped[path] = str(error)
        else:
            found.photos.setdefault(digest, []).append(File(path, stamp))
        progress("Checking files", done, len(source.paths))
    for copies in found.photos.values():  # `a.jpg` stands for the photo, and not `a - Copy.jpg`
        copies.sort(key=lambda file: len(file.path.rpartition("/")[2]))
    return found


def _stamp(folder: Path, path: str) -> int:
    try:
        status = os.stat(f"{folder}/{path}")  # noqa: PTH116 - path objects take seconds for a large gallery
    except OSError as error:
        raise PhotoError(f"{path}: {error.strerror}") from None
    return zlib.crc32(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode())


def _obstacle(folder: Path, path: str) -> str | None:
    """Why a file cannot be read although it may still exist; None if it is gone, or can be read."""
    try:
        with (folder / path).open("rb") as file:
            file.read(1)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        places = (folder / place for place in (PurePosixPath(path), *PurePosixPath(path).parents[:-1]))
        return "its link leads nowhere" if any(map(_is_broken_link, places)) else None
    except OSError as error:
        return error.strerror
    return None


def _is_broken_link(path: Path) -> bool:
    """An unplugged disk leaves either nothing or an empty mount point behind."""
    return path.is_symlink() and (not path.exists() or (path.is_dir() and not any(path.iterdir())))
