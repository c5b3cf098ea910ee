"""Invented plates, of no real country: their texts and their faces."""

import string
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from tools.demo.canvas import Colour, Pixels
from tools.demo.chance import pick
from tools.demo.lettering import glyph_mask

LETTERS = "ABCDEFGHJKLMNPRSTUVWXYZ"  # no I, O or Q, which pass for digits
ALPHABET = string.digits + LETTERS


class Style(NamedTuple):
    """A plate's two colours."""

    ground: Colour
    ink: Colour


_ON_WHITE = Style(ground=(236, 237, 232), ink=(22, 24, 30))
_ON_YELLOW = Style(ground=(238, 196, 48), ink=(26, 22, 16))
_ON_BLUE = Style(ground=(26, 66, 160), ink=(240, 243, 248))
_STYLES = (_ON_WHITE, _ON_BLUE, _ON_WHITE, _ON_YELLOW)
_PATTERNS = ("LLDDDLL", "LDDLDDD", "LLDLDD", "LDDDLL", "LLDDLDD")  # letters and digits

_ONE_LINE_SIZE, _TWO_LINE_SIZE = (280, 84), (200, 132)
_ONE_LINE_GLYPH_HEIGHT, _TWO_LINE_GLYPH_HEIGHT = 52, 45
_TOP_LINE_LENGTH = 3
_BORDER_INSET, _MARGIN, _GAP, _WIDEST_CELL = 4, 13, 7, 42


def random_plate(rng: np.random.Generator) -> str:
    """Six or seven characters that mix letters and digits."""
    return "".join(pick(rng, LETTERS if slot == "L" else string.digits) for slot in pick(rng, _PATTERNS))


def one_character_apart(plate: str, rng: np.random.Generator) -> str:
    """The plate with one character changed; never the first, so that the two share a style."""
    position = int(rng.integers(1, len(plate)))
    same_kind = string.digits if plate[position].isdigit() else LETTERS
    return plate[:position] + pick(rng, same_kind.replace(plate[position], "")) + plate[position + 1 :]


def draw_plate(plate: str, two_line: bool = False) -> Pixels:
    """The flat face of a plate. Its first character sets its colours, so all its pictures agree."""
    lines = [plate[:_TOP_LINE_LENGTH], plate[_TOP_LINE_LENGTH:]] if two_line else [plate]
    width, height = _TWO_LINE_SIZE if two_line else _ONE_LINE_SIZE
    glyph_height = _TWO_LINE_GLYPH_HEIGHT if two_line else _ONE_LINE_GLYPH_HEIGHT
    ink = np.zeros((height, width), np.uint8)
    far_corner = (width - 1 - _BORDER_INSET, height - 1 - _BORDER_INSET)
    cv2.rectangle(ink, (_BORDER_INSET, _BORDER_INSET), far_corner, (200,), 2)
    spacing = (height - len(lines) * glyph_height) // (len(lines) + 1)
    for row, line in enumerate(lines):
        top = spacing + row * (glyph_height + spacing)
        _write_line(ink[top : top + glyph_height], line)
    palette = _palette(_STYLES[ord(plate[0]) % len(_STYLES)])
    return np.asarray(cv2.applyColorMap(ink, palette), np.uint8)


def _write_line(strip: Pixels, line: str) -> None:
    """Centre each character in a cell of its own, so that no two touch."""
    height, width = strip.shape
    cell = min((width - 2 * _MARGIN) // max(len(line), 1), _WIDEST_CELL)
    start = (width - cell * len(line)) // 2
    for position, character in enumerate(line):
        glyph = glyph_mask(character, height, cell - _GAP)
        left = start + position * cell + (cell - glyph.shape[1]) // 2
        strip[:, left : left + glyph.shape[1]] = glyph


@cache
def _palette(style: Style) -> Pixels:
    """The colour for each amount of ink, (256, 1, 3)."""
    return np.linspace([style.ground], [style.ink], 256).astype(np.uint8)
