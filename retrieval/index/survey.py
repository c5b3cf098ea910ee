"""Learn what a photo folder holds now, reading only the files that have changed."""

import os
import zlib
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

from retrieval.captures import photo_time
from retrieval.errors import PhotoError
from retrieval.folders import VIDEO_SUFFIXES, has_suffix
from retrieval.index.catalogue import File
from retrieval.index.source import Source
from retrieval.photos import digest_of, read_bytes
from retrieval.progress import Progress
from retrieval.videos.decoding import open_video
from retrieval.videos.files import DIGEST_DIGITS, open_file, video_digest

_REPORT_EVERY = 20  # files; moving a progress bar takes longer than checking one
_STAYS = "so it stays in the index as it was"

Files = dict[str, list[File]]
"""By digest: a photo's own file, then its byte copies."""


@dataclass
class Survey:
    photos: Files = field(default_factory=dict)
    videos: Files = field(default_factory=dict)  # by their own digests; `Frames` adds the frames to `photos`
    skipped: dict[str, str] = field(default_factory=dict)  # by path: one line that says why
    out_of_reach: set[str] = field(default_factory=set)  # digests of indexed photos that cannot be read now
    keeps: bool = True  # whether such photos stay in the index

    def reject(self, digest: str, message: str) -> None:
        """Move a photo that does not decode, with its copies, to the skipped ones."""
        first, *copies = (file.path for file in self.photos.pop(digest))
        self.skipped |= {first: message} | {copy: f"{copy}: a copy of {message}" for copy in copies}

    def keep_out_of_reach(self, folder: Path, indexed: Files) -> None:
        """Keep the indexed files that were not seen but are not known to be gone, and damaged videos."""
        present, refused = set(self.photos), dict(self.skipped)
        seen = {file.path for files in (self.photos | self.videos).values() for file in files}
        for digest, files in indexed.items():
            for file in files:
                if file.path in seen:
                    continue
                cause = _obstacle(folder, file.path)
                damage = refused.get(file.path) if file.offset is not None else None
                if problem := f"{file.path}: {cause}" if cause else damage:
                    self.photos.setdefault(digest, []).append(file)
                    self.skipped[file.path] = f"{problem}, {_STAYS}"
        self.out_of_reach = self.photos.keys() - present

    def keep_damaged(self, path: str, message: str, indexed: Files) -> bool:
        """Skip a video. Returns whether frames of an earlier, sound file with its path stay in the index."""
        kept = [(digest, file) for digest, files in indexed.items() for file in files if file.path == path]
        for digest, file in kept if self.keeps else []:
            if digest not in self.photos:
                self.out_of_reach.add(digest)
            if file not in self.photos.setdefault(digest, []):
                self.photos[digest].append(file)
        self.skipped[path] = f"{message}, {_STAYS}" if kept and self.keeps else message
        return bool(kept) and self.keeps


def survey(source: Source, indexed: Files, has_times: bool, keeps: bool, progress: Progress) -> Survey:
    """Every file is read if the index lacks the times that it is to have, or if it is fresh from a zip."""
    known = {file.path: (digest, file) for digest, files in indexed.items() for file in files if has_times}
    found, folder = Survey(keeps=keeps), None if source.is_unpacked else str(source.folder)
    for done, path in enumerate(source.paths, 1):
        is_video, (digest, file) = has_suffix(path, VIDEO_SUFFIXES), known.get(path, ("", None))
        try:
            stamp = _stamp(folder, path) if folder else 0
            if not (file and stamp and stamp == file.stamp):
                digest, time = (_read_video if is_video else _read_photo)(source.folder / path, path)
                file = File(path, stamp, time=time.isoformat() if time else None)
        except PhotoError as error:
            found.skipped[path] = str(error)
        else:
            files, key = (found.videos, digest[:DIGEST_DIGITS]) if is_video else (found.photos, digest)
            files.setdefault(key, []).append(file)
        if done % _REPORT_EVERY == 0 or done == len(source.paths) or is_video:
            progress("Checking files", done, len(source.paths))
    for copies in (*found.photos.values(), *found.videos.values()):
        if len(copies) > 1:  # `a.jpg` leads, and not `a - Copy.jpg`
            copies.sort(key=lambda file: len(file.path.rpartition("/")[2]))
    if keeps:
        found.keep_out_of_reach(source.folder, indexed)
    return found


def _read_photo(path: Path, name: str) -> tuple[str, datetime | None]:
    data = read_bytes(path, name)
    return digest_of(data), photo_time(data, name)


def _read_video(path: Path, name: str) -> tuple[str, datetime | None]:
    with open_file(path, name) as file:
        with open_video(file, name) as video:
            start = video.start_time(name)
        return video_digest(file, name), start


def _stamp(folder: str, path: str) -> int:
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
