"""Small pictures for the locator to learn from: parts of whole photos, and close looks at one candidate."""

from dataclasses import dataclass

import cv2
import numpy as np

from retrieval.arrays import Array, Floats
from retrieval.features.regions import homography
from retrieval.reading.looks import CLOSE_SIZE, PADDING, close_corners
from tools.plates import camera, decoys, vehicles
from tools.plates.backgrounds import background
from tools.plates.chance import Chance
from tools.plates.lettering import numbered
from tools.plates.painting import Box, fitted, stamp
from tools.plates.plate import Plate, draw_plate
from tools.plates.surface import Surface, around, corners_of

WIDTH, HEIGHT = CLOSE_SIZE


@dataclass(frozen=True)
class Placed:
    """A plate in a scene. Positions are in pixels, and corners in reading order."""

    corners: Floats  # (4, 2)
    text: str
    characters: Floats  # (characters, 4, 2)


@dataclass(frozen=True)
class Scene:
    pixels: Array
    plates: list[Placed]
    resolution: float  # the share of the picture's resolution that the camera had


def _box(chance: Chance, plate: Plate | None) -> Box:
    """The place of a plate, or of a decoy, in a vehicle's units."""
    aspect = plate.pixels.shape[1] / len(plate.pixels) if plate else chance.scale(1.2, 6)
    width = 0.42 * aspect**0.58
    return around(0, 0, width, width / aspect)


def _subject(chance: Chance, surface: Surface, plate: Plate | None, box: Box) -> list[Placed]:
    """Draw a plate or a decoy, mostly on a vehicle."""
    paint = chance.paint()
    if plate and chance.happens(0.08):  # a plate on paint of its own colour
        paint = chance.near(plate.pixels[5, plate.pixels.shape[1] // 2].tolist(), 8)
    if chance.happens(0.9 if plate else 0.4):
        (vehicles.motorcycle if box[2] < 0.3 and chance.happens(0.5) else vehicles.car)(
            chance, surface, paint
        )
    elif chance.happens(0.5):
        surface.fill(corners_of(around(0, 0, chance.uniform(1.2, 4), chance.uniform(0.6, 3))), paint)
    if plate is None:
        if chance.happens(0.95):
            chance.choice(decoys.DECOYS)(chance, surface, box, paint)
        return []
    vehicles.mount(chance, surface, plate, box, paint)
    points = plate.boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2) * np.subtract(box[2:], box[:2]) + box[:2]
    return [Placed(surface.project(corners_of(box)), plate.text, surface.project(points).reshape(-1, 4, 2))]


def _turn(angle: float) -> Floats:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _view(chance: Chance, centre: tuple[float, float], scale: float, oblique: float) -> Floats:
    """A homography for a vehicle seen from any side, by a camera that may be held any way up."""
    angle = chance.gauss(0, 0.07)
    if chance.happens(0.25 * oblique):
        angle = chance.uniform(-1, 1)
    if chance.happens(0.1):
        angle += chance.randint(1, 3) * np.pi / 2
    slant = oblique * chance.choice([0.2, 0.2, 1])
    squeeze = [
        [1 - slant * chance.uniform(0, 0.6), chance.gauss(0, 0.12 * slant)],
        [chance.gauss(0, 0.25 * slant), chance.uniform(0.8, 1.15)],
    ]
    view = np.eye(3)
    view[:2, :2] = scale * _turn(angle) @ squeeze
    view[2, :2] = chance.uniform(-0.22, 0.22) * slant, chance.uniform(-0.1, 0.1) * slant
    return np.asarray(np.array([[1, 0, centre[0]], [0, 1, centre[1]], [0, 0, 1]]) @ view)


def _pad_outside(pixels: Array, outline: Floats) -> None:
    """Give all that lies outside the photo's outline the colour that the locator pads with."""
    outside = np.ones(pixels.shape[:2], np.uint8)
    cv2.fillConvexPoly(outside, outline.round().astype(np.int32), 0)
    cv2.copyTo(np.full_like(pixels, PADDING), outside, pixels)


def _cropped(chance: Chance, plate: Placed, tilt: float = 0) -> Array:
    """The outline of a photo that was cut down to its plate, or even to the characters.

    A close look straightens a tilted plate, and so gives the outline that `tilt`.
    """
    points = plate.characters.reshape(-1, 2) if chance.happens(0.25) else plate.corners
    shear = np.array([[1, chance.gauss(0, tilt / 2)], [chance.gauss(0, tilt), 1]])
    points = points @ shear
    low, high = points.min(axis=0), points.max(axis=0)
    margins = min(high - low) * chance.choice([0.04, 0.12, 0.4]) * chance.arrays.uniform(-0.3, 1, 4)
    left, top, right, bottom = np.concatenate([low - margins[:2], high + margins[2:]])
    return corners_of((left, top, right, bottom)) @ np.linalg.inv(shear)


def _overlay(chance: Chance, pixels: Array, x: float, y: float, height: float) -> Box:
    """Write a camera's stamp or a watermark around a point."""
    text = numbered(chance, decoys.STAMPS)
    box = left, top, right, bottom = fitted(text, around(x, y, WIDTH * 0.85, height))
    if chance.happens(0.25):
        cv2.rectangle(pixels, (round(left) - 2, round(top)), (round(right) + 2, round(bottom)), (0, 0, 0), -1)
    elif chance.happens(0.4):
        stamp(pixels, cv2.dilate(text, np.ones((7, 7), np.uint8)), box, (0, 0, 0))
    stamp(
        pixels,
        text,
        box,
        chance.choice([(255, 255, 255), (255, 255, 255), (250, 220, 40), chance.colour(200)]),
    )
    return box


def wide_scene(chance: Chance) -> Scene:
    """A part of a photo, with up to two plates from 14 pixels wide to wider than the picture."""
    pixels, plates = background(chance, WIDTH, HEIGHT), []
    for _ in range(chance.randint(0, 4)):
        view = _view(chance, (chance.uniform(0, WIDTH), chance.uniform(0, HEIGHT)), chance.scale(14, 120), 1)
        chance.choice(decoys.DECOYS)(chance, Surface(pixels, view), _box(chance, None), chance.grey())
    width = chance.choice([chance.scale(15, 60), chance.scale(26, 110), chance.scale(50, 190)])
    if chance.happens(0.06):
        width = chance.uniform(220, 480)
    places = [(0.08, 0.92)] if width > 45 or chance.happens(0.5) else [(0.05, 0.2), (0.75, 0.95)]
    for low, high in places:
        plate = draw_plate(chance) if chance.happens(0.85) else None
        box, inset = _box(chance, plate), min(0.3, width / 500)
        centre = (
            WIDTH * chance.uniform(low + inset / 2, high - inset / 2),
            HEIGHT * chance.uniform(0.1 + inset, 0.92 - inset),
        )
        scale = width / max(2 * box[2], min(0.7, width / 80))
        plates += _subject(chance, Surface(pixels, _view(chance, centre, scale, 1)), plate, box)
    resolution = chance.uniform(max(0.35, min(1, 24 / width)), 1) if chance.happens(0.35) else 1
    pixels = camera.record(chance, camera.light(chance, pixels), resolution)
    points = np.concatenate([plate.corners for plate in plates] or [np.array([(WIDTH / 2, HEIGHT / 2)])])
    (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
    y = chance.uniform(8, HEIGHT - 8)
    if chance.happens(0.25) and not top - 16 < y < bottom + 16:
        _overlay(chance, pixels, chance.uniform(0, WIDTH), y, chance.scale(5, 20))
    if plates and width > 70 and chance.happens(0.45):
        _pad_outside(pixels, _cropped(chance, plates[0]))
    elif chance.happens(0.3):
        edges = chance.arrays.uniform(0, 120, 4)
        _pad_outside(
            pixels, corners_of((left - edges[0], top - edges[1], right + edges[2], bottom + edges[3]))
        )
    return Scene(pixels, plates, resolution)


def _close_view(chance: Chance, box: Box) -> Floats:
    """A homography that straightens a box as the locator would, given corners that are somewhat wrong."""
    size = np.subtract(box[2:], box[:2])
    error = chance.choice([0.4, 1, 1, 2.2])
    guess = corners_of(box) * np.exp(chance.arrays.normal(0, 0.08 * error, 2))
    guess = guess @ [[1, chance.gauss(0, 0.025 * error)], [chance.gauss(0, 0.07 * error), 1]]
    guess += (chance.arrays.normal(0, 0.04, 2) + chance.arrays.normal(0, 0.012, (4, 2))) * error * size
    aspect = (
        size[0] / size[1] * (chance.uniform(0.45, 1) if chance.happens(0.25) else chance.uniform(0.85, 1.2))
    )
    turns = chance.choice([1, 2, 2, 2, 2, 2, 3]) if chance.happens(0.16) else 0
    target = np.roll(close_corners(1 / aspect if turns % 2 else aspect), turns, axis=0)
    return homography(guess, target)


def close_scene(chance: Chance) -> Scene:
    """One candidate, enlarged and nearly straight: a plate or a decoy."""
    pixels = background(chance, WIDTH, HEIGHT, chance.uniform(1, 3))
    plate = draw_plate(chance) if chance.happens(0.68) else None
    box = _box(chance, plate)
    plates = _subject(chance, Surface(pixels, _close_view(chance, box)), plate, box)
    resolution = chance.choice(
        [1, 1, chance.uniform(0.45, 1), chance.uniform(0.35, 0.65), chance.scale(0.16, 0.45)]
    )
    if not plates and chance.happens(0.3):  # most false candidates are small
        resolution = chance.scale(0.1, 0.3)
    pixels = camera.light(chance, pixels)
    edge = None
    if not plates and chance.happens(0.15):
        edge = _overlay(chance, pixels, WIDTH / 2, HEIGHT / 2, chance.uniform(14, 34))
    pixels = camera.record(chance, pixels, resolution)
    if plates and chance.happens(0.3):
        _pad_outside(pixels, _cropped(chance, plates[0], chance.choice([0.01, 0.14])))
    elif edge or chance.happens(0.1):  # near one or two of the photo's edges
        left, top, right, bottom = edge or (20, 30, WIDTH - 20, HEIGHT - 30)
        gaps = chance.arrays.uniform(0, 25, 4) + 300 * np.roll(
            [1, 1, 0, chance.randrange(2)], chance.randrange(4)
        )
        _pad_outside(pixels, corners_of((left - gaps[0], top - gaps[1], right + gaps[2], bottom + gaps[3])))
    return Scene(pixels, plates, resolution)


def whole_scene(chance: Chance) -> Scene:
    """A whole photo, small and padded as a cropped plate would be, of a vehicle or of something else."""
    pixels, plates = background(chance, WIDTH, HEIGHT, chance.uniform(0.4, 1.5)), []
    width, height = chance.uniform(90, 185), chance.uniform(45, 125)
    centre = (WIDTH / 2 + chance.gauss(0, 10), HEIGHT / 2 + height * chance.uniform(0, 0.3))
    if chance.happens(0.75):
        plate = draw_plate(chance) if chance.happens(0.6) else None
        view = _view(chance, centre, width * chance.uniform(0.18, 0.4), 0.7)
        plates = _subject(chance, Surface(pixels, view), plate, _box(chance, plate))
    else:
        view = _view(chance, centre, width * chance.uniform(0.5, 1.2), 0.5)
        chance.choice(decoys.WORDLESS)(chance, Surface(pixels, view), _box(chance, None), chance.paint())
    pixels = camera.record(chance, camera.light(chance, pixels), 1)
    outline = corners_of(around(WIDTH / 2, HEIGHT / 2, width, height)) + chance.arrays.normal(
        0, chance.choice([0, 4]), (4, 2)
    )
    _pad_outside(pixels, outline)
    return Scene(pixels, plates, 1)


def draw_scene(chance: Chance) -> Scene:
    return chance.choices([wide_scene, close_scene, whole_scene], [0.38, 0.55, 0.07])[0](chance)
