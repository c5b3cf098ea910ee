"""Turn names from a zip or an upload into paths that any disk can hold, with no two alike."""

import os
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from zipfile import ZipInfo

from retrieval.folders import PHOTO_SUFFIXES, VIDEO_SUFFIXES, is_photo_name

_WINDOWS_FORBIDS = r'[<>:"|?*\x00-\x1f]|[. ]$|^(?=(?i:CON|PRN|AUX|NUL|COM\d|LPT\d)(\.|$))'
_FORBIDDEN = re.compile(_WINDOWS_FORBIDS if os.name == "nt" else r"\x00")
_NAME_BYTES = 240  # disks allow 255, and `free_paths` may add a number
_PATH_BYTES = 700  # macOS allows 1,024, with the folder that they are unpacked into
_UTF8_FLAG = 0x800
# Shift-JIS, GBK and Big5 write some characters as a high byte and a backslash.
_DOUBLE_BYTE = re.compile(rb"[\x81-\xfe](?:[\x80-\xff](?!\\\.)|(\\))")


def name_of(entry: ZipInfo) -> str:
    """A zip entry's name, with forward slashes between its folders. Some Windows tools write backslashes."""
    name = entry.orig_filename
    if not entry.flag_bits & _UTF8_FLAG:
        raw = name.encode("cp437")  # as it was stored
        try:
            name = (_unicode_path(entry.extra, raw) or raw).decode()  # macOS and Linux set no flag
        except UnicodeDecodeError:
            name = _DOUBLE_BYTE.sub(lambda pair: pair[0].replace(b"\\", b"_"), raw).decode("cp437")
    return name.replace("\\", "/")


def as_photo_name(name: str, kind: str) -> str:
    """A name under which `find_photos` lists a file of this format."""
    path = PurePosixPath(name)
    visible = re.sub(r"^\.|^$", "_", path.name)
    suffixes = VIDEO_SUFFIXES if f".{kind}" in VIDEO_SUFFIXES else PHOTO_SUFFIXES
    return str(path.parent / (visible if is_photo_name(visible, suffixes) else f"{visible}.{kind.lower()}"))


def storable(name: str) -> PurePosixPath:
    """A relative name as a path within the disk's limits. Names that differ stay different."""
    parts = [_shortened(_FORBIDDEN.sub("_", part)) for part in PurePosixPath(name).parts]
    if len("/".join(parts).encode()) > _PATH_BYTES:
        parts = [_checksum("/".join(parts[:-2])), *parts[-2:]]  # the innermost folder may be a label
    return PurePosixPath(*parts)


def free_paths(wanted: list[PurePosixPath], folder: Path) -> Iterator[PurePosixPath]:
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


def _unicode_path(extra: bytes, raw: bytes) -> bytes | None:
    """The name in Info-ZIP's Unicode Path field, which carries the checksum of the stored name."""
    start = extra.find(b"\x01" + zlib.crc32(raw).to_bytes(4, "little")) - 4  # after the tag and the length
    if start < 0 or extra[start : start + 2] != b"up":
        return None
    return extra[start + 9 : start + 4 + int.from_bytes(extra[start + 2 : start + 4], "little")]


def _shortened(name: str) -> str:
    if len(name.encode()) <= _NAME_BYTES:
        return name
    end = f"~{_checksum(name)}{PurePosixPath(name).suffix[:6]}"
    return name.encode()[: _NAME_BYTES - len(end.encode())].decode(errors="ignore") + end


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"


def _key(path: PurePosixPath) -> str:
    return unicodedata.normalize("NFC", str(path)).casefold()
