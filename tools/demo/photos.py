"""Whole photos: vehicles placed on a road and photographed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tools.demo.camera import add_noise, expose, smear
from tools.demo.canvas import HEIGHT, WIDTH, Colour, Pixels, Point, Points, box_corners
from tools.demo.chance import pick
from tools.demo.fittings import Lamp
from tools.demo.plates import draw_plate
from tools.demo.road import draw_road
from tools.demo.shots import Shot
from tools.demo.sprites import draw_sprite
from tools.demo.vehicles import PAINTS, Vehicle

PHOTO_SIZE = (480, 480)
PAIR_SIZE = (800, 480)
_CROP_SIZE, _TWO_LINE_CROP_SIZE = (160, 56), (120, 84)
_FILL = 0.9  # photo pixels for each canvas pixel at a zoom of 1
_SHADOW_COARSENESS = 8
_SHADOW_DEPTH = 0.68


@dataclass(frozen=True)
class Drawn:
    """A photo, (height, width, 3), and its plate's corners, (4, 2) as x and y, clockwise from top left."""

    pixels: Pixels
    corners: Points


class _Placement(NamedTuple):
    vehicle: Vehicle
    centre: Point
    zoom: float


def draw_photo(vehicle: Vehicle, shot: Shot, rng: np.random.Generator) -> Drawn:
    """A traffic camera's 480 x 480 photo of one vehicle."""
    x, y = np.divide(PHOTO_SIZE, 2) + rng.uniform((-18, -10), (18, 6))
    return _photograph([_Placement(vehicle, (x, y), shot.zoom)], PHOTO_SIZE, shot, rng)


def draw_pair(larger: Vehicle, smaller: Vehicle, shot: Shot, rng: np.random.Generator) -> Drawn:
    """An 800 x 480 photo of two vehicles side by side, with the corners of the larger one's plate."""
    placements = [
        _Placement(larger, (235, 246), shot.zoom),
        _Placement(smaller, (615, 200), shot.zoom * 0.76),
    ]
    return _photograph(placements, PAIR_SIZE, shot, rng)


def draw_plate_crop(
    plate: str, rng: np.random.Generator, two_line: bool = False, paint: Colour | None = None
) -> Pixels:
    """A plate alone, as a camera crops it: 160 x 56, or 120 x 84 for two lines, with a rim of paint."""
    width, height = _TWO_LINE_CROP_SIZE if two_line else _CROP_SIZE
    face = cv2.resize(draw_plate(plate, two_line), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    rows, columns = face.shape[:2]
    source = box_corners((columns / 2, rows / 2), columns, rows)
    target = box_corners((width / 2, height / 2), width - 14, height - 12) + rng.uniform(-3, 3, (4, 2))
    rim = [channel * 0.6 for channel in paint or pick(rng, list(PAINTS.values()))]
    crop = cv2.warpPerspective(face, _homography(source, target), (width, height), borderValue=rim)
    lit = cv2.convertScaleAbs(crop, alpha=rng.uniform(0.6, 1.0), beta=rng.uniform(0, 20))
    return add_noise(smear(np.asarray(lit, np.uint8), rng.uniform(0, 3), rng), rng.uniform(2, 5), rng)


def _photograph(
    placements: Sequence[_Placement], size: tuple[int, int], shot: Shot, rng: np.random.Generator
) -> Drawn:
    scene = draw_road(size, shot.zoom, shot.turn, rng)
    sun = (rng.uniform(-34, 34), rng.uniform(8, 22))
    plates: list[Points] = []
    lamps: list[Lamp] = []
    for placement in placements:
        sprite = draw_sprite(placement.vehicle, shot, rng)
        view = _view(placement, shot)
        _paste(scene, np.asarray(cv2.warpPerspective(sprite.pixels, view, size), np.uint8), sun)
        plates.append(_project(sprite.corners, view))
        for lamp in sprite.lamps:
            x, y = _project(np.array([lamp.centre]), view)[0]
            lamps.append(Lamp((x, y), lamp.colour))
    return Drawn(expose(scene, shot, plates, lamps, rng), plates[0])


def _view(placement: _Placement, shot: Shot) -> NDArray[np.float64]:
    """The homography from the sprite's pixels to the photo's."""
    flat = box_corners((0, 0), WIDTH, HEIGHT)
    nearness = 1 + 0.035 * shot.turn * np.sign(flat[:, :1]) + 0.02 * np.sign(flat[:, 1:])
    cosine, sine = np.cos(np.radians(shot.roll)), np.sin(np.radians(shot.roll))
    seen = flat * nearness @ np.array([[cosine, sine], [-sine, cosine]]) * placement.zoom * _FILL
    return _homography(np.add(flat, (WIDTH / 2, HEIGHT / 2)), seen + placement.centre)


def _homography(source: Points, target: Points) -> NDArray[np.float64]:
    return np.asarray(
        cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32)), np.float64
    )


def _project(points: Points, view: NDArray[np.float64]) -> Points:
    """Canvas positions as photo positions."""
    return np.asarray(cv2.perspectiveTransform(np.add([points], (WIDTH / 2, 0)), view)[0], np.float64)


def _paste(scene: Pixels, layer: Pixels, sun: Point) -> None:
    """Lay a premultiplied RGBA layer on the scene, in place, over the soft shadow that it casts."""
    alpha = cv2.extractChannel(layer, 3)
    height, width = alpha.shape
    coarse = alpha[::_SHADOW_COARSENESS, ::_SHADOW_COARSENESS]
    shift = np.column_stack([np.eye(2), np.divide(sun, _SHADOW_COARSENESS)])
    cast = cv2.GaussianBlur(cv2.warpAffine(coarse, shift, coarse.shape[::-1]), (0, 0), 1.3)
    shadow = cv2.resize(cv2.convertScaleAbs(cast, alpha=_SHADOW_DEPTH), (width, height))
    showing = cv2.multiply(cv2.bitwise_not(alpha), cv2.bitwise_not(shadow), scale=1 / 255)
    ground = cv2.multiply(scene, cv2.cvtColor(showing, cv2.COLOR_GRAY2RGB), scale=1 / 255)
    cv2.add(ground, cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB), dst=scene)
