"""Texts and boards that may pass for a plate. Each is drawn in a box, on a ground colour."""

import cv2
import numpy as np

from tools.plates import parts
from tools.plates.backgrounds import background
from tools.plates.chance import Chance, Colour, shaded
from tools.plates.lettering import icon, numbered, words
from tools.plates.painting import Box, blank, caption, fitted, rectangle, stamp, within
from tools.plates.surface import Surface, around, box_corners, rounded

BADGES = ["$", "$", "@@@", "@#", "#.# @@@", "###@", "$ ###", "$ @@", "#X#", "@###"]
NUMBERS = [
    "###-####",
    "TEL ###-###-####",
    "#### ### ###",
    "$ ##",
    "$ ###",
    "WWW.$.COM",
    "$ ##@",
    "## $",
    "####",
]
STAMPS = [
    "$@@@ @### @#",
    "$$",
    "20##-##-## ##:##:##",
    "##/##/20##",
    "##:##:##",
    "$ ##",
    "$ @### @#",
    "CAM ##",
    "## KM/H",
    "$.COM",
    "N##.####",
]


def lettering(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """A badge, a livery or a telephone number, straight on the paint."""
    mask = chance.choice([words, lambda chance: numbered(chance, BADGES + NUMBERS)])(chance)
    left, top, right, bottom = box
    spare = max(0, bottom - top - 60 * (right - left) / mask.shape[1]) / 2
    left, top, right, bottom = fitted(
        mask, (left, top + spare, right, bottom - spare), chance.uniform(1, 1.7)
    )
    colour = chance.against(ground)
    if chance.happens(0.45):  # chrome, with its shadow
        drop, colour = (bottom - top) * 0.05, chance.grey(150)
        if chance.happens(0.5):
            mask = cv2.dilate(mask, np.ones((3, 5), np.uint8))
            surface.paste(
                chance.grey(0, 80), (left, top, right, bottom), cv2.dilate(mask, np.ones((7, 7), np.uint8))
            )
        surface.paste(
            shaded(ground, 0.3), (left + drop / 2, top + drop, right + drop / 2, bottom + drop), mask
        )
    surface.paste(colour, (left, top, right, bottom), mask)


def sign(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """A shop's or a road's sign, or a sticker: words on a board."""
    aspect = (box[2] - box[0]) / (box[3] - box[1])
    colour = chance.choice([chance.colour(), chance.colour(), chance.colour(), chance.paint()])
    board, ink = blank(160, max(16, round(160 / aspect)), colour), chance.against(colour)
    if chance.happens(0.35):
        rectangle(board, (0.02, 0.05, 0.98, 0.95), ink, chance.randint(1, 2))
    left = 0.06
    if chance.happens(0.4):
        left = min(0.4, 0.8 / aspect) + 0.06
        stamp(board, icon(chance), within(board, (0.04, 0.18, left - 0.04, 0.82)), chance.against(colour))
    rows = chance.randint(1, 3) if aspect > 3 else chance.randint(2, 5)
    if rows == 1 and min(colour) > 150:  # one line on a pale board is too like a plate to be told from one
        rows = 2
    for row in range(rows):
        text = numbered(chance, NUMBERS[:-1]) if rows > 1 and chance.happens(0.3) else words(chance)
        height = chance.uniform(0.4, 0.75) * min(0.9 / rows, 70 * aspect / text.shape[1])
        middle = 0.05 + 0.9 * (row + 0.5) / rows
        caption(board, text, (left, middle - height / 2, 0.94, middle + height / 2), ink)
    surface.paste(board, box)


def panel(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """A bare rectangle, a striped reflector or a row of pictograms."""
    left, top, right, bottom = box
    colour, count = chance.paint(), chance.randint(3, 9)
    surface.fill(box_corners(box), colour)
    ink, step, kind = chance.against(colour), (right - left) / count, chance.randrange(3)
    for x in left + step * np.arange(count - 0.5):
        if kind == 0:
            surface.fill(
                np.array([(x + step / 2, top), (x + step, top), (x + step / 2, bottom), (x, bottom)]), ink
            )
        elif kind == 1 and count < 6:
            inset = max(0.1 * (bottom - top), (bottom - top - step) / 2)
            surface.paste(ink, (x + step * 0.1, top + inset, x + step * 0.9, bottom - inset), icon(chance))


def surroundings(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """Foliage, a fence or a wall with windows."""
    surface.paste(
        background(chance, 160, 110, chance.uniform(0.8, 2.5)), around(0, 0, 4 * box[2], 2.75 * box[2])
    )


def road_sign(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """A pictogram in a triangle or a ring, perhaps on a board."""
    side = min(box[2] * 2, box[3] * 3)
    surface = surface.moved(0, 0, side)
    if chance.happens(0.6):
        surface.fill(box_corners(around(0, 0, chance.uniform(1.1, 1.6), 1.2)), chance.paint())
    outline = chance.choice(
        [np.array([(0, -0.5), (0.55, 0.45), (-0.55, 0.45)]), rounded(around(0, 0, 1, 1), 1)]
    )
    face = chance.choice([chance.grey(200), chance.colour(150)])
    surface.fill(outline, face)
    surface.lines(outline[None], chance.colour(), 0.08, closed=True)
    surface.paste(chance.against(face), around(0, 0.08, 0.42, 0.42), icon(chance))


WORDLESS = [
    *[parts.glitter, parts.chrome] * 3,
    *[parts.lamp, parts.wheel, parts.logo, panel, surroundings] * 2,
    *[parts.grille, parts.window, road_sign],
]
DECOYS = WORDLESS + [lettering] * 8 + [sign] * 4
