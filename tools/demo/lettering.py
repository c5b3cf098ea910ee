"""Text, in the font built into Pillow, so that it looks the same on every machine."""

from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tools.demo.canvas import Pixels

_FONT_SIZE = 96
_THICKENING = 2
_CONDENSING = 0.72
_STAMP_HEIGHT = 0.036  # of the photo's height
_STAMP_MARGIN = 4


def text_mask(text: str, height: int, max_width: int) -> Pixels:
    """A line of bold text as a tight mask (255 is ink), squeezed if it is wider than ``max_width``."""
    return _fit(_ink(text), height, max_width, stretch=1.0)


@lru_cache(maxsize=256)
def glyph_mask(character: str, height: int, max_width: int) -> Pixels:
    """One condensed plate character as a tight mask, which callers share and must not change."""
    return _fit(_ink(character), height, max_width, stretch=_CONDENSING)


def stamp(pixels: Pixels, text: str) -> Pixels:
    """A copy of the photo with the text burnt into its top left corner, as a camera burns in the time."""
    height, width = pixels.shape[:2]
    mask = text_mask(text, max(round(height * _STAMP_HEIGHT), 8), width - 2 * _STAMP_MARGIN)
    banner = np.pad(mask, _STAMP_MARGIN)[:height, :, np.newaxis]
    stamped = pixels.copy()
    behind = stamped[: banner.shape[0], : banner.shape[1]]
    behind[:] = np.maximum(behind // 4, banner)
    return stamped


@lru_cache(maxsize=256)
def _ink(text: str) -> Pixels:
    font = ImageFont.load_default(_FONT_SIZE)
    image = Image.new("L", (round(font.getlength(text)) + _FONT_SIZE, 2 * _FONT_SIZE))
    ImageDraw.Draw(image).text((_FONT_SIZE // 2, _FONT_SIZE // 4), text, 255, font, stroke_width=_THICKENING)
    return np.asarray(image.crop(image.getbbox()))


def _fit(ink: Pixels, height: int, max_width: int, stretch: float) -> Pixels:
    width = min(round(ink.shape[1] * stretch * height / ink.shape[0]), max_width)
    return np.asarray(cv2.resize(ink, (max(width, 1), height), interpolation=cv2.INTER_AREA), np.uint8)
