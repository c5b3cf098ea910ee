"""What light, lens and sensor do to a scene."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tools.demo.canvas import Pixels, Point, Points
from tools.demo.chance import pick
from tools.demo.fittings import Lamp
from tools.demo.shots import Light, Shot

# The share of red, green and blue that each kind of sky or street lamp gives.
_AMBIENT: dict[Light, list[tuple[float, float, float]]] = {
    "day": [(1.0, 1.0, 1.0), (1.06, 1.03, 0.96), (0.95, 0.99, 1.04)],
    "dusk": [(0.74, 0.65, 0.56), (0.56, 0.6, 0.69)],
    "night": [(0.36, 0.28, 0.19), (0.22, 0.26, 0.33)],
}
_PLATE_LIGHT = {"day": 0.0, "dusk": 0.15, "night": 0.55}  # plates throw the camera's own lamp back
_LAMP_POWER = {"day": 0.0, "dusk": 0.55, "night": 1.0}
_NOISE = {"day": 2.0, "dusk": 3.0, "night": 4.0}
_VIGNETTE = 0.22
_COARSENESS = 4  # light varies slowly, so it is worked out on a grid this much coarser than the photo
_UNIT_GAIN = 128
_GRAIN_SIZE, _GRAIN_MEAN, _GRAIN_DEVIATION = 1024, 128, 32


def expose(
    scene: Pixels, shot: Shot, plates: Sequence[Points], lamps: Sequence[Lamp], rng: np.random.Generator
) -> Pixels:
    """Photograph an evenly lit scene, given where its plates and lamps are."""
    height, width = scene.shape[:2]
    gain = _illumination(scene, shot, plates, rng) * _UNIT_GAIN
    lit = cv2.multiply(scene, _enlarge(gain, width, height), scale=1 / _UNIT_GAIN)
    if shot.light != "day":
        lit = cv2.add(lit, _enlarge(_bloom(scene, lamps, shot.zoom) * _LAMP_POWER[shot.light], width, height))
    if shot.glare:
        lit = cv2.add(lit, _enlarge(_flare(scene, plates[0], shot.glare, rng), width, height))
    return add_noise(smear(np.asarray(lit, np.uint8), shot.blur, rng), _NOISE[shot.light], rng)


def smear(pixels: Pixels, length: float, rng: np.random.Generator) -> Pixels:
    """The softness of a cheap lens, and a motion streak ``length`` pixels long."""
    soft = cv2.GaussianBlur(pixels, (0, 0), 0.55 + length / 9)
    if length >= 2:
        reach = int(length / 2) + 1
        angle = rng.uniform(0, np.pi)
        path = np.linspace(-0.5, 0.5, 32)[:, np.newaxis] * length * (np.sin(angle), np.cos(angle))
        kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
        np.add.at(kernel, tuple(np.rint(path + reach).astype(int).T), 1 / len(path))
        soft = cv2.filter2D(soft, -1, kernel)
    return np.asarray(soft, np.uint8)


def add_noise(pixels: Pixels, deviation: float, rng: np.random.Generator) -> Pixels:
    """Sensor noise, cut from a random place in one sheet, since drawing it afresh is slow."""
    height, width = pixels.shape[:2]
    top, left = rng.integers(_GRAIN_SIZE - height), rng.integers(_GRAIN_SIZE - width)
    grain = _grain()[top : top + height, left : left + width]
    weight = deviation / _GRAIN_DEVIATION
    return np.asarray(cv2.addWeighted(pixels, 1, grain, weight, -weight * _GRAIN_MEAN), np.uint8)


@cache
def _grain() -> Pixels:
    noise = np.random.default_rng(0).normal(_GRAIN_MEAN, _GRAIN_DEVIATION, (_GRAIN_SIZE, _GRAIN_SIZE, 1))
    return np.repeat(noise.clip(0, 255).astype(np.uint8), 3, axis=2)


def _illumination(
    scene: Pixels, shot: Shot, plates: Sequence[Points], rng: np.random.Generator
) -> NDArray[np.float32]:
    height, width = scene.shape[:2]
    brightest = (width * rng.uniform(0.2, 0.8), height * rng.uniform(0.3, 0.7))
    gain = (1.06 - _VIGNETTE + _VIGNETTE * _spot(scene, brightest, (width / 2, height / 2))) * _tint(
        pick(rng, _AMBIENT[shot.light])
    )
    for corners in plates:
        x, y = corners.mean(axis=0)
        gain += _PLATE_LIGHT[shot.light] * _spot(scene, (x, y), (105 * shot.zoom, 62 * shot.zoom))
    return gain * np.float32(shot.exposure)


def _bloom(scene: Pixels, lamps: Sequence[Lamp], zoom: float) -> NDArray[np.float32]:
    """Each lamp's burnt-out core, its halo, the streak that the lens adds, and its pool on the road."""
    glow = np.zeros_like(scene[::_COARSENESS, ::_COARSENESS], np.float32)
    for (x, y), colour in lamps:
        core = 2.4 * _spot(scene, (x, y), (23 * zoom, 14 * zoom))
        halo = 0.34 * _spot(scene, (x, y), (66 * zoom, 54 * zoom))
        streak = 0.2 * _spot(scene, (x, y), (110 * zoom, 5 * zoom))
        pool = 0.24 * _spot(scene, (x, y + 160 * zoom), (100 * zoom, 42 * zoom))
        glow += (core + halo + streak + pool) * _tint(colour)
    return glow


def _flare(scene: Pixels, corners: Points, strength: float, rng: np.random.Generator) -> NDArray[np.float32]:
    """A reflection that burns out part of the plate."""
    width = float(np.linalg.norm(corners[1] - corners[0]))
    x, y = corners.mean(axis=0) + np.array([pick(rng, [-1, 1]) * rng.uniform(0.1, 0.36) * width, 0])
    core = 1.7 * _spot(scene, (x, y), (0.27 * width * strength, 0.25 * width))
    haze = 0.3 * _spot(scene, (x, y), (0.9 * width, 0.6 * width))
    return (core + haze) * _tint((255 * strength, 248 * strength, 232 * strength))


def _spot(scene: Pixels, centre: Point, radii: Point) -> NDArray[np.float32]:
    """A Gaussian patch of light with a peak of 1, on the coarse grid: (rows, columns, 1)."""
    across, down = (
        np.exp(-(((np.arange(_COARSENESS / 2, length, _COARSENESS) - middle) / radius) ** 2).clip(max=20))
        for length, middle, radius in zip(scene.shape[1::-1], centre, radii, strict=True)
    )
    return np.outer(down, across).astype(np.float32)[..., np.newaxis]


def _tint(colour: Sequence[float]) -> NDArray[np.float32]:
    return np.array(colour, np.float32)


def _enlarge(coarse: NDArray[np.float32], width: int, height: int) -> Pixels:
    return np.asarray(cv2.resize(cv2.convertScaleAbs(coarse), (width, height)), np.uint8)
