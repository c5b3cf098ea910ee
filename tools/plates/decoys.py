"""Things that are no plates but may pass for them. Each is drawn in a box, on a ground colour."""

import cv2
import numpy as np

from tools.plates.backgrounds import background
from tools.plates.chance import Chance, Colour, shaded
from tools.plates.lettering import icon, numbered, words
from tools.plates.painting import Box, blank, caption, fitted, rectangle, stamp, within
from tools.plates.surface import Surface, corners_of, rounded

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
    if chance.happens(0.35):  # chrome, with its shadow
        drop, colour = (bottom - top) * 0.05, chance.grey(150)
        surface.paste(
            shaded(ground, 0.3), (left + drop / 2, top + drop, right + drop / 2, bottom + drop), mask
        )
    surface.paste(colour, (left, top, right, bottom), mask)


def sign(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """A shop's or a road's sign, or a sticker: words on a board."""
    aspect = (box[2] - box[0]) / (box[3] - box[1])
    colour = chance.choice([chance.colour(), chance.colour(), chance.paint()])
    board, ink = blank(160, max(16, round(160 / aspect)), colour), chance.against(colour)
    if chance.happens(0.35):
        rectangle(board, (0.02, 0.05, 0.98, 0.95), ink, chance.randint(1, 2))
    left = 0.06
    if chance.happens(0.4):
        left = min(0.4, 0.8 / aspect) + 0.06
        stamp(board, icon(chance), within(board, (0.04, 0.18, left - 0.04, 0.82)), chance.against(colour))
    rows = chance.randint(1, 2) if aspect > 3 else chance.randint(2, 5)
    for row in range(rows):
        text = numbered(chance, NUMBERS[:-1]) if rows > 1 and chance.happens(0.3) else words(chance)
        height = chance.uniform(0.4, 0.75) * min(0.9 / rows, 70 * aspect / text.shape[1])
        middle = 0.05 + 0.9 * (row + 0.5) / rows
        caption(board, text, (left, middle - height / 2, 0.94, middle + height / 2), ink)
    surface.paste(board, box)


def grille(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    left, top, right, bottom = box
    outline = rounded(box, chance.uniform(0.05, 0.6), chance.uniform(-0.2, 0.2))
    dark, bright = chance.grey(0, 45), chance.choice([chance.grey(40, 110), chance.grey(120), ground])
    surface.fill(outline, dark)
    thickness = (bottom - top) * chance.uniform(0.02, 0.09)
    kind = chance.choice(["level", "level", "upright", "both"])
    if kind != "upright":
        levels = np.linspace(top, bottom, chance.randint(3, 8))[1:-1]
        surface.lines(np.array([[(left, y), (right, y)] for y in levels]), bright, thickness)
    if kind != "level":
        places = np.linspace(left, right, chance.randint(7, 22))[1:-1]
        surface.lines(np.array([[(x, top), (x, bottom)] for x in places]), bright, thickness)
    if chance.happens(0.5):
        surface.lines(outline[None], bright, thickness, closed=True)


def logo(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    left, top, right, bottom = box
    x, height, colour = (left + right) / 2, bottom - top, chance.grey(130)
    count = chance.choice([1, 1, 1, 1, 4])
    for place in x + height * 0.75 * (np.arange(count) - (count - 1) / 2):
        ring = rounded((place - height * 0.6, top, place + height * 0.6, bottom), chance.uniform(0.7, 1))
        if count == 1:
            surface.fill(ring, shaded(ground, chance.uniform(0.2, 0.9)))
            surface.paste(
                colour,
                (x - height * 0.4, top + height * 0.15, x + height * 0.4, bottom - height * 0.15),
                icon(chance),
            )
        surface.lines(ring[None], colour, height * 0.08, closed=True)


def lamp(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    left, top, right, bottom = box
    colour = chance.choice(
        [chance.near((175, 25, 25), 35), chance.grey(120), chance.grey(200), (235, 150, 30)]
    )
    outline = rounded(box, chance.uniform(0.1, 0.9), chance.uniform(-0.3, 0.4))
    surface.fill(outline, colour)
    count = chance.randint(0, 4)
    for part in range(count):
        start, end = (left + (right - left) * (part + share) / count for share in (0.15, 0.85))
        inset = (bottom - top) * chance.uniform(0.1, 0.35)
        bulb = rounded((start, top + inset, end, bottom - inset), chance.uniform(0.3, 1))
        surface.fill(bulb, chance.choice([chance.grey(), shaded(colour, 0.5), shaded(colour, 1.4)]))
    if chance.happens(0.35):
        glitter(chance, surface, box, ground)
    if chance.happens(0.5):
        surface.lines(outline[None], chance.grey(0, 90), (bottom - top) * 0.04, closed=True)


def window(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """Glass or chrome that mirrors the surroundings."""
    mask = np.zeros((48, 96), np.uint8)
    cv2.fillConvexPoly(
        mask,
        rounded((0, 0, 96, 48), chance.uniform(0.05, 0.4), chance.uniform(0, 0.25)).astype(np.int32),
        255,
    )
    mirrored = cv2.convertScaleAbs(
        background(chance, 96, 48, 0.7), alpha=chance.uniform(0.1, 0.8), beta=chance.uniform(0, 50)
    )
    surface.paste(mirrored, box, mask)


def panel(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """A bare rectangle, a striped reflector or a row of pictograms."""
    left, top, right, bottom = box
    colour, count = chance.paint(), chance.randint(3, 9)
    surface.fill(corners_of(box), colour)
    ink, step, kind = chance.against(colour), (right - left) / count, chance.randrange(3)
    for x in left + step * np.arange(count - 0.5):
        if kind == 0:
            surface.fill(
                np.array([(x + step / 2, top), (x + step, top), (x + step / 2, bottom), (x, bottom)]), ink
            )
        elif kind == 1 and count < 6:
            inset = max(0.1 * (bottom - top), (bottom - top - step) / 2)
            surface.paste(ink, (x + step * 0.1, top + inset, x + step * 0.9, bottom - inset), icon(chance))


def glitter(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """A patch of fine, contrasting detail: a lamp's reflector, a mirror, a tassel or things behind glass."""
    if chance.happens(0.5):
        detail = background(chance, 48, 24, chance.uniform(0.25, 1))
    else:
        detail = cv2.cvtColor(
            chance.clouds(48, 24, chance.randint(3, 14), chance.randint(2, 7), 1), cv2.COLOR_GRAY2RGB
        )
    contrast = chance.uniform(0.5, 2)
    tint = blank(48, 24, chance.choice([chance.grey(110), chance.grey(180), chance.colour(120)]))
    detail = cv2.addWeighted(detail, contrast, tint, 1, -contrast * cv2.mean(detail)[1])
    mask = np.zeros((24, 48), np.uint8)
    outline = rounded((2, 1, 46, 23), chance.uniform(0.1, 1), chance.uniform(-0.2, 0.7))
    cv2.fillPoly(
        mask,
        [(outline + chance.arrays.normal(0, chance.uniform(0, 2.5), outline.shape)).astype(np.int32)],
        255,
    )
    surface.paste(detail, box, mask)


DECOYS = [lettering] * 5 + [sign] * 4 + [glitter] * 3 + [grille, grille, logo, lamp, lamp, window, panel]
