"""Write a visitor's uploads into a folder. Their content decides what is a photo, and not their names."""

from collections.abc import Sequence
from pathlib import Path, PureWindowsPath

from retrieval.archives import Limits, unpack_photos
from retrieval.errors import FolderError, PhotoError
from retrieval.filenames import as_photo_name, free_paths, storable
from retrieval.ui.limits import check_upload

LIMITS = Limits(files=200, unpacked_bytes=100_000_000)  # so that a build fits a small host's memory

Files = Sequence[tuple[str, bytes]]


def store_photos(files: Files, folder: Path) -> list[str]:
    """Store photos, or one zip's. Returns a line for each file that is left out, with the cause."""
    is_zip = [name.lower().endswith(".zip") for name, _ in files]
    if len(files) == 1 and (is_zip[0] or files[0][1].startswith(b"PK\x03\x04")):
        skipped = _store_zip(files[0][1], folder)
    elif any(is_zip):
        raise FolderError("Upload either photos or one zip, with nothing beside it.")
    else:
        skipped = _store_files(files, folder)
    if skipped and not any(path.is_file() for path in folder.rglob("*")):
        raise FolderError(f"Your upload: no photo can be read ({skipped[0]})")
    return skipped


def _store_zip(data: bytes, folder: Path) -> list[str]:
    skipped: list[str] = []
    others: list[str] = []
    for path in unpack_photos(data, folder, LIMITS, others.append):
        try:
            check_upload((folder / path).read_bytes(), path)
        except PhotoError as error:
            skipped.append(str(error))
            (folder / path).unlink()
    return skipped + [f"{name}: not an image" for name in others]


def _store_files(files: Files, folder: Path) -> list[str]:
    if len(files) > LIMITS.files or sum(len(data) for _, data in files) > LIMITS.unpacked_bytes:
        raise FolderError(f"The limit is {LIMITS.files} photos and {LIMITS.unpacked_bytes // 10**6} MB.")
    skipped = []
    for name, data in files:
        try:
            kind = check_upload(data, name).format
            bare = PureWindowsPath(name).name  # which drops folders and drives of either style
            (path,) = free_paths([storable(as_photo_name(bare, kind))], folder)
            (folder / path).write_bytes(data)
        except PhotoError as error:
            skipped.append(str(error))
        except OSError as error:
            raise FolderError(f"{name}: cannot be stored ({error.strerror})") from None
    return skipped
