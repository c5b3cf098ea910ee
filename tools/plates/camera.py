"""What light, a lens and a sensor do to a scene."""

from functools import cache

import cv2
import numpy as np

from retrieval.arrays import Array
from tools.plates.chance import Chance


def light(chance: Chance, pixels: Array) -> Array:
    """Shade, a shadow's edge, glare, haze, night and a colour cast."""
    if chance.happens(0.08):
        return pixels
    height, width = pixels.shape[:2]
    depth = chance.uniform(0, 0.55)
    shade = chance.clouds(width, height, chance.randint(2, 5), chance.randint(2, 5), 1)
    shade = cv2.convertScaleAbs(shade, alpha=depth / 2, beta=145 - 90 * depth)
    if chance.happens(0.2):
        y, slope = chance.uniform(0.2, 0.7) * height, chance.gauss(0, 0.2) * height
        shadow = np.array([(0, 0), (width, 0), (width, y + slope), (0, y - slope)], np.int32)
        cv2.fillConvexPoly(shade, shadow, chance.uniform(45, 95))
    if chance.happens(0.15):
        spot = (chance.randrange(width), chance.randrange(height))
        cv2.circle(shade, spot, chance.randint(6, 40), 255, -1)
        shade = cv2.blur(shade, (21, 21))
    pixels = cv2.multiply(pixels, cv2.cvtColor(shade, cv2.COLOR_GRAY2RGB), scale=1 / 128)
    gain = chance.uniform(0.25, 0.7) if chance.happens(0.15) else chance.uniform(0.75, 1.25)
    haze = chance.choice([0, 0, chance.uniform(0, 0.25), chance.uniform(0, 0.65)])
    saturation = chance.choice([0, 1, 1, 1, 1, *[chance.uniform(0.3, 1.1)] * 4])
    cast = chance.arrays.normal(1, 0.2 if chance.happens(0.15) else 0.04, (3, 1)).clip(0.5, 1.5)
    mix = (saturation * np.eye(3) + (1 - saturation) / 3) * gain * (1 - haze)
    veil = np.full((3, 1), haze * gain * chance.uniform(90, 240))
    return cv2.transform(pixels, np.hstack([mix, veil]) * cast)


@cache
def _noise() -> Array:
    grain = np.random.default_rng(0).normal(0, (24, 12, 12, 12), (512, 512, 4))
    return np.asarray((128 + grain[..., :1] + grain[..., 1:]).clip(0, 255), np.uint8)


def record(chance: Chance, pixels: Array, resolution: float) -> Array:
    """Blur, noise, sharpening and JPEG, at a share of the picture's resolution."""
    height, width = pixels.shape[:2]
    if resolution < 1:
        pixels = cv2.GaussianBlur(pixels, (0, 0), 0.35 / resolution)
        pixels = cv2.resize(pixels, None, fx=resolution, fy=resolution)
    if chance.happens(0.4):
        pixels = cv2.GaussianBlur(pixels, (0, 0), chance.uniform(0.4, 0.9))
    if chance.happens(0.12):
        streak = np.zeros((5, 5), np.float32)
        x, y = chance.randint(0, 2), chance.randint(0, 4)
        cv2.line(streak, (x, y), (4 - x, 4 - y), 1)
        pixels = cv2.filter2D(pixels, -1, streak / streak.sum())
    x, y, strength = chance.randrange(128), chance.randrange(128), chance.scale(0.02, 0.35)
    noise = _noise()[y : y + pixels.shape[0], x : x + pixels.shape[1]]
    pixels = cv2.addWeighted(pixels, 1, noise, strength, -128 * strength)
    if chance.happens(0.3):
        amount = chance.uniform(0.3, 1.5)
        pixels = cv2.addWeighted(pixels, 1 + amount, cv2.blur(pixels, (3, 3)), -amount, 0)
    if chance.happens(0.6):
        _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, chance.randint(30, 92)])
        pixels = np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
    return cv2.resize(
        pixels, (width, height), interpolation=chance.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC])
    )
