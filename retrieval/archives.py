"""Unpack a zip's photos, videos and label files.

Whatever its directory shows to be wrong is refused before any of them is written.
"""

import io
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from retrieval.errors import FolderError
from retrieval.filenames import as_photo_name, free_paths, name_of, storable
from retrieval.folders import LABEL_SUFFIXES, MAX_LABEL_BYTES, MEDIA_SUFFIXES, has_suffix, is_clutter
from retrieval.headers import SIGNATURE_BYTES, container_of, format_of

MAX_ENTRIES = 150_000  # of any kind: folders, clutter and other files too

_ENTRY_SIGNATURE = b"PK\x01\x02"
_DIRECTORY_BYTES = 64_000_000  # how much of a zip's end is searched for that signature
_LABEL_FILES = 3  # for each photo that the limit allows; data sets often ship several formats
_ENCRYPTED = 0x1
_METHODS = (ZIP_STORED, ZIP_DEFLATED)  # `zipfile` unpacks the others without a bound on memory
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, OverflowError, ValueError, zlib.error)

_Rename = Callable[[ZipFile, ZipInfo, str], str | None]
"""Names an entry that lacks a photo's extension, or returns None to leave it out."""


@dataclass(frozen=True)
class Limits:
    """Photos and videos count as files. Label files count towards the bytes alone."""

    files: int = 50_000
    unpacked_bytes: int = 20_000_000_000


def unpack_photos(
    data: bytes, folder: Path, limits: Limits = Limits(), skip: Callable[[str], object] = lambda name: None
) -> list[str]:
    """Write an uploaded zip's photos into `folder` and list them, as sorted paths with forward slashes.

    A photo without a photo's extension gains one. `skip` is told of every other file but clutter. No file is
    overwritten: a name that is taken gains `_2`, `_3`... A failure leaves no photo behind.
    """

    def by_content(archive: ZipFile, entry: ZipInfo, name: str) -> str | None:
        if kind := _format_inside(archive, entry):
            return as_photo_name(name, kind)
        skip(name)
        return None

    return _unpack(io.BytesIO(data), folder, limits, by_content)


def unpack_file(archive: Path, folder: Path, limits: Limits = Limits()) -> list[str]:
    """Unpack a zip on disk, which need not fit in memory. As in a folder, extensions mark the photos."""
    try:
        with archive.open("rb") as file:
            return _unpack(file, folder, limits, lambda *_: None)
    except OSError as error:
        raise FolderError(f"{archive}: {error.strerror}") from None
    except FolderError as error:
        raise FolderError(f"{archive}: {error}") from None


def _unpack(file: BinaryIO, folder: Path, limits: Limits, rename: _Rename) -> list[str]:
    try:
        _check_entry_count(file)
        with ZipFile(file) as archive:
            names = dict(_wanted_names(archive, rename))
            entries = list(names)
            _check_limits(names, limits)
            _check_readable(entries)
            paths = list(free_paths([storable(name) for name in names.values()], folder))
            _write(archive, entries, [folder / path for path in paths])
    except _DAMAGE:
        raise FolderError("not a zip, or one that is cut off or damaged; make it again") from None
    except OSError as error:
        raise FolderError(f"cannot unpack the zip ({error.strerror})") from None
    return sorted(map(str, paths))


def _check_entry_count(file: BinaryIO) -> None:
    """Refuse too many entries before `ZipFile` opens the zip, and builds an object for each."""
    file.seek(max(file.seek(0, os.SEEK_END) - _DIRECTORY_BYTES, 0))
    if file.read().count(_ENTRY_SIGNATURE) > MAX_ENTRIES:
        raise FolderError(f"the zip holds more than the limit of {MAX_ENTRIES:,} files and folders")


def _wanted_names(archive: ZipFile, rename: _Rename) -> Iterator[tuple[ZipInfo, str]]:
    for entry in archive.infolist():
        parts = (name := name_of(entry)).split("/")
        if ".." in parts or re.match("/|[A-Za-z]:/", name):
            raise FolderError(f"the zip holds a name that leads outside its folder: {name!r}")
        if parts[-1] in ("", ".") or any(is_clutter(part) for part in parts if part != "."):
            continue
        is_wanted = has_suffix(name, MEDIA_SUFFIXES) or _is_label_file(entry, name)
        if wanted := name if is_wanted else rename(archive, entry, name):
            yield entry, wanted


def _is_label_file(entry: ZipInfo, name: str) -> bool:
    """Whether an entry may hold labels. Text that cannot be unpacked, or is too long, is left out."""
    return has_suffix(name, LABEL_SUFFIXES) and entry.file_size <= MAX_LABEL_BYTES and _is_readable(entry)


def _is_readable(entry: ZipInfo) -> bool:
    return not entry.flag_bits & _ENCRYPTED and entry.compress_type in _METHODS


def _format_inside(archive: ZipFile, entry: ZipInfo) -> str | None:
    """The image or video format that an entry starts with. A broken entry has none."""
    if not _is_readable(entry):
        return None
    try:
        with archive.open(entry) as packed:
            return format_of(start := packed.read(SIGNATURE_BYTES)) or container_of(start)
    except _DAMAGE:
        return None


def _check_limits(names: dict[ZipInfo, str], limits: Limits) -> None:
    """Refuse too many files or bytes. `zipfile` never unpacks more of an entry than the size it states."""
    photos = [name for name in names.values() if has_suffix(name, MEDIA_SUFFIXES)]
    if not photos:
        raise FolderError("the zip holds no photos")
    if len(photos) > limits.files:
        raise FolderError(f"the zip holds {len(photos):,} photos, more than the limit of {limits.files:,}")
    if len(names) - len(photos) > _LABEL_FILES * limits.files:
        raise FolderError(f"the zip holds more than the limit of {_LABEL_FILES * limits.files:,} label files")
    if sum(entry.file_size for entry in names) > limits.unpacked_bytes:
        raise FolderError(f"the zip unpacks to more than the limit of {limits.unpacked_bytes / 1e6:,g} MB")


def _check_readable(entries: list[ZipInfo]) -> None:
    if any(entry.flag_bits & _ENCRYPTED for entry in entries):
        raise FolderError("the zip is encrypted; unpack it yourself, or make it again without a password")
    if any(entry.compress_type not in _METHODS for entry in entries):
        raise FolderError("the zip's compression is not Deflate; unpack it yourself, or make it again")


def _write(archive: ZipFile, entries: list[ZipInfo], targets: list[Path]) -> None:
    """Write all of the entries, or none."""
    with ExitStack() as undo:
        for entry, target in zip(entries, targets, strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(entry) as packed, target.open("xb") as unpacked:
                undo.callback(target.unlink)
                shutil.copyfileobj(packed, unpacked)
        undo.pop_all()
