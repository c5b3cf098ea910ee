"""Find the photos in a folder, leaving out what operating systems drop there."""

import os
from collections.abc import Collection
from pathlib import Path

from retrieval.errors import FolderError

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".bmp"}
    | {".tif", ".tiff", ".gif", ".avif", ".heic", ".heif", ".hif"}
)
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".avi"})
MEDIA_SUFFIXES = PHOTO_SUFFIXES | VIDEO_SUFFIXES
LABEL_SUFFIXES = frozenset({".csv", ".tsv", ".txt", ".xml"})
MAX_LABEL_BYTES = 50_000_000
_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information", "lost+found"})


def is_clutter(name: str) -> bool:
    """Whether a file or folder name is hidden or belongs to the system, as `._a.jpg` and `__MACOSX` do."""
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def has_suffix(name: str, suffixes: Collection[str]) -> bool:
    """Whether a name's extension, in any case, is one of these."""
    return name[name.rfind(".") :].lower() in suffixes


def is_photo_name(name: str, suffixes: Collection[str] = PHOTO_SUFFIXES) -> bool:
    return not is_clutter(name) and has_suffix(name, suffixes)


def find_photos(folder: Path, suffixes: Collection[str] = PHOTO_SUFFIXES) -> list[str]:
    """List photos at any depth, as sorted relative paths with forward slashes.

    Links to folders are followed, unless they lead to one that holds `folder`, and each real folder is
    entered once. A folder that cannot be listed is an error, since its photos would otherwise look deleted.
    """
    found: list[str] = []
    entered = set(Path(os.path.realpath(folder)).parents)
    starts = [folder]
    for start in starts:  # links wait until the end, so that a folder keeps its real name
        for parent, children, names in os.walk(start, onerror=_refuse):
            here = Path(parent)
            if here.resolve() in entered:
                children.clear()
                continue
            entered.add(here.resolve())
            children[:] = sorted(child for child in children if not is_clutter(child))
            starts += [here / child for child in children if (here / child).is_symlink()]
            prefix = "".join(f"{part}/" for part in here.relative_to(folder).parts)
            found += [prefix + name for name in names if is_photo_name(name, suffixes)]
    return sorted(found)


def _refuse(error: OSError) -> None:
    cause = "no such folder" if isinstance(error, FileNotFoundError) else error.strerror
    raise FolderError(f"{error.filename}: {cause}")
