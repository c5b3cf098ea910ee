"""A video's file, before any decoding: its kind, its limits and its digest."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from retrieval.errors import PhotoError
from retrieval.folders import VIDEO_SUFFIXES
from retrieval.headers import SIGNATURE_BYTES, container_of
from retrieval.photos import PhotoSource

DIGEST_DIGITS = 24  # a frame's digest is its video's, followed by its time


@dataclass
class VideoLimits:
    minutes: int = 120
    megabytes: int = 20_000
    megapixels: int = 36  # of a frame; 8K has 33


LIMITS = VideoLimits()
"""The limits of this process. The page lowers them."""


def is_video(source: PhotoSource) -> bool:
    """Whether the extension or the content is a video's. So a broken video is reported as a video."""
    if isinstance(source, str | os.PathLike):
        if Path(source).suffix.lower() in VIDEO_SUFFIXES:
            return True
        if not Path(source).is_file():  # a pipe cannot be read twice
            return False
    elif not isinstance(source, bytes | bytearray | memoryview | io.BufferedIOBase):
        return False
    try:
        with open_file(source, "") as file:
            return container_of(file.read(SIGNATURE_BYTES)) is not None
    except PhotoError:
        return False


@contextmanager
def open_file(source: PhotoSource, name: str) -> Iterator[BinaryIO]:
    """A path, bytes or a binary file, at its start."""
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                yield file
        elif isinstance(source, bytes | bytearray | memoryview):
            yield io.BytesIO(source)
        elif source.closed or not source.seekable():
            raise PhotoError(f"{name}: give a video as a path, as bytes or as a file that can seek")
        else:
            source.seek(0)
            yield source
    except OSError as error:
        raise PhotoError(f"{name}: {error.strerror}") from None


def check_file(file: BinaryIO, name: str) -> str:
    """Refuse a file by its length or its signature. Returns the name of its container, and rewinds it."""
    length = file.seek(0, os.SEEK_END)
    file.seek(0)
    container = container_of(file.read(SIGNATURE_BYTES))
    file.seek(0)
    if length == 0:
        raise PhotoError(f"{name}: the file is empty")
    if length > LIMITS.megabytes * 10**6:
        raise PhotoError(f"{name}: larger than the limit of {LIMITS.megabytes:,} MB for a video")
    if container is None:
        raise PhotoError(f"{name}: not a video (MP4, MOV, AVI), or cut off")
    return container


def video_digest(file: BinaryIO, name: str) -> str:
    """The digest of a file that passes `check_file`, which it rewinds."""
    check_file(file, name)
    digest = hashlib.sha256()  # `file_digest` would copy an upload that is held in memory
    while chunk := file.read(1 << 20):
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()[:DIGEST_DIGITS]


def frame_digest(video: str, milliseconds: int) -> str:
    return f"{video}{milliseconds:08x}"


def milliseconds_of(frame: str) -> int:
    """A frame's time in its video, from its digest."""
    return int(frame[DIGEST_DIGITS:], 16)
