"""Photos of the sizes and formats that phones make, for the page's benchmarks."""

import io
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from retrieval.photos import load_photo

SMALL, LARGE, LARGEST = (1280, 720), (4000, 3000), (8064, 6048)


def encoded(image: Image.Image, kind: str = "JPEG", **options: object) -> bytes:
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def scaled(photos: Sequence[Path], size: tuple[int, int], count: int) -> list[Image.Image]:
    images = (Image.fromarray(load_photo(path).pixels) for path in islice(cycle(photos), count))
    return [ImageOps.fit(image, size, Image.Resampling.BILINEAR) for image in images]


def blanks(count: int) -> list[bytes]:
    return [encoded(Image.new("RGB", LARGE, (100 + 5 * number,) * 3)) for number in range(count)]


def heic(image: Image.Image, bits: int) -> bytes:
    """In tiles and on its side, as a phone stores it."""
    mode, pixels = ("RGB", image.tobytes()) if bits == 8 else ("RGB;16", np.asarray(image, "u2") << 8)
    (exif := Image.Exif())[0x112] = 6
    options = {"exif": exif.tobytes(), "tile_size": 512, "enc_params": {"preset": "ultrafast"}}
    pillow_heif.from_bytes(mode, image.size, bytes(pixels)).save(buffer := io.BytesIO(), **options)
    return buffer.getvalue()
