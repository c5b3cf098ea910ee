"""Write a visitor's uploads into a folder. Their content decides what is a photo, and not their names."""

import io
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from retrieval.archives import Limits, unpack_photos
from retrieval.errors import FolderError, PhotoError
from retrieval.filenames import as_photo_name, free_paths, storable
from retrieval.folders import LABEL_SUFFIXES, MEDIA_SUFFIXES, VIDEO_SUFFIXES, find_photos, has_suffix
from retrieval.headers import SIGNATURE_BYTES, container_of, format_of
from retrieval.ui.limits import check_upload
from retrieval.videos import files as video_files
from retrieval.videos.decoding import open_video

LIMITS = Limits(files=200, unpacked_bytes=100_000_000)  # so that a build fits a small host's memory
VIDEO_MINUTES = 5
_LABEL_BYTES = 1_000_000  # a parsed table takes up to a hundred times its file's size

Files = Sequence[tuple[str, bytes]]


def store_photos(files: Files, folder: Path) -> list[str]:
    """Store photos, videos and label files, or one zip's. Returns a line for each file that is left out."""
    is_zip, checker = [name.lower().endswith(".zip") for name, _ in files], _Checker()
    if len(files) == 1 and (is_zip[0] or files[0][1].startswith(b"PK\x03\x04")):
        skipped = _store_zip(files[0][1], folder, checker)
    elif any(is_zip):
        raise FolderError("Upload either photos or one zip, with nothing beside it.")
    else:
        skipped = _store_files(files, folder, checker)
    if files and not find_photos(folder, MEDIA_SUFFIXES):
        cause = skipped[0] if skipped else f"{files[0][0]}: not an image"
        raise FolderError(f"Your upload: no photo can be read ({cause})")
    return skipped


class _Checker:
    """Checks one upload's files by their headers, and adds up its videos and its label files."""

    def __init__(self) -> None:
        self._milliseconds = self._label_bytes = 0

    def kind_of(self, data: bytes, name: str) -> str | None:
        """The format of a photo or a video; None for a label file."""
        start = data[:SIGNATURE_BYTES]
        if has_suffix(name, LABEL_SUFFIXES) and not format_of(start):
            if self._label_bytes + len(data) > _LABEL_BYTES:
                raise PhotoError(f"{name}: past the limit of {_LABEL_BYTES // 10**6} MB for all label files")
            self._label_bytes += len(data)
            return None
        if format_of(start) or not (container_of(start) or has_suffix(name, VIDEO_SUFFIXES)):
            return check_upload(data, name).format
        with open_video(io.BytesIO(data), name) as video:
            length = video.milliseconds or 60_000 * video_files.LIMITS.minutes  # it may state none
        if self._milliseconds + length > 60_000 * VIDEO_MINUTES:
            raise PhotoError(f"{name}: past the limit of {VIDEO_MINUTES} minutes for all videos together")
        self._milliseconds += length
        return container_of(start)


def _store_zip(data: bytes, folder: Path, checker: _Checker) -> list[str]:
    skipped: list[str] = []
    others: list[str] = []
    for path in unpack_photos(data, folder, LIMITS, others.append):
        try:
            checker.kind_of((folder / path).read_bytes(), path)
        except PhotoError as error:
            skipped.append(str(error))
            (folder / path).unlink()
    return skipped + [f"{name}: not an image" for name in others]


def _store_files(files: Files, folder: Path, checker: _Checker) -> list[str]:
    """Each photo may have a label file, and there may be a table."""
    photos = sum(not has_suffix(name, LABEL_SUFFIXES) for name, _ in files)
    is_too_many = max(photos, len(files) - photos - 1) > LIMITS.files
    if is_too_many or sum(len(data) for _, data in files) > LIMITS.unpacked_bytes:
        raise FolderError(f"The limit is {LIMITS.files} photos and {LIMITS.unpacked_bytes // 10**6} MB.")
    skipped = []
    for name, data in files:
        try:
            kind = checker.kind_of(data, name)
            bare = PureWindowsPath(name).name  # which drops folders and drives of either style
            (path,) = free_paths([storable(as_photo_name(bare, kind) if kind else bare)], folder)
            (folder / path).write_bytes(data)
        except PhotoError as error:
            skipped.append(str(error))
        except OSError as error:
            raise FolderError(f"{name}: cannot be stored ({error.strerror})") from None
    return skipped
