"""Find the photos in a folder, leaving out what operating systems drop there."""

import os
import sys
from collections import deque
from collections.abc import Collection
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from retrieval.errors import FolderError

Folder = str | os.PathLike[str]

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".bmp"}
    | {".tif", ".tiff", ".gif", ".avif", ".heic", ".heif", ".hif"}
)
VIDEO_SUFFIXES = frozenset({".mp4", ".m4v", ".mov", ".avi"})
MEDIA_SUFFIXES = PHOTO_SUFFIXES | VIDEO_SUFFIXES
LABEL_SUFFIXES = frozenset({".csv", ".tsv", ".txt", ".xml"})
MAX_LABEL_BYTES = 50_000_000
_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information", "lost+found"})


class _Folder(NamedTuple):
    """A folder to list. Its paths are text, since `Path` is slow for tens of thousands."""

    path: str
    real: str  # without links
    prefix: str  # of its photos' relative paths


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
    entered = set(map(str, Path(os.path.realpath(folder)).parents))
    waiting = deque([_Folder(os.fspath(folder), os.path.realpath(folder), "")])
    while waiting:
        path, real, prefix = waiting.popleft()
        if real in entered:
            continue
        entered.add(real)
        children = []
        for entry in _entries(path):
            name = prefix + entry.name
            if not _is_folder(entry):
                found += [name] if has_suffix(entry.name, suffixes) else []
            elif _is_link(entry):  # links wait until the end, so that a folder keeps its real name
                waiting.append(_Folder(entry.path, os.path.realpath(entry), f"{name}/"))
            else:
                children.append(_Folder(entry.path, f"{real}{os.sep}{entry.name}", f"{name}/"))
        waiting.extendleft(reversed(children))
    return sorted(found)


def _entries(path: str) -> list[os.DirEntry[str]]:
    """What a folder holds, without clutter, in the order of the names."""
    try:
        with os.scandir(path) as entries:
            return sorted((entry for entry in entries if not is_clutter(entry.name)), key=attrgetter("name"))
    except OSError as error:
        cause = "no such folder" if isinstance(error, FileNotFoundError) else error.strerror
        raise FolderError(f"{path}: {cause}") from None


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself, or to a place that may not be read
        return False


def _is_link(entry: os.DirEntry[str]) -> bool:
    """Whether a folder is a symbolic link or, on Windows, a junction."""
    return entry.is_symlink() or (
        sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag > 0
    )
