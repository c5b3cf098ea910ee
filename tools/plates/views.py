"""Where the camera stands."""

import numpy as np

from retrieval.arrays import Floats
from retrieval.features.regions import homography
from retrieval.reading.looks import close_corners
from tools.plates.chance import Chance
from tools.plates.painting import Box
from tools.plates.surface import box_corners


def _turn(angle: float) -> Floats:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def random_view(chance: Chance, centre: tuple[float, float], scale: float, oblique: float) -> Floats:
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


def close_view(chance: Chance, box: Box) -> Floats:
    """A homography that straightens a box as the locator would, given corners that are somewhat wrong."""
    size = np.subtract(box[2:], box[:2])
    error = chance.choice([0.4, 1, 1, 2.2])
    guess = box_corners(box) * np.exp(chance.arrays.normal(0, 0.08 * error, 2))
    guess = guess @ [[1, chance.gauss(0, 0.025 * error)], [chance.gauss(0, 0.07 * error), 1]]
    guess += (chance.arrays.normal(0, 0.04, 2) + chance.arrays.normal(0, 0.012, (4, 2))) * error * size
    aspect = (
        size[0] / size[1] * (chance.uniform(0.45, 1) if chance.happens(0.25) else chance.uniform(0.85, 1.2))
    )
    turns = chance.choice([1, 2, 2, 2, 2, 2, 3]) if chance.happens(0.16) else 0
    target = np.roll(close_corners(1 / aspect if turns % 2 else aspect), turns, axis=0)
    return homography(guess, target)
