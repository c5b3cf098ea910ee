"""A seeded source of random choices, colours and textures."""

import colorsys
import math
import random

import cv2
import numpy as np

from retrieval.arrays import Array

Colour = tuple[float, float, float]


class Chance(random.Random):
    """The standard generator, which is quicker than NumPy's for one number at a time."""

    def __init__(self, seed: int | str) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(self.getrandbits(64))

    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """A number whose logarithm is uniform."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def grey(self, low: float = 0, high: float = 255) -> Colour:
        level = self.uniform(low, high)
        return self.near((level, level, level), 4)

    def colour(self, low: float = 20, high: float = 255) -> Colour:
        """Any hue, with its brightest channel between two levels."""
        return colorsys.hsv_to_rgb(self.random(), self.uniform(0.2, 1), self.uniform(low, high))

    def paint(self) -> Colour:
        """A colour of vehicles and buildings, which are mostly white, grey or black."""
        return self.choice([self.grey(200, 255), self.grey(), self.grey(5, 60), self.colour(), self.colour()])

    def near(self, colour: Colour, spread: float) -> Colour:
        red, green, blue = (min(255, max(0, level + self.uniform(-spread, spread))) for level in colour)
        return red, green, blue

    def against(self, colour: Colour) -> Colour:
        """A colour that can be read on the given one."""
        if 0.3 * colour[0] + 0.6 * colour[1] + 0.1 * colour[2] > 125:
            return self.grey(0, 60) if self.happens(0.55) else self.colour(50, 150)
        return self.grey(190, 255) if self.happens(0.8) else self.near((230, 210, 110), 50)

    def clouds(self, width: int, height: int, columns: int, rows: int, channels: int = 3) -> Array:
        """Smooth noise: a grid of random levels, enlarged."""
        grid = self.arrays.integers(0, 256, (rows, columns, channels), dtype=np.uint8)
        return cv2.resize(grid, (width, height), interpolation=cv2.INTER_CUBIC)


def shaded(colour: Colour, factor: float) -> Colour:
    return min(255, colour[0] * factor), min(255, colour[1] * factor), min(255, colour[2] * factor)
