"""Open an image file without decoding it: its format, its size and the memory that decoding will take."""

import io
import warnings
from dataclasses import dataclass

from PIL import (  # noqa: F401 - a plugin registers itself; with one missing, Pillow would import all it has
    AvifImagePlugin,
    BmpImagePlugin,
    GifImagePlugin,
    Image,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)
from pillow_heif import register_heif_opener

from retrieval import repairs

MAX_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "AVIF", "HEIF")
SIGNATURE_BYTES = 16

# Each decoder's measured peak. A JPEG shrinks while it is decoded; the others are decoded at full size.
_BYTES_PER_PIXEL = {"PNG": 4, "BMP": 4, "GIF": 4, "TIFF": 11, "AVIF": 12, "WEBP": 16.5}
_DEEP_GREY_BYTES = 12  # more for each pixel, to scale it to 8 bits

register_heif_opener()
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # MAX_PIXELS is the limit
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")  # odd metadata harms no pixel


@dataclass(frozen=True)
class Header:
    """What is known of an image before it is decoded."""

    format: str
    pixels: int
    bytes_per_pixel: float  # while it is decoded

    @classmethod
    def of(cls, image: Image.Image) -> "Header":
        kind = "JPEG" if isinstance(image, JpegImagePlugin.JpegImageFile) else str(image.format)
        deep = _DEEP_GREY_BYTES if is_deep(image) else 0
        return cls(kind, image.width * image.height, _bytes_per_pixel(image) + deep)


def open_image(data: bytes) -> Image.Image:
    """Open a file lazily. It raises whatever Pillow does, and `DecompressionBombError` past `MAX_PIXELS`."""
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
    except (OSError, ValueError):
        if not repairs.is_png(data):
            raise
        image = Image.open(io.BytesIO(repairs.without_metadata(data)), formats=FORMATS)
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError
    return image


def format_of(start: bytes) -> str | None:
    """The one of `FORMATS` whose signature a file's first `SIGNATURE_BYTES` show."""
    return next((kind for kind in FORMATS if (accepts := Image.OPEN[kind][1]) and accepts(start)), None)


def container_of(start: bytes) -> str | None:
    """FFmpeg's name for the kind of video whose signature these bytes show. HEIC and AVIF look much alike."""
    if start[:4] + start[8:12] == b"RIFFAVI ":
        return "avi"
    is_movie = start[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")
    return "mov" if is_movie and not format_of(start) else None


def is_deep(image: Image.Image) -> bool:
    """Whether Pillow gives more than 8 bits for a pixel's one channel."""
    return image.mode.startswith(("I", "F"))


def _bytes_per_pixel(image: Image.Image) -> float:
    if isinstance(image, JpegImagePlugin.JpegImageFile):  # a progressive one's coefficients are all kept
        samples = [across * down for _, across, down, _ in image.layer]
        return 0.1 + (2 * sum(samples) / max(samples) if image.info.get("progressive") else 0)
    if image.format == "HEIF":  # its planes at 8 bits, and first at 16 if it has more, and then RGB
        planes = {420: 1.5, 422: 2}.get(image.info.get("chroma", 444), 3)
        rest = 3.1 if image.mode == "RGB" else 10
        return planes * (3 if image.info.get("bit_depth", 8) > 8 else 1) + rest
    return _BYTES_PER_PIXEL[str(image.format)]
