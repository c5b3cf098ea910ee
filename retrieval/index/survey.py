"""Learn what a photo folder holds now, reading only the files that have changed."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path

from retrieval.errors import PhotoError
from retrieval.index.snapshot import Snapshot
from retrieval.photos import digest_of, read_bytes
from retrieval.progress import Progress


@dataclass
class Survey:
    paths: dict[str, list[str]] = field(default_factory=dict)  # by digest: a photo's file and its copies
    stamps: dict[str, int] = field(default_factory=dict)  # by path: changes whenever the file does
    unreadable: dict[str, str] = field(default_factory=dict)  # by path: one line that says why

    def stamps_of(self, digest: str) -> list[int]:
        return [self.stamps[path] for path in self.paths[digest]]

    def matches(self, index: Snapshot) -> bool:
        """Whether the index holds exactly these files, as they are now."""
        return _digests_by_file(index) == {
            (path, self.stamps[path]): digest for digest, paths in self.paths.items() for path in paths
        }

    def reject(self, digest: str, message: str) -> None:
        """Move a photo that does not decode, with its copies, to the unreadable ones."""
        first, *copies = self.paths.pop(digest)
        self.unreadable |= {first: message} | {copy: f"{copy}: a copy of {message}" for copy in copies}


def survey(
    folder: Path, paths: list[str], old: Snapshot | None, progress: Progress, stamped: bool = True
) -> Survey:
    """Without `stamped`, as for files fresh from a zip, their times say nothing and every one is read."""
    known = _digests_by_file(old) if old and stamped else {}
    found = Survey()
    for done, path in enumerate(paths, 1):
        try:
            stamp = _stamp(folder / path, path) if stamped else 0
            digest = known.get((path, stamp)) or digest_of(read_bytes(folder / path, path))
        except PhotoError as error:
            found.unreadable[path] = str(error)
        else:
            found.paths.setdefault(digest, []).append(path)
            found.stamps[path] = stamp
        progress("Checking files", done, len(paths))
    for copies in found.paths.values():  # `a.jpg` stands for the photo, and not `a - Copy.jpg`
        copies.sort(key=lambda path: len(path.rpartition("/")[2]))
    return found


def _digests_by_file(old: Snapshot) -> dict[tuple[str, int], str]:
    return {
        file: old.digest(photo)
        for photo in range(len(old))
        for file in zip(old.paths[photo], old.stamps[photo], strict=True)
    }


def _stamp(file: Path, name: str) -> int:
    try:
        status = file.stat()
    except OSError as error:
        raise PhotoError(f"{name}: {error.strerror}") from None
    return zlib.crc32(f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}".encode())
