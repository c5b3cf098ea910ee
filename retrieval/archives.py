"""Unpack the photos of a zip. Whatever its directory shows to be wrong is refused before any is written."""

import io
import os
import re
import shutil
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from retrieval.errors import FolderError
from retrieval.folders import is_clutter, is_photo_name

MAX_ENTRIES = 150_000  # of any kind: folders, clutter and other files too

_ENTRY_SIGNATURE = b"PK\x01\x02"
_DIRECTORY_BYTES = 64_000_000  # how much of a zip's end is searched for that signature
_ENCRYPTED = 0x1
_METHODS = (ZIP_STORED, ZIP_DEFLATED)  # `zipfile` unpacks the others without a bound on memory
_DAMAGE = (BadZipFile, EOFError, NotImplementedError, OverflowError, ValueError, zlib.error)
_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f]' if os.name == "nt" else r"\x00")


@dataclass(frozen=True)
class Limits:
    """Only photos count towards these."""

    files: int = 50_000
    unpacked_bytes: int = 20_000_000_000


def unpack_photos(data: bytes, folder: Path, limits: Limits = Limits()) -> list[str]:
    """Write a zip's photos into `folder` and list them, as sorted relative paths with forward slashes.

    No file is overwritten: a name that is taken gains `_2`, `_3`... A failure leaves no photo behind.
    """
    return _unpack(io.BytesIO(data), folder, limits)


def unpack_file(archive: Path, folder: Path, limits: Limits = Limits()) -> list[str]:
    """`unpack_photos` for a zip on disk, which need not fit in memory."""
    try:
        with archive.open("rb") as file:
            return _unpack(file, folder, limits)
    except OSError as error:
        raise FolderError(f"{archive}: {error.strerror}") from None
    except FolderError as error:
        raise FolderError(f"{archive}: {error}") from None


def _unpack(file: BinaryIO, folder: Path, limits: Limits) -> list[str]:
    try:
        _check_entry_count(file)
        with ZipFile(file) as archive:
            photos = [entry for entry in archive.infolist() if _is_photo(entry)]
            _check_limits(photos, limits)
            _check_readable(photos)
            paths = list(_free_paths([_path_of(entry) for entry in photos], folder))
            _write(archive, photos, [folder / path for path in paths])
    except _DAMAGE:
        raise FolderError("not a zip, or one that is cut off or damaged; make it again") from None
    except OSError as error:
        raise FolderError(f"cannot unpack the zip ({error.strerror})") from None
    return sorted(map(str, paths))


def _check_entry_count(file: BinaryIO) -> None:
    """`ZipFile` builds an object for every entry as it opens, so millions must be turned away first."""
    file.seek(max(file.seek(0, os.SEEK_END) - _DIRECTORY_BYTES, 0))
    if file.read().count(_ENTRY_SIGNATURE) > MAX_ENTRIES:
        raise FolderError(f"the zip holds more than the limit of {MAX_ENTRIES:,} files and folders")


def _is_photo(entry: ZipInfo) -> bool:
    name = entry.filename.replace("\\", "/")  # some Windows tools write backslashes
    *folders, last = parts = name.split("/")
    if ".." in parts or re.match("/|[A-Za-z]:/", name):
        raise FolderError(f"the zip holds a name that leads outside its folder: {entry.filename!r}")
    return is_photo_name(last) and not any(is_clutter(part) for part in folders if part != ".")


def _path_of(entry: ZipInfo) -> PurePosixPath:
    return PurePosixPath(PureWindowsPath(_FORBIDDEN.sub("_", entry.filename)).as_posix())


def _check_limits(photos: list[ZipInfo], limits: Limits) -> None:
    """The stated sizes can be trusted: `zipfile` never unpacks more of an entry than it states."""
    if not photos:
        raise FolderError("the zip holds no photos")
    if len(photos) > limits.files:
        raise FolderError(f"the zip holds {len(photos):,} photos, more than the limit of {limits.files:,}")
    if sum(entry.file_size for entry in photos) > limits.unpacked_bytes:
        raise FolderError(f"the zip unpacks to more than the limit of {limits.unpacked_bytes / 1e6:,g} MB")


def _check_readable(photos: list[ZipInfo]) -> None:
    if any(entry.flag_bits & _ENCRYPTED for entry in photos):
        raise FolderError("the zip is encrypted; unpack it yourself, or make it again without a password")
    if any(entry.compress_type not in _METHODS for entry in photos):
        raise FolderError("the zip's compression is not Deflate; unpack it yourself, or make it again")


def _free_paths(wanted: list[PurePosixPath], folder: Path) -> Iterator[PurePosixPath]:
    """A path for each that no other file or folder has, even on a disk that ignores case."""
    taken = {_key(parent) for path in wanted for parent in path.parents}
    repeats: Counter[str] = Counter()
    for path in wanted:
        free, key = path, _key(path)
        while _key(free) in taken or (folder / free).exists():
            repeats[key] += 1
            free = path.with_stem(f"{path.stem}_{repeats[key] + 1}")
        taken.add(_key(free))
        yield free


def _key(path: PurePosixPath) -> str:
    return unicodedata.normalize("NFC", str(path)).casefold()


def _write(archive: ZipFile, photos: list[ZipInfo], targets: list[Path]) -> None:
    with ExitStack() as undo:
        for entry, target in zip(photos, targets, strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(entry) as packed, target.open("xb") as unpacked:
                undo.callback(target.unlink)
                shutil.copyfileobj(packed, unpacked)
        undo.pop_all()
