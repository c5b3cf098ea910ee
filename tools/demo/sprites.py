"""One vehicle as one shot sees it, on a transparent background."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from tools.demo.bodywork import SKY, draw_bodywork, window_outline
from tools.demo.canvas import BLACK, OPAQUE, WIDTH, Canvas, Pixels, Points, box, box_corners
from tools.demo.chance import clouds
from tools.demo.fittings import Lamp, draw_fittings
from tools.demo.marks import draw_marks
from tools.demo.obstacles import obstruct
from tools.demo.plates import draw_plate
from tools.demo.shots import Shot
from tools.demo.vehicles import CARS, Profile, Vehicle, View, profile_of

_PLATE_SCALE = 0.44
_CAR_LEAN, _UPRIGHT_LEAN = 0.13, 0.06  # sideways shift for each pixel of height, at full turn
_REFLECTION_STRENGTH = {"day": 0.42, "dusk": 0.24, "night": 0.1}


class Sprite(NamedTuple):
    """RGBA pixels, and the canvas positions of the plate's corners and of the lamps."""

    pixels: Pixels
    corners: Points
    lamps: tuple[Lamp, ...]


def draw_sprite(vehicle: Vehicle, shot: Shot, rng: np.random.Generator) -> Sprite:
    """The vehicle with this moment's reflections and whatever is on its plate."""
    profile = profile_of(vehicle, shot.view)
    pixels, lamps = _unchanging_parts(vehicle, shot.view)
    canvas = Canvas(pixels.copy())
    if (vehicle.body, shot.view) != ("truck", "rear"):
        _reflect_sky(canvas, profile, _REFLECTION_STRENGTH[shot.light], rng)
    _lean(canvas, profile, shot.turn * (_CAR_LEAN if vehicle.body in CARS else _UPRIGHT_LEAN))
    return Sprite(canvas.pixels, _mount_plate(canvas, vehicle, profile, shot, rng), lamps)


@lru_cache(maxsize=8)
def _unchanging_parts(vehicle: Vehicle, view: View) -> tuple[Pixels, tuple[Lamp, ...]]:
    canvas, profile = Canvas(), profile_of(vehicle, view)
    draw_bodywork(canvas, vehicle, view, profile)
    lamps = draw_fittings(canvas, vehicle, view, profile)
    draw_marks(canvas, vehicle, view, profile)
    return canvas.pixels, tuple(lamps)


def _reflect_sky(canvas: Canvas, profile: Profile, strength: float, rng: np.random.Generator) -> None:
    """Clouds and treetops, mirrored strongly in the glass and faintly in the paint that faces up."""
    rows = int(profile.nose)
    size = (WIDTH // 4, rows // 4)
    sky = (2 * clouds(rng, size, 5) + 0.6 * clouds(rng, size, 16) + 0.4).clip(0, 1)
    sky *= np.linspace(2, 0, size[1], dtype=np.float32).clip(0, 1)[:, np.newaxis] * strength
    glass = Canvas()
    glass.fill(window_outline(profile), SKY)
    gloss = cv2.max(glass.pixels[:rows, :, 3], canvas.pixels[:rows, :, 3] // 2)
    mask = np.asarray(gloss * cv2.resize(sky, (WIDTH, rows)), np.uint8)
    canvas.stencil(mask, (0, rows / 2), [[SKY]])


def _lean(canvas: Canvas, profile: Profile, lean: float) -> None:
    """Parallax: above the nose the body recedes, so a camera to one side sees it shifted."""
    rows = int(profile.nose)
    shear = np.array([[1, -lean, lean * rows], [0, 1, 0]])
    canvas.pixels[:rows] = cv2.warpAffine(canvas.pixels[:rows], shear, (WIDTH, rows))


def _mount_plate(
    canvas: Canvas, vehicle: Vehicle, profile: Profile, shot: Shot, rng: np.random.Generator
) -> Points:
    face = draw_plate(vehicle.plate, vehicle.two_line)
    height, width = (2 * round(length * _PLATE_SCALE / 2) for length in face.shape[:2])
    centre = (0, profile.plate)
    canvas.fill(box((0, profile.plate + 1), width + 4, height + 5, 0.03), BLACK)
    scaled = cv2.resize(face, (width, height), interpolation=cv2.INTER_AREA)
    canvas.stencil(np.full((height, width), OPAQUE, np.uint8), centre, scaled)
    obstruct(canvas, centre, (width, height), shot, rng)
    return box_corners(centre, width, height)
