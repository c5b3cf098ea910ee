"""Draw one plate, flat and upright, after a design in designs.toml."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from retrieval.arrays import Array, Floats
from tools.plates import fonts, ornaments
from tools.plates.chance import Chance, Colour, shaded
from tools.plates.fonts import CAPITAL, MARGIN
from tools.plates.lettering import registration, words
from tools.plates.painting import Box, blank, caption, fitted, rectangle, stamp, within

DESIGNS: dict[str, Any] = tomllib.loads(Path(__file__).with_name("designs.toml").read_text(encoding="utf-8"))
COLOURS: dict[str, Colour] = {
    "white": (238, 238, 236),
    "grey": (170, 172, 172),
    "yellow": (232, 188, 35),
    "blue": (25, 70, 180),
    "green": (130, 215, 160),
    "red": (165, 40, 40),
    "black": (22, 22, 24),
}
AREA = 14_000  # pixels: a little more than the locator ever sees of a plate


@dataclass(frozen=True)
class Plate:
    pixels: Array
    text: str
    boxes: Floats  # (characters, 4): left, top, right, bottom, in shares of the plate
    in_holder: bool


def _colours(chance: Chance, name: str) -> tuple[Colour, Colour]:
    """The ground and the ink."""
    if name in COLOURS:
        ground = chance.near(COLOURS[name], 14)
        usual = chance.grey(210) if name in ("blue", "red", "black") else chance.grey(0, 60)
        return ground, usual if chance.happens(0.8) else chance.against(ground)
    ground = chance.near((225, 225, 225), 30) if name == "pale" else chance.colour()
    return ground, chance.against(ground)


def _pattern(chance: Chance, patterns: str) -> str:
    pattern = chance.choice(patterns.split("|"))
    if pattern != "?":
        return pattern
    symbols = chance.choice(["A9", "A9", "A9", "9", "A"])
    count, groups = chance.randint(2, 11), chance.randint(1, 3)
    parts = [chance.choice(symbols) * max(1, count // groups) for _ in range(groups)]
    return chance.choice(["", " ", " ", "-", "*"]).join(parts).ljust(2, "X")


def _field(
    chance: Chance, pixels: Array, box: Box, pattern: str, font: str, ink: Colour
) -> tuple[str, Floats]:
    """Write one run of the registration in a box in pixels. Returns its text and its characters' boxes."""
    line = registration(chance, pattern, font)
    mask = line.mask
    if chance.happens(0.3):
        mask = cv2.dilate(mask, np.ones((3, 3), np.uint8))
    left, top, right, bottom = fitted(mask, box, chance.uniform(0.95, 2.6 if len(line.text) < 3 else 1.6))
    across, down = (right - left) / mask.shape[1], (bottom - top) / len(mask)
    for start, end in line.emblems:
        gap = (
            left + start * across,
            top + MARGIN * down,
            left + end * across,
            top + (MARGIN + CAPITAL) * down,
        )
        ornaments.emblem(chance, pixels, gap, ink)
    if chance.happens(0.3):  # embossed characters have a lit and a shaded edge
        x, y = chance.choice([-1, 1]), chance.choice([-1, 1, 2])
        stamp(pixels, mask, (left - x, top - y, right - x, bottom - y), chance.grey(200))
        stamp(pixels, mask, (left + x, top + y, right + x, bottom + y), chance.grey(40, 200))
    if chance.happens(0.15):  # faded paint
        strength = chance.clouds(mask.shape[1], len(mask), chance.randint(3, 12), 3, 1)
        mask = cv2.multiply(mask, np.maximum(strength, 70), scale=1 / 200)
    stamp(pixels, mask, (left, top, right, bottom), ink)
    return line.text, line.boxes * (across, down, across, down) + (left, top, left, top)


def draw_plate(chance: Chance) -> Plate:
    """A plate of a random design."""
    (design,) = chance.choices(list(DESIGNS.values()), [design["weight"] for design in DESIGNS.values()])
    extras = {name for name, share in design.get("extras", {}).items() if chance.happens(share)}
    aspect = chance.uniform(*design["aspect"])
    width, height = round((AREA * aspect) ** 0.5), round((AREA / aspect) ** 0.5)
    ground, ink = _colours(chance, chance.choice(design["colours"]))
    pixels = blank(width, height, ground)
    for name, ornament in ornaments.ORNAMENTS.items():
        if name in extras:
            ornament(chance, pixels)
    if chance.happens(0.65):
        x, y = (inset := chance.randint(0, 3)) / width, inset / height
        rim = ink if chance.happens(0.7) else shaded(ground, 0.6)
        rectangle(pixels, (x, y, 1 - x - 1 / width, 1 - y - 1 / height), rim, chance.randint(1, 2))
    for place in design.get("captions", []):
        left, top, right, bottom = (share / 100 + chance.uniform(-0.02, 0.02) for share in place)
        if "large_captions" in extras:
            left, top, right, bottom = left - 0.04, top - 0.03, right + 0.04, bottom + 0.04
        under = pixels[round((top + bottom) / 2 * height), width // 2].tolist()
        if chance.happens(0.9):
            colour = ink if chance.happens(0.4) else chance.against(under)
            caption(pixels, words(chance, chance.randint(1, 2)), (left, top, right, bottom), colour)
    font = chance.choice(fonts.UNUSUAL if "unusual_font" in extras or chance.happens(0.04) else fonts.PLATE)
    text, boxes = "", []
    tighter, inward = chance.uniform(-0.07, 0.12), chance.choice([0, 0, chance.uniform(-0.015, 0.06)])
    for *place, patterns in design["fields"]:
        left, top, right, bottom = (share / 100 for share in place)
        x, y = inward * (right - left), tighter * (bottom - top)
        box = within(pixels, (left + x, top + y, right - x, bottom - y))
        run, run_boxes = _field(chance, pixels, box, _pattern(chance, patterns), font, ink)
        text += run
        boxes.append(run_boxes / (width, height, width, height))
    if "frame" in extras:
        ornaments.frame(chance, pixels)
    ornaments.wear(chance, pixels)
    return Plate(pixels, text, np.concatenate(boxes).astype(np.float32), "holder" in extras)
