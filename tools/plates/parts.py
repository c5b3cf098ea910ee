"""Parts of a vehicle that may pass for a plate. Each is drawn in a box, on a ground colour."""

import cv2
import numpy as np

from retrieval.arrays import Array
from tools.plates.backgrounds import background
from tools.plates.chance import Chance, Colour, shaded
from tools.plates.lettering import icon, words
from tools.plates.painting import Box, blank
from tools.plates.surface import Surface, around, rounded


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
    if chance.happens(0.25):  # a maker's name in an oval
        oval = rounded(around(x, (top + bottom) / 2, 2.4 * height, height), 1)
        surface.fill(oval, chance.colour(20, 110))
        surface.lines(oval[None], colour, height * 0.08, closed=True)
        surface.paste(colour, around(x, (top + bottom) / 2, 1.8 * height, 0.8 * height), words(chance, 1))
        return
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


def glitter(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """A patch of fine, contrasting detail: a lamp's reflector, a mirror, a tassel or things behind glass."""
    if chance.happens(0.5):
        detail: Array = background(chance, 48, 24, chance.uniform(0.25, 1))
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


def wheel(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """A wheel, which is an ellipse unless it is seen squarely."""
    left, top, right, bottom = box
    centre, radii = np.array([left + right, top + bottom]) / 2, np.array([right - left, bottom - top]) / 2
    metal, dark = chance.grey(110), chance.grey(5, 50)
    surface.fill(rounded(around(*centre, *(radii * 2.8)), 1), chance.grey(10, 60))
    surface.fill(rounded(box, 1), metal)
    count, inner, share = chance.randint(5, 14), chance.uniform(0.15, 0.7), chance.uniform(0.1, 0.45)
    for angle in chance.random() + 2 * np.pi * np.arange(count) / count:
        angles = angle + 2 * np.pi / count * share * np.array([-0.6, -1, 0, 1, 0.6])
        hole = np.stack([np.cos(angles), np.sin(angles)], axis=1) * [[inner], [0.85], [0.9], [0.85], [inner]]
        surface.fill(centre + hole * radii, dark)
    for ring in range(chance.randint(0, 3)):
        surface.lines(
            rounded(around(*centre, *(radii * (2 - 0.55 * ring))), 1)[None],
            chance.grey(),
            radii[1] / 12,
            True,
        )
    surface.fill(rounded(around(*centre, *(radii * 0.3)), 1), chance.grey())


def chrome(chance: Chance, surface: Surface, box: Box, ground: Colour) -> None:
    """Rings, arcs and streaks of light in a housing, as in a headlamp."""
    left, top, right, bottom = box
    height, colour = (
        bottom - top,
        chance.choice([chance.grey(0, 90), chance.grey(), chance.near((160, 25, 25), 30)]),
    )
    surface.fill(rounded(box, chance.uniform(0.2, 1), chance.uniform(-0.4, 0.6)), colour)
    for _ in range(chance.randint(4, 14)):
        x, y = chance.uniform(left + height / 4, right - height / 4), top + height * chance.uniform(0.3, 0.7)
        ring = rounded(
            around(x, y, height * chance.scale(0.15, 1.5), height * chance.uniform(0.1, 0.7)),
            chance.uniform(0.5, 1.4),
        )
        arc = np.roll(ring, chance.randrange(len(ring)), axis=0)[: chance.randint(5, len(ring))]
        light = chance.choice([chance.grey(180), chance.grey(), shaded(colour, 1.6)])
        surface.lines(arc[None], light, height * chance.uniform(0.03, 0.14))
