"""Drawn surroundings: foliage, buildings, fences, roads and clutter."""

from functools import cache

import cv2
import numpy as np

from retrieval.arrays import Array
from tools.plates.chance import Chance, shaded
from tools.plates.painting import blank
from tools.plates.surface import Surface, around, box_corners, rounded

SIDE = 384
COUNT = 400


def _leaves(chance: Chance, surface: Surface) -> None:
    colour = chance.choice([chance.near((70, 105, 50), 30), chance.near((110, 100, 70), 20), chance.grey(60)])
    x, y, reach, size = chance.random(), chance.random(), chance.uniform(0.08, 0.3), chance.randint(1, 4)
    sky = chance.choice([0.02, 0.1, 0.35])
    for centre in (chance.arrays.normal((x, y), reach, (900, 2)) * SIDE).astype(int).tolist():
        tone = shaded(colour, chance.scale(0.2, 2)) if not chance.happens(sky) else (235, 240, 245)
        axes = (chance.randint(1, 2 * size), chance.randint(1, size))
        cv2.ellipse(surface.pixels, centre, axes, chance.uniform(0, 180), 0, 360, tone, -1)


def _building(chance: Chance, surface: Surface) -> None:
    surface = surface.moved(chance.uniform(-0.2, 0.8), chance.uniform(-0.2, 0.8), chance.uniform(0.2, 0.7))
    surface.fill(box_corners((0, 0, 1, 1)), chance.paint())
    columns, rows, glass, frame = chance.randint(2, 12), chance.randint(1, 9), chance.paint(), chance.grey()
    width, height = chance.uniform(0.4, 0.95) / columns, chance.uniform(0.3, 0.9) / rows
    for column, row in np.ndindex(columns, rows):
        window = box_corners(around((column + 0.5) / columns, (row + 0.5) / rows, width, height))
        surface.fill(window, shaded(glass, chance.uniform(0.5, 1.2)))
        surface.lines(window[None], frame, 0.005, closed=True)


def _fence(chance: Chance, surface: Surface) -> None:
    x, y, step, height = chance.random(), chance.random(), chance.scale(0.008, 0.05), chance.scale(0.02, 0.3)
    count, colour = chance.randint(5, 30), chance.paint()
    bars = [[(x + step * bar, y), (x + step * bar, y + height)] for bar in range(count)]
    rails = [[(x, level), (x + step * count, level)] for level in (y, y + height)]
    surface.lines(np.array(bars + rails), colour, step * chance.uniform(0.1, 0.5))


def _clutter(chance: Chance, surface: Surface) -> None:
    x, y, reach = chance.random(), chance.random(), chance.uniform(0.05, 0.4)
    for size in sorted((chance.scale(0.008, 0.2) for _ in range(70)), reverse=True):
        box = around(chance.gauss(x, reach), chance.gauss(y, reach), size * chance.scale(0.3, 3), size)
        if chance.happens(0.25):
            surface.lines(
                chance.arrays.normal(box[:2], size, (1, 3, 2)), chance.paint(), chance.scale(0.002, 0.01)
            )
        else:
            outline = rounded(box, chance.random(), chance.uniform(-0.5, 0.8))
            surface.fill(outline, chance.grey() if chance.happens(0.5) else chance.paint())


def _road(chance: Chance, surface: Surface) -> None:
    top = chance.uniform(0.2, 0.8)
    surface.fill(box_corners((-1, top, 2, 2)), chance.grey(40, 170))
    for _ in range(chance.randint(0, 5)):
        surface.lines(
            chance.arrays.uniform((0, top), 1.1, (1, 2, 2)), chance.grey(170), chance.scale(0.004, 0.04)
        )


@cache
def _drawn(number: int) -> Array:
    chance = Chance(f"background {number}")
    pixels = blank(SIDE, SIDE, chance.paint())
    for _ in range(chance.randint(2, 9)):
        view = np.diag([SIDE, SIDE, 1.0]) + chance.arrays.normal(
            0, ((20, 15, 0), (50, 20, 0), (0.15, 0.05, 0))
        )
        chance.choice([_leaves, _leaves, _building, _fence, _clutter, _clutter, _road])(
            chance, Surface(pixels, view)
        )
    for cells in (4, 14, 50, 190):
        grain = cv2.cvtColor(chance.clouds(SIDE, SIDE, cells, cells, 1), cv2.COLOR_GRAY2RGB)
        strength = chance.uniform(0, 0.22)
        pixels = cv2.addWeighted(pixels, 1, grain, strength, -140 * strength)
    return pixels


def background(chance: Chance, width: int, height: int, zoom: float = 1) -> Array:
    """A random part of one of the backgrounds, each of which is drawn once."""
    step = chance.scale(0.5, 1.7) / zoom
    angle = chance.gauss(0, 0.15) + (chance.randrange(4) * np.pi / 2 if chance.happens(0.3) else 0)
    cosine, sine = step * np.cos(angle), step * np.sin(angle)
    warp = np.array([[cosine, -sine, chance.uniform(0, SIDE)], [sine, cosine, chance.uniform(0, SIDE)]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    source = _drawn(chance.randrange(COUNT))
    return cv2.warpAffine(source, warp, (width, height), flags=flags, borderMode=cv2.BORDER_REFLECT)
