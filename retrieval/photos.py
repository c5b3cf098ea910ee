"""The one place where bytes become pixels."""

import hashlib
import io
import os
import threading
import warnings
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray
from pi_heif import register_heif_opener
from PIL import ExifTags, Image, UnidentifiedImageError

from retrieval.arrays import Pixels
from retrieval.errors import PhotoError

MAX_BYTES = 200_000_000
MAX_PIXELS = 120_000_000
WORKING_SIDE = 1600  # a larger photo is reduced by a whole factor, but not below this longer side
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF", "HEIF")

Level = TypeVar("Level", np.uint8, np.floating[Any])
PhotoSource = str | os.PathLike[str] | bytes

_TO_UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_LARGE_PIXELS = 8_000_000
_large_decode = threading.Lock()  # one at a time, so that threads together stay within memory

register_heif_opener()
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # MAX_PIXELS is the limit
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")  # odd metadata harms no pixel


@dataclass(frozen=True, eq=False)
class Photo:
    pixels: Pixels  # (height, width, 3) RGB, upright, possibly reduced
    size: tuple[int, int]  # the upright width and height before any reduction
    digest: str  # of the file's bytes: equal digests mean byte copies


def load_photo(source: PhotoSource, name: str | None = None) -> Photo:
    """Decode a file or its bytes. `name` stands for it in error messages."""
    name = name or ("the photo" if isinstance(source, bytes) else os.fspath(source))
    data = source if isinstance(source, bytes) else read_bytes(Path(source), name)
    _check_length(len(data), name)
    try:
        pixels, size = _decode(data)
    except UnidentifiedImageError:
        raise PhotoError(f"{name}: not an image ({', '.join(FORMATS)}), or cut off") from None
    except MemoryError:
        raise PhotoError(f"{name}: not enough memory to decode it") from None
    except Image.DecompressionBombError:
        raise PhotoError(f"{name}: more than the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except Exception as error:  # each of Pillow's decoders raises its own kinds on broken data
        cause = " ".join(str(error).split())
        raise PhotoError(f"{name}: the image is cut off or damaged ({cause})") from None
    return Photo(pixels, size, digest_of(data))


def read_bytes(path: Path, name: str) -> bytes:
    """Read a photo's file, refusing an oversized one before it is in memory."""
    try:
        if path.is_dir():
            raise PhotoError(f"{name}: a folder, not a photo")
        _check_length(path.stat().st_size, name)
        return path.read_bytes()
    except OSError as error:
        raise PhotoError(f"{name}: {error.strerror}") from None


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def resize(pixels: NDArray[Level], width: int, height: int) -> NDArray[Level]:
    """Resample without aliasing when shrinking, and smoothly when enlarging."""
    shrinking = width * height < pixels.shape[0] * pixels.shape[1]
    method = cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (max(width, 1), max(height, 1)), interpolation=method), pixels.dtype)


def fit(pixels: Pixels, side: int) -> Pixels:
    """Scale up or down until the longer side is `side`."""
    height, width = pixels.shape[:2]
    scale = side / max(height, width)
    return resize(pixels, round(width * scale), round(height * scale))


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


def _decode(data: bytes) -> tuple[Pixels, tuple[int, int]]:
    with Image.open(io.BytesIO(data), formats=FORMATS) as image:
        width, height = image.size
        if width * height > MAX_PIXELS:
            raise Image.DecompressionBombError
        with _large_decode if width * height > _LARGE_PIXELS else nullcontext():
            factor = max(max(width, height) // WORKING_SIDE, 1)
            image.draft(None, (max(width // factor, 1), max(height // factor, 1)))
            image.load()
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
            size = (height, width) if orientation in (5, 6, 7, 8) else (width, height)
            return _settle(image, orientation), size


def _settle(image: Image.Image, orientation: int) -> Pixels:
    """Settle orientation, depth and alpha: upright, 8-bit RGB, on white."""
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these to white
        deep = np.asarray(image, dtype=np.float32)
        peak = max(float(deep.max()), 1e-6)
        if image.mode != "F":  # cameras store 10 or 12 bits in 16
            peak = 2 ** max(int(peak).bit_length(), 8) - 1
        image = Image.fromarray(cv2.convertScaleAbs(deep, alpha=255 / peak))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode != mode:
        image = image.convert(mode)
    if (factor := max(image.size) // WORKING_SIDE) > 1:
        image = image.reduce(factor)
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    if orientation in _TO_UPRIGHT:  # `exif_transpose` also rewrites the other tags, and fails on odd ones
        image = image.transpose(_TO_UPRIGHT[orientation])
    return np.asarray(image)
