"""The one place where bytes become pixels: upright, 8-bit RGB, and no larger than the search needs."""

from collections.abc import Callable

import cv2
import numpy as np
from PIL import ExifTags, Image
from pillow_heif import open_heif

from retrieval import memory, repairs
from retrieval.arrays import Pixels
from retrieval.headers import Header, is_deep, open_image

WORKING_SIDE = 1600  # a larger photo is reduced by a whole factor, but not below this longer side

Size = tuple[int, int]

_TO_UPRIGHT = {  # by EXIF orientation
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_COPY_BYTES = 14  # for each pixel of the result: its converted, turned and NumPy copies
_STRIP_ROWS = 64  # rows of the result that are reduced at a time
_LEAST_DARK_SHARE = 0.01  # less than the thinnest dark character covers of its light tile


def decode(data: bytes) -> tuple[Pixels, Size]:
    """The (height, width, 3) pixels, and the upright width and height before any reduction."""
    try:
        return _decode(data)
    except (OSError, ValueError, SyntaxError):
        if repairs.is_png(data):  # its metadata may follow its pixels
            return _decode(repairs.without_metadata(data))
        if repairs.lacks_end_marker(data):
            ended, filled = map(_decode, repairs.with_two_endings(data))
            if np.array_equal(ended[0], filled[0]):
                return ended
        raise


def _decode(data: bytes) -> tuple[Pixels, Size]:
    image = open_image(data)
    header, (width, height) = Header.of(image), image.size
    factor = _factor(image.size)
    with memory.reserved(round(header.pixels * (header.bytes_per_pixel + _COPY_BYTES / factor**2))):
        if header.format == "JPEG":
            image.draft(None, (max(width // factor, 1), max(height // factor, 1)))
        is_large_heif = header.format == "HEIF" and image.mode == "RGB" and factor > 1
        small = _reduced_heif(data) if is_large_heif else _reduced(image)
        orientation = _orientation(image)
        del image  # and with it the decoder's buffers
        if small.mode == "RGBA":
            small = Image.alpha_composite(Image.new("RGBA", small.size, _ground(small)), small).convert("RGB")
        if orientation in _TO_UPRIGHT:  # `exif_transpose` also rewrites the other tags, and fails on odd ones
            small = small.transpose(_TO_UPRIGHT[orientation])
        return np.asarray(small), (height, width) if orientation in (5, 6, 7, 8) else (width, height)


def _factor(size: Size) -> int:
    return max(max(size) // WORKING_SIDE, 1)


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Pillow raises many kinds on broken EXIF, which harms no pixel
        return 1


def _reduced(image: Image.Image) -> Image.Image:
    """RGB, or RGBA if the image has transparency, at the working size."""
    image.load()
    if is_deep(image):
        image = _to_eight_bits(image)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if _factor(image.size) == 1:
        return image if image.mode == mode else image.convert(mode)
    return _in_strips(mode, image.size, lambda top, end: image.crop((0, top, image.width, end)).convert(mode))


def _reduced_heif(data: bytes) -> Image.Image:
    """A HEIF at the working size, from libheif's own buffer, which Pillow would first copy."""
    pixels = np.asarray(open_heif(data))
    height, width = pixels.shape[:2]
    return _in_strips("RGB", (width, height), lambda top, end: Image.fromarray(pixels[top:end]))


def _in_strips(mode: str, size: Size, rows: Callable[[int, int], Image.Image]) -> Image.Image:
    """Reduce an image a few rows at a time, so that it is never copied at full size."""
    (width, height), factor = size, _factor(size)
    small, step = Image.new(mode, (-(-width // factor), -(-height // factor))), _STRIP_ROWS * factor
    for top in range(0, height, step):
        small.paste(rows(top, min(top + step, height)).reduce(factor), (0, top // factor))
    return small


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Scale deep grey to 8 bits. Pillow's own conversion would clip it to white."""
    deep = np.asarray(image, dtype=np.float32)
    peak = max(float(deep.max()), 1e-6)
    if image.mode != "F":  # cameras store 10 or 12 bits in 16
        peak = 2 ** max(int(peak).bit_length(), 8) - 1
    return Image.fromarray(cv2.convertScaleAbs(deep, alpha=255 / peak))


def _ground(image: Image.Image) -> str:
    """The colour to put behind RGBA pixels: white, unless all that is visible is light and would vanish."""
    levels = image.convert("L").histogram(mask=image.getchannel("A"))
    return "black" if sum(levels[:128]) < _LEAST_DARK_SHARE * sum(levels) else "white"
