"""The front or rear of a vehicle, around the place of its plate. A unit is about half a metre."""

import cv2
import numpy as np

from tools.plates import decoys, parts
from tools.plates.backgrounds import background
from tools.plates.chance import Chance, Colour, shaded
from tools.plates.lettering import words
from tools.plates.painting import Box, blank, fitted
from tools.plates.plate import Plate
from tools.plates.surface import Surface, around, box_corners, rounded


def _body(chance: Chance, surface: Surface, box: Box, paint: Colour) -> None:
    """Paint that is lit in bands, and mirrors its surroundings a little."""
    bands = cv2.cvtColor(
        chance.clouds(96, 96, chance.randint(1, 4), chance.randint(3, 16), 1), cv2.COLOR_GRAY2RGB
    )
    light, gloss = chance.uniform(0, 0.45), chance.uniform(0, 0.25)
    pixels = cv2.addWeighted(blank(96, 96, paint), 1, bands, light, -140 * light)
    pixels = cv2.addWeighted(pixels, 1, background(chance, 96, 96, 0.6), gloss, -110 * gloss)
    mask = np.zeros((96, 96), np.uint8)
    outline = rounded((0, 0, 96, 96), chance.uniform(0.1, 0.45), chance.uniform(0, 0.25))
    cv2.fillConvexPoly(mask, outline.astype(np.int32), 255)
    surface.paste(pixels, box, mask)


def _flank(chance: Chance, surface: Surface, edge: float, roof: float, floor: float, paint: Colour) -> None:
    """The side of a vehicle that is seen at an angle, beside one edge of its front."""
    length = edge * chance.uniform(0.5, 1.6)
    surface.fill(
        box_corners((edge * 0.8, roof * 0.9, edge + length, floor)), shaded(paint, chance.uniform(0.6, 1.1))
    )
    for share in (0.2, 0.75):
        x = edge + share * length
        parts.window(chance, surface, around(x, roof * 0.68, abs(length) * 0.4, -roof * 0.3), paint)
        parts.wheel(chance, surface, around(x, floor - 0.1, abs(length) * 0.2, 0.8), paint)


def car(chance: Chance, surface: Surface, paint: Colour) -> None:
    """A car, a van or a lorry."""
    half, floor, roof = chance.uniform(1.5, 2.4), chance.uniform(0.2, 1.2), -chance.uniform(1.7, 3.2)
    if chance.happens(0.15):
        surface = surface.moved(chance.uniform(-0.6, 0.6) * half, 0)
    surface.fill(rounded((-half * 1.1, floor - 0.3, half * 1.1, floor + 0.55), 0.5), chance.grey(5, 60))
    for side in (-1, 1):
        surface.fill(rounded(around(side * half * 0.8, floor + 0.1, 0.45, 0.9), 0.4), chance.grey(5, 40))
    if chance.happens(0.35):
        _flank(chance, surface, chance.choice([-1, 1]) * half, roof, floor, paint)
    _body(chance, surface, (-half, roof, half, floor), paint)
    sill = roof * chance.uniform(0.45, 0.6)
    parts.window(chance, surface, (-half * 0.78, roof + 0.15, half * 0.78, sill), paint)
    for _ in range(chance.randint(1, 4)):  # seams, trim and the bumper
        y, reach, bow = chance.uniform(sill, floor), half * chance.uniform(0.4, 0.97), chance.gauss(0, 0.08)
        seam = np.array([[(x * reach, y + bow * x * x) for x in (-1, -0.7, 0, 0.7, 1)]])
        colour = chance.choice([shaded(paint, 0.4), shaded(paint, 1.3), chance.grey()])
        surface.lines(seam, colour, chance.scale(0.01, 0.25))
    level = chance.uniform(-0.9, 0.05)
    for y in (level, chance.uniform(0, floor)):
        if chance.happens(0.4):
            parts.grille(
                chance,
                surface,
                around(0, y, half * chance.uniform(0.7, 1.4), chance.uniform(0.2, 0.7)),
                paint,
            )
    for y, size in [(level, 1), (floor - 0.2, 0.4)][: chance.randint(1, 2)]:
        width, height, seed = (
            size * chance.uniform(0.3, 0.9),
            size * chance.uniform(0.2, 0.6),
            chance.getrandbits(32),
        )
        for side in (-1, 1):
            parts.lamp(
                Chance(seed), surface, around(side * (half * 0.93 - width / 2), y, width, height), paint
            )
    if chance.happens(0.6):
        parts.logo(
            chance, surface, around(0, chance.uniform(-0.9, -0.4), 0.3, chance.uniform(0.14, 0.3)), paint
        )
    for _ in range(chance.randint(0, 2)):
        place = around(
            chance.choice([-1, 1]) * chance.uniform(0.9, half - 0.4),
            chance.uniform(sill, 0.2),
            0.7,
            chance.uniform(0.07, 0.16),
        )
        decoys.lettering(chance, surface, place, paint)
    for _ in range(chance.randint(0, 3)):  # stickers, mirrors, handles and fog lamps
        place = around(
            chance.uniform(-half, half),
            chance.uniform(roof, floor),
            chance.scale(0.15, 0.7),
            chance.scale(0.1, 0.35),
        )
        chance.choice([parts.glitter, parts.glitter, parts.lamp, decoys.panel])(chance, surface, place, paint)
    if chance.happens(0.3):
        place = around(
            chance.gauss(0, 0.3),
            chance.uniform(roof + 0.3, -0.7),
            chance.uniform(0.8, 2.6),
            chance.uniform(0.2, 0.5),
        )
        chance.choice([decoys.lettering, decoys.lettering, decoys.sign])(chance, surface, place, paint)


def motorcycle(chance: Chance, surface: Surface, paint: Colour) -> None:
    surface.fill(rounded(around(0, 0.9, 0.3, 1.5), 0.6), chance.grey(5, 40))
    surface.fill(rounded(around(0, -2.0, 1.2, 1.7), 0.6, -0.2), chance.paint())
    surface.fill(rounded(around(0, -3.1, 0.55, 0.6), 1), chance.paint())
    for _ in range(12):
        part = around(
            chance.gauss(0, 0.35), chance.uniform(-1.2, 0.7), chance.scale(0.08, 0.6), chance.scale(0.1, 0.9)
        )
        surface.fill(
            rounded(part, chance.random(), chance.uniform(-0.6, 0.6)),
            chance.choice([paint, chance.grey(), chance.grey(0, 60)]),
        )
    parts.lamp(chance, surface, around(0, -chance.uniform(0.5, 0.8), chance.uniform(0.3, 0.8), 0.25), paint)


def mount(chance: Chance, surface: Surface, plate: Plate, box: Box, paint: Colour) -> None:
    """Fix a plate in its box, perhaps in a recess or a holder."""
    left, top, right, bottom = box
    if chance.happens(0.35):
        recess = around(
            0, 0, right - left + chance.uniform(0.1, 0.7), bottom - top + chance.uniform(0.05, 0.25)
        )
        surface.fill(
            rounded(recess, chance.uniform(0.05, 0.3), chance.uniform(-0.2, 0.1)),
            shaded(paint, chance.uniform(0.3, 0.95)),
        )
    if plate.in_holder:
        edge, strip = chance.uniform(0.008, 0.03), chance.choice([0, chance.uniform(0.03, 0.06)])
        colour = chance.grey(0, 50) if chance.happens(0.8) else chance.grey(120)
        surface.fill(box_corners((left - edge, top - edge, right + edge, bottom + edge + strip)), colour)
        if strip:
            text = words(chance)
            surface.paste(
                chance.against(colour), fitted(text, (left, bottom + 0.01, right, bottom + strip)), text
            )
    elif chance.happens(0.5):
        x, y = chance.gauss(0, 0.008), chance.uniform(0, 0.02)
        surface.fill(
            box_corners((left + x, top + y, right + x, bottom + y)), shaded(paint, chance.uniform(0.2, 0.8))
        )
    surface.paste(plate.pixels, box)
    if chance.happens(0.06):  # a sticker or a fleet number beside the plate
        y = chance.choice([bottom + 0.12, top - 0.12])
        decoys.lettering(chance, surface, around(0, y, (right - left) * 0.8, 0.13), paint)
