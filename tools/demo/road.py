"""The road under the camera."""

import cv2
import numpy as np

from tools.demo.canvas import Pixels, Points
from tools.demo.chance import clouds, pick

_LINE_COLOURS = (*[(196, 196, 190)] * 4, (190, 164, 84))
_LANE_HALF_WIDTH = 285  # pixels, at the bottom of the photo and a zoom of 1
_NARROWING = 0.66  # the lane's width at the top of the photo, as a share of that at the bottom
_DRIFT = 44  # how far the lane's far end moves sideways at full turn
_TWO_LANES = (-1.6, 0.3, 1.8)  # their edges, in half-widths from the middle of a wide photo
_SOLID, _DASHED = [(0.0, 1.0)], [(-0.4, -0.24), (0.0, 0.2), (0.48, 0.8)]


def draw_road(size: tuple[int, int], zoom: float, turn: float, rng: np.random.Generator) -> Pixels:
    """Worn asphalt with lane markings that converge into the distance; ``size`` is (width, height)."""
    width, height = size
    coarse = (width // 4, height // 4)
    tracks = np.cos(np.linspace(0, 4 * np.pi, coarse[0]))
    tone = rng.uniform(96, 136) + 7 * clouds(rng, coarse, 5) + 2.5 * clouds(rng, coarse, 60) + 5 * tracks
    asphalt = (tone[..., np.newaxis] * (1, 1, rng.uniform(0.98, 1.06))).astype(np.uint8)
    road = np.asarray(cv2.resize(asphalt, size), np.uint8)
    for lane_edge in (-1, 1) if width == height else _TWO_LANES:
        near = lane_edge * _LANE_HALF_WIDTH * zoom + rng.uniform(-16, 16)
        ends = np.array([(width / 2 + near * _NARROWING + turn * _DRIFT, 0), (width / 2 + near, height)])
        _marking(road, ends[0], ends[1], zoom, rng)
    wear = 1 - 0.05 * np.abs(clouds(rng, size, 130))[..., np.newaxis]
    return np.asarray(road * wear, np.uint8)


def _marking(road: Pixels, far: Points, near: Points, zoom: float, rng: np.random.Generator) -> None:
    colour, dashes = pick(rng, _LINE_COLOURS), pick(rng, [_SOLID, _DASHED, _DASHED])
    phase = rng.uniform(0, 0.4) if dashes is _DASHED else 0
    for dash in dashes:
        along = np.add(dash, phase)[:, np.newaxis]
        middle = far + along * (near - far)
        spread = (5 + 4 * along) * (zoom, 0)
        outline = np.vstack([middle - spread, (middle + spread)[::-1]])
        cv2.fillPoly(road, [outline.astype(np.int32)], colour, cv2.LINE_AA)
