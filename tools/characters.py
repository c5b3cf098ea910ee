"""Make artifacts/characters.npz, the shipped k-NN model, from open fonts.

    python -m tools.characters

It needs the Debian packages in tools/fonts.txt.
"""

import string
from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from retrieval.arrays import Array, Pixels
from retrieval.characters import Model, Samples, save_model
from retrieval.locations import DEMO_CHARACTERS
from retrieval.photos import resize
from tools.plates import fonts
from tools.plates.chance import Chance
from tools.plates.lettering import PROVINCES

LATIN_FONTS = fonts.NARROW + fonts.WIDE
# How often each is drawn in each font. Plates hold more of each digit than of each letter.
DIGIT_DRAWINGS, LETTER_DRAWINGS, PROVINCE_DRAWINGS = 7, 3, 5
_THICK, _THIN = 6.5, 5  # a stroke's width in pixels, on either side of what is usual on plates


def _shape(chance: Chance, font: str, character: str) -> Array:
    """A character's mask with a random width and weight."""
    is_latin = character.isascii()
    mask: Array = fonts.glyph(font, character, not is_latin)
    usual = fonts.glyph(font, "H").shape[1] if is_latin else mask.shape[1]
    width = fonts.CAPITAL * chance.uniform(0.38, 0.68) * min(mask.shape[1] / usual, chance.uniform(1, 1.3))
    mask = np.pad(resize(mask, max(3, round(width)), len(mask)), ((0, 0), (10, 10)))
    stroke = 2 * cv2.distanceTransform((mask > 127).astype(np.uint8), cv2.DIST_L2, 3).max()
    if stroke > _THICK and chance.happens(0.5):
        mask = cv2.erode(mask, np.ones((3, 2), np.uint8))
    elif stroke < _THIN and is_latin and chance.happens(0.5):
        mask = cv2.dilate(mask, np.ones((1, 2), np.uint8))
    return mask


def draw_character(chance: Chance, font: str, character: str) -> Pixels:
    """A character as the cutter gives it, dark on white: a little slanted, worn and blurred."""
    mask: Array = _shape(chance, font, character).astype(np.float32)
    height, width = mask.shape

    def field(cells: int, spread: float) -> Array:
        return cv2.resize(
            chance.arrays.normal(0, spread, (cells, cells)).astype(np.float32),
            (width, height),
            interpolation=cv2.INTER_CUBIC,
        )

    slant = chance.gauss(0, 0.03)
    mask = cv2.warpAffine(mask, np.array([[1, slant, -slant * height / 2], [0, 1, 0]]), (width, height))
    worn = mask * np.exp(field(6, chance.uniform(0, 0.4))) + field(20, chance.uniform(0, 15))
    ink = cv2.GaussianBlur(worn, (0, 0), chance.uniform(0.8, 2.6))
    faint = chance.uniform(0.25, 0.45)
    ink = (ink / np.percentile(ink[ink > ink.max() / 5], 80) - faint) / (1 - faint)
    return np.asarray(255 * (1 - ink.clip(0, 1)), np.uint8)


def _wanted() -> Iterator[tuple[str, str]]:
    """A font and a character for each sample."""
    latin = string.digits * DIGIT_DRAWINGS + string.ascii_uppercase * LETTER_DRAWINGS
    yield from product(LATIN_FONTS, latin)
    yield from product(fonts.CHINESE, PROVINCES * PROVINCE_DRAWINGS)


def font_samples(seed: int = 0) -> Samples:
    """Each font is one group, so that an evaluation tests on fonts that it has not learnt."""
    chance, wanted = Chance(seed), list(_wanted())
    groups = np.unique([font for font, _ in wanted], return_inverse=True)[1]
    return Samples.of(
        ((draw_character(chance, font, character), character) for font, character in wanted), groups
    )


if __name__ == "__main__":
    save_model(Model(font_samples()), DEMO_CHARACTERS)
