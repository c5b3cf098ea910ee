"""What a plate carries besides its registration."""

from collections.abc import Callable

import cv2
import numpy as np

from retrieval.arrays import Array
from tools.plates.chance import Chance, Colour
from tools.plates.lettering import icon, numbered, words
from tools.plates.painting import Box, blank, blend, caption, rectangle, stamp, within
from tools.plates.surface import around


def _band(chance: Chance, pixels: Array, left: float, right: float) -> None:
    rectangle(
        pixels,
        (left, 0, right, 1),
        chance.near((15, 55, 165), 35) if chance.happens(0.85) else chance.colour(),
    )
    stamp(pixels, icon(chance), within(pixels, (left + 0.02, 0.17, right - 0.02, 0.45)), (220, 200, 70))
    caption(
        pixels, numbered(chance, ["@", "@@", "@@@"]), (left + 0.015, 0.6, right - 0.01, 0.85), (240, 240, 240)
    )


def figure(chance: Chance) -> Array:
    """The mask of an irregular silhouette, which stands for an animal, a plant or a map."""
    cells = chance.randint(4, 12)
    distance = np.hypot(*np.ogrid[-1:1:48j, -1:1:48j])
    return np.asarray((chance.clouds(48, 48, cells, cells, 1) > 230 * distance) * 255, np.uint8)


def left_mark(chance: Chance, pixels: Array) -> None:
    colour = chance.near((40, 70, 150), 40)
    stamp(pixels, icon(chance), within(pixels, (0.025, 0.25, 0.06, 0.42)), colour)
    caption(pixels, numbered(chance, ["@@@"]), (0.015, 0.5, 0.075, 0.66), colour)


def region(chance: Chance, pixels: Array) -> None:
    rectangle(pixels, (0.742, 0, 0.748, 1), chance.grey(0, 50))
    for top in (0.72, 0.8):
        rectangle(pixels, (0.92, top, 0.97, top + 0.07), chance.colour(150, 255))


def picture(chance: Chance, pixels: Array) -> None:
    """A tinted sky, a skyline and pale figures behind the characters."""
    height, width = pixels.shape[:2]
    clouds = chance.clouds(width, height, chance.choice([1, 1, 3, 8]), chance.randint(2, 5))
    strength = chance.uniform(0.05, 0.4)
    cv2.addWeighted(pixels, 1 - strength, clouds, strength, 20 * strength, pixels)
    layer = pixels.copy()
    if chance.happens(0.5):
        level = chance.uniform(0.55, 0.9)
        ridge = [(x, height * (level + chance.uniform(-0.1, 0.1))) for x in range(0, width + 12, 12)]
        cv2.fillPoly(layer, [np.array([*ridge, (width, height), (0, height)], np.int32)], chance.colour(90))
    for _ in range(chance.randint(0, 3)):
        x, y, size = chance.uniform(-0.05, 0.85), chance.uniform(0, 0.4), chance.uniform(0.3, 0.8)
        stamp(
            layer,
            chance.choice([icon, figure])(chance),
            within(layer, (x, y, x + size * chance.uniform(0.2, 0.6), y + size)),
            chance.colour(90),
        )
    strength = chance.uniform(0.2, 0.75)
    cv2.addWeighted(pixels, 1 - strength, layer, strength, 0, pixels)


def stripes(chance: Chance, pixels: Array) -> None:
    rectangle(pixels, (0, 0, 1, chance.uniform(0.2, 0.25)), chance.colour())
    if pixels.shape[1] < 2.25 * len(pixels) and chance.happens(0.5):
        rectangle(pixels, (0, 0.82, 1, 1), chance.colour())


def stickers(chance: Chance, pixels: Array) -> None:
    for x, y in chance.sample([(0.03, 0.05), (0.84, 0.05), (0.03, 0.78), (0.84, 0.78)], chance.randint(1, 3)):
        colour = chance.choice([chance.colour(120), chance.grey(200)])
        width, height = chance.uniform(0.1, 0.17), chance.uniform(0.15, 0.22)
        x, y = x - (x > 0.5) * (width - 0.13), y - (y > 0.5) * (height - 0.19)
        rectangle(pixels, (x, y, x + width, y + height), colour)
        text = numbered(chance, ["##", "@@@", "#", "####"])
        caption(
            pixels, text, (x + 0.01, y + 0.03, x + width - 0.01, y + height - 0.03), chance.against(colour)
        )


def frame(chance: Chance, pixels: Array) -> None:
    """A dealer's frame, which covers the plate's edges."""
    colour = chance.grey()
    rectangle(pixels, (0, 0, 1, 1), colour, chance.randint(5, 14))
    rectangle(pixels, (0.1, 0.85, 0.9, 1), colour)
    caption(pixels, words(chance), (0.14, 0.88, 0.86, 0.97), chance.against(colour))


def emblem(chance: Chance, pixels: Array, box: Box, ink: Colour) -> None:
    """A crest, a state's outline or a pair of seals, in a gap between characters. The box is in pixels."""
    left, top, right, bottom = box
    x, height = (left + right) / 2, bottom - top
    if chance.happens(0.3):
        for share in (0.25, 0.75):
            centre, radius = (round(x), round(top + share * height)), round(min(height / 4.5, x - left + 1))
            cv2.circle(pixels, centre, radius, chance.choice([chance.colour(120), chance.grey(110, 200)]), -1)
            cv2.circle(pixels, centre, radius // chance.randint(1, 2), chance.grey(40, 160), 1)
            stamp(pixels, figure(chance), around(*centre, 2 * radius, 2 * radius), chance.paint())
        return
    spare = max(0, height - (right - left) * chance.uniform(0.9, 2.2)) / 2 - chance.uniform(0, 0.1) * height
    box = (left, top + spare, right, bottom - spare)
    shape = icon(chance)
    if chance.happens(0.35):
        shape = figure(chance)
    elif chance.happens(0.35):
        shape = np.zeros((32, 32), np.uint8)
        corners = np.array([(3, 3), (16, 2), (29, 3), (29, 18), (16, 30), (3, 18)])
        cv2.fillPoly(shape, [(corners + chance.arrays.integers(-5, 6, (6, 2))).astype(np.int32)], 255)
    stamp(pixels, shape, box, ink if chance.happens(0.4) else chance.colour())
    if chance.happens(0.5):
        inner = around(x, (top + bottom) / 2, 0.7 * (right - left), 0.7 * (box[3] - box[1]))
        stamp(pixels, icon(chance), inner, chance.paint())


def wear(chance: Chance, pixels: Array) -> None:
    """Bolts and dirt."""
    height, width = pixels.shape[:2]
    if chance.happens(0.6):
        x, colour = chance.choice([0.04, 0.2, 0.25, 0.3]), chance.grey()
        for y in chance.choice([[0.1], [0.1, 0.9], [0.5]]):
            for share in (x, 1 - x):
                cv2.circle(
                    pixels, (round(share * width), round(y * height)), chance.randint(2, 3), colour, -1
                )
    if chance.happens(0.3):
        dirt = chance.clouds(width, height, chance.randint(3, 30), chance.randint(2, 12), 1)
        dirt = cv2.convertScaleAbs(dirt, alpha=chance.uniform(0.15, 0.55))
        blend(pixels, blank(width, height, chance.near((110, 100, 85), 30)), dirt)


ORNAMENTS: dict[str, Callable[[Chance, Array], None]] = {
    "picture": picture,
    "stripes": stripes,
    "left_band": lambda chance, pixels: _band(chance, pixels, 0, 0.095),
    "right_band": lambda chance, pixels: _band(chance, pixels, 0.905, 1),
    "left_mark": left_mark,
    "region": region,
    "stickers": stickers,
}
