"""Photos from files or bytes, and the plain operations on their pixels."""

import hashlib
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from retrieval.arrays import Pixels
from retrieval.decoding import decode
from retrieval.errors import PhotoError
from retrieval.headers import FORMATS, MAX_PIXELS, Header, open_image

MAX_BYTES = 200_000_000

_LEAST_HALVED = 128  # halving is quick, but an odd side loses a pixel, which must not matter

Level = TypeVar("Level", np.uint8, np.floating[Any])
PhotoSource = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: Pixels  # (height, width, 3) RGB, upright, possibly reduced
    size: tuple[int, int]  # the upright width and height before any reduction
    digest: str  # of the file's bytes: equal digests mean byte copies


def load_photo(source: PhotoSource, name: str | None = None) -> Photo:
    """Decode a path, a file's bytes or an open binary file. `name` stands for it in error messages."""
    if isinstance(source, str | os.PathLike):
        name = name or os.fspath(source)
        data = read_bytes(Path(source), name)
    else:
        name = name or "the photo"
        data = _bytes_of(source, name)
    with _as_photo_errors(name, data):
        pixels, size = decode(data)
    return Photo(pixels, size, digest_of(data))


def read_header(data: bytes, name: str) -> Header:
    """What a photo's file says of itself, without decoding it."""
    with _as_photo_errors(name, data), open_image(data) as image:
        return Header.of(image)


def read_bytes(path: Path, name: str) -> bytes:
    """Read a photo's file, refusing an oversized one before it is in memory."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe in a photo folder would block for ever
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise PhotoError(f"{name}: {kind}, not a photo's file")
        _check_length(status.st_size, name)
        return path.read_bytes()
    except OSError as error:
        raise PhotoError(f"{name}: {error.strerror}") from None


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def resize(pixels: NDArray[Level], width: int, height: int, rough: bool = False) -> NDArray[Level]:
    """Resample without aliasing when shrinking, and smoothly when enlarging.

    A `rough` copy may alias a little, and is made several times faster.
    """
    size, reduced = (max(width, 1), max(height, 1)), np.asarray(pixels)
    while all(
        side >= max(2 * target, _LEAST_HALVED)
        for side, target in zip(reduced.shape[1::-1], size, strict=True)
    ):
        reduced = np.asarray(cv2.resize(reduced, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    if width * height >= reduced.shape[0] * reduced.shape[1]:
        method = cv2.INTER_CUBIC
    else:
        method = cv2.INTER_LINEAR if rough and reduced.shape[1] < 2 * width else cv2.INTER_AREA
    return np.asarray(cv2.resize(reduced, size, interpolation=method), pixels.dtype)


def fit(pixels: Pixels, side: int, rough: bool = False) -> Pixels:
    """Scale up or down until the longer side is `side`."""
    height, width = pixels.shape[:2]
    scale = side / max(height, width)
    return resize(pixels, round(width * scale), round(height * scale), rough)


def to_grey(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)


def encode_webp(pixels: Pixels, quality: int = 75) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "WEBP", quality=quality, method=2)
    return buffer.getvalue()


def _check_length(length: int, name: str) -> None:
    if length == 0:
        raise PhotoError(f"{name}: the file is empty")
    if length > MAX_BYTES:
        raise PhotoError(f"{name}: larger than the limit of {MAX_BYTES // 10**6} MB")


def _bytes_of(source: bytes | bytearray | memoryview | BinaryIO, name: str) -> bytes:
    """A buffer's or a file's bytes. A file is read from its start, since it may just have been written."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise PhotoError(f"{name}: give a path, bytes or a binary file, not {type(source).__name__}")
    try:
        if source.seekable():
            source.seek(0)
        return source.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise PhotoError(f"{name}: cannot be read ({error})") from None


@contextmanager
def _as_photo_errors(name: str, data: bytes) -> Iterator[None]:
    """Check the file's length, and turn any failure to decode it into one line."""
    _check_length(len(data), name)
    try:
        yield
    except UnidentifiedImageError:
        raise PhotoError(f"{name}: not an image ({', '.join(FORMATS)}), or cut off") from None
    except MemoryError:
        raise PhotoError(f"{name}: not enough memory to decode it") from None
    except Image.DecompressionBombError:
        raise PhotoError(f"{name}: more than the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except Exception as error:  # each of Pillow's decoders raises its own kinds on broken data
        cause = " ".join(str(error).split())
        raise PhotoError(f"{name}: the image is cut off or damaged ({cause})") from None
