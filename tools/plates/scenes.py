"""Small pictures for the locator to learn from: parts of photos, whole photos, and close looks."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array
from retrieval.reading.looks import CLOSE_SIZE
from tools.plates import camera, decoys
from tools.plates.backgrounds import background
from tools.plates.chance import Chance
from tools.plates.framing import crop_outline, overlay, pad_outside
from tools.plates.plate import draw_plate
from tools.plates.subjects import Placed, draw_subject, place_for
from tools.plates.surface import Surface, around, box_corners
from tools.plates.views import close_view, random_view

WIDTH, HEIGHT = CLOSE_SIZE


@dataclass(frozen=True)
class Scene:
    pixels: Array
    plates: list[Placed]
    resolution: float  # the share of the picture's resolution that the camera had


def wide_scene(chance: Chance) -> Scene:
    """A part of a photo, with up to two plates from 14 pixels wide to wider than the picture."""
    pixels, plates = background(chance, WIDTH, HEIGHT), []
    for _ in range(chance.randint(0, 4)):
        view = random_view(
            chance, (chance.uniform(0, WIDTH), chance.uniform(0, HEIGHT)), chance.scale(14, 120), 1
        )
        chance.choice(decoys.DECOYS)(chance, Surface(pixels, view), place_for(chance, None), chance.grey())
    width = chance.choice([chance.scale(15, 60), chance.scale(26, 110), chance.scale(50, 190)])
    if chance.happens(0.06):
        width = chance.uniform(220, 480)
    places = [(0.08, 0.92)] if width > 45 or chance.happens(0.5) else [(0.05, 0.2), (0.75, 0.95)]
    for low, high in places:
        plate = draw_plate(chance) if chance.happens(0.85) else None
        box, inset = place_for(chance, plate), min(0.3, width / 500)
        centre = (
            WIDTH * chance.uniform(low + inset / 2, high - inset / 2),
            HEIGHT * chance.uniform(0.1 + inset, 0.92 - inset),
        )
        scale = width / max(2 * box[2], min(0.7, width / 80))
        plates += draw_subject(chance, Surface(pixels, random_view(chance, centre, scale, 1)), plate, box)
    resolution = chance.uniform(max(0.35, min(1, 24 / width)), 1) if chance.happens(0.35) else 1
    pixels = camera.record(chance, camera.light(chance, pixels), resolution)
    points = np.concatenate([plate.corners for plate in plates] or [np.array([(WIDTH / 2, HEIGHT / 2)])])
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    y = chance.uniform(8, HEIGHT - 8)
    if chance.happens(0.25) and not top - 16 < y < bottom + 16:
        overlay(chance, pixels, chance.uniform(0, WIDTH), y, chance.scale(5, 20))
    if plates and width > 70 and chance.happens(0.45):
        pad_outside(pixels, crop_outline(chance, plates[0]))
    elif chance.happens(0.3):
        edges = chance.arrays.uniform(0, 120, 4)
        pad_outside(
            pixels, box_corners((left - edges[0], top - edges[1], right + edges[2], bottom + edges[3]))
        )
    return Scene(pixels, plates, resolution)


def close_scene(chance: Chance) -> Scene:
    """One candidate, enlarged and nearly straight: a plate or a decoy."""
    pixels = background(chance, WIDTH, HEIGHT, chance.uniform(1, 3))
    plate = draw_plate(chance) if chance.happens(0.68) else None
    box = place_for(chance, plate)
    plates = draw_subject(chance, Surface(pixels, close_view(chance, box)), plate, box)
    resolution = chance.choice(
        [1, 1, chance.uniform(0.45, 1), chance.uniform(0.35, 0.65), chance.scale(0.16, 0.45)]
    )
    if not plates and chance.happens(0.3):  # most false candidates are small
        resolution = chance.scale(0.1, 0.3)
    pixels = camera.light(chance, pixels)
    edge = None
    if not plates and chance.happens(0.15):
        edge = overlay(chance, pixels, WIDTH / 2, HEIGHT / 2, chance.uniform(14, 34))
    pixels = camera.record(chance, pixels, resolution)
    if plates and chance.happens(0.3):
        pad_outside(pixels, crop_outline(chance, plates[0], chance.choice([0.01, 0.14])))
    elif edge or chance.happens(0.1):  # near one or two of the photo's edges
        left, top, right, bottom = edge or (20, 30, WIDTH - 20, HEIGHT - 30)
        gaps = chance.arrays.uniform(0, 25, 4) + 300 * np.roll(
            [1, 1, 0, chance.randrange(2)], chance.randrange(4)
        )
        pad_outside(pixels, box_corners((left - gaps[0], top - gaps[1], right + gaps[2], bottom + gaps[3])))
    return Scene(pixels, plates, resolution)


def whole_scene(chance: Chance) -> Scene:
    """A whole photo, small and padded as a cropped plate would be, of a vehicle or of something else."""
    pixels, plates = background(chance, WIDTH, HEIGHT, chance.uniform(0.4, 1.5)), []
    width, height = chance.uniform(90, 185), chance.uniform(45, 125)
    centre = (WIDTH / 2 + chance.gauss(0, 10), HEIGHT / 2 + height * chance.uniform(0, 0.3))
    if chance.happens(0.75):
        plate = draw_plate(chance) if chance.happens(0.6) else None
        view = random_view(chance, centre, width * chance.uniform(0.18, 0.4), 0.7)
        plates = draw_subject(chance, Surface(pixels, view), plate, place_for(chance, plate))
    else:
        view = random_view(chance, centre, width * chance.uniform(0.5, 1.2), 0.5)
        chance.choice(decoys.WORDLESS)(chance, Surface(pixels, view), place_for(chance, None), chance.paint())
    pixels = camera.record(chance, camera.light(chance, pixels), 1)
    outline = box_corners(around(WIDTH / 2, HEIGHT / 2, width, height)) + chance.arrays.normal(
        0, chance.choice([0, 4]), (4, 2)
    )
    pad_outside(pixels, outline)
    return Scene(pixels, plates, 1)


def draw_scene(chance: Chance) -> Scene:
    return chance.choices([wide_scene, close_scene, whole_scene], [0.38, 0.55, 0.07])[0](chance)
