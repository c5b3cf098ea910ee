"""Make a photo harder to search with: farther, blurred, darker, in glare, tilted or with its plate covered.

Sizes are measured in widths of the plate, so that a strength means much the same on a crop as in a street.
"""

import zlib
from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from retrieval.arrays import Floats, Pixels
from retrieval.errors import SettingsError
from retrieval.features.regions import axes, extent, frame, grow, is_crop
from retrieval.photos import resize

USUAL_STRENGTH = 0.6
"""Where the reader starts to fail, and the other cues can still make up for it."""

_NEAR, _FAR = 160, 12  # pixels: a plate gains nothing by being wider, and shows no character at the second
_BLUR = 0.045  # in plate widths; a third of a character
_DARKEST = 0.03  # the share of each level that is left
_NOISE = 5  # levels
_GRAINS = 80  # of noise, along a plate
_TURN, _ROLL = np.radians(70), np.radians(35)
_SMALLEST = 8  # pixels


def _strength(title: str, description: str) -> Any:
    return Field(0.0, ge=0, le=1, title=title, description=description)


class Alterations(BaseModel):
    """The strength of each alteration, from 0 for none to 1."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    far: float = _strength("Distance", f"Shrinks the photo, at most until its plate is {_FAR} pixels wide.")
    blurred: float = _strength("Blur", "Puts the photo out of focus, until the characters run together.")
    dark: float = _strength("Darkness", "Dims the photo, and adds a camera's noise.")
    glare: float = _strength("Glare", "Shines a light on the plate, which burns out its characters.")
    tilted: float = _strength("Tilt", "Turns the photo by up to 70° to the side and 35° from level.")
    covered: float = _strength("Cover", "Paints over this share of the plate, from one end.")

    @classmethod
    def parse(cls, words: Iterable[str]) -> "Alterations":
        """From words such as `far` and `dark=0.5`."""
        pairs = [word.partition("=") for word in words]
        try:
            return cls.model_validate(
                {name: value if sign else USUAL_STRENGTH for name, sign, value in pairs}
            )
        except ValidationError as error:
            name, names = error.errors()[0]["loc"][0], ", ".join(cls.model_fields)
            raise SettingsError(
                f"{name}: an alteration is one of {names}, with a strength from 0 to 1, as in dark=0.5"
            ) from None

    def __bool__(self) -> bool:
        return any(strength for _, strength in self)

    def __str__(self) -> str:
        """The words that `parse` takes, with commas between them."""
        return ",".join(f"{name}={strength}" for name, strength in self if strength) or "far=0"

    def describe(self) -> str:
        return ", ".join(f"{name} {strength:g}" for name, strength in self if strength)


UNALTERED = Alterations()


def alter(pixels: Pixels, corners: Floats | None, alterations: Alterations, seed: str) -> Pixels:
    """An altered copy of RGB pixels. `corners` are the plate's, or None if none was found.

    The seed decides the chance parts, such as which end is covered, whatever the strengths are.
    """
    plate = _usual_place(pixels) if corners is None else corners.astype(np.float32)
    width, rng = extent(plate)[0], np.random.default_rng(zlib.crc32(seed.encode()))
    ends, spot, paint = rng.choice([-1, 1], 3), rng.uniform(-0.25, 0.25), rng.integers(40, 160)
    if alterations.covered:
        pixels = _cover(pixels, plate, alterations.covered, ends[0] > 0, int(paint))
    if alterations.glare:
        pixels = _glare(pixels, plate.mean(axis=0) + spot * axes(plate)[0], width, alterations.glare)
    if alterations.tilted:
        pixels = _tilt(pixels, *(alterations.tilted * ends[1:] * (_TURN, _ROLL)))
    if alterations.far:
        pixels, width = _shrink(pixels, width, alterations.far)
    if alterations.blurred:
        pixels = np.asarray(cv2.GaussianBlur(pixels, (0, 0), alterations.blurred * _BLUR * width), np.uint8)
    if alterations.dark:
        pixels = _darken(pixels, width, alterations.dark, rng)
    return pixels


def _usual_place(pixels: Pixels) -> Floats:
    """Where a plate mostly is: all of a crop, or low in the middle of a vehicle."""
    height, width = pixels.shape[:2]
    if is_crop(pixels):
        return frame(width, height)
    return np.asarray(frame(0.24 * width, 0.08 * width) + np.array([0.38 * width, 0.62 * height]), np.float32)


def _cover(pixels: Pixels, plate: Floats, share: float, from_left: bool, level: int) -> Pixels:
    whole, covered = grow(plate, (0.1, 0.1)), pixels.copy()
    start, end = (whole[[0, 3]], whole[[1, 2]])[:: 1 if from_left else -1]
    part = np.vstack([start, (start + share * (end - start))[::-1]])
    cv2.fillConvexPoly(covered, part.round().astype(np.int32), (level, 0.9 * level, 0.8 * level), cv2.LINE_AA)
    return covered


def _glare(pixels: Pixels, centre: Floats, width: float, strength: float) -> Pixels:
    spread = width * (0.15 + 0.2 * strength)
    across, down = (
        np.exp(-0.5 * ((np.arange(side) - middle) / spread) ** 2)
        for side, middle in zip(pixels.shape[1::-1], centre, strict=True)
    )
    light = np.minimum(np.outer(2 * 255 * strength * down, across), 255).astype(np.uint8)
    return np.asarray(cv2.add(pixels, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB)), np.uint8)


def _tilt(pixels: Pixels, turn: float, roll: float) -> Pixels:
    """The whole photo stays in view, on a ground of its mean colour."""
    height, width = pixels.shape[:2]
    x, y = (frame(width, height) - (width / 2, height / 2)).T
    nearness = 1 / (1 + x * np.sin(turn) / (2 * width))  # for a camera two widths away
    points = (x * np.cos(turn) + 1j * y) * nearness * np.exp(1j * roll)
    corners = np.stack([points.real - points.real.min(), points.imag - points.imag.min()], axis=1)
    warp = cv2.getPerspectiveTransform(frame(width, height), corners.astype(np.float32))
    size = np.ceil(corners.max(axis=0)).astype(int).tolist()
    return np.asarray(cv2.warpPerspective(pixels, warp, size, borderValue=cv2.mean(pixels)), np.uint8)


def _shrink(pixels: Pixels, width: float, strength: float) -> tuple[Pixels, float]:
    """Equal steps of strength shrink by equal factors. Also returns the plate's new width."""
    wanted = min(width, _NEAR) ** (1 - strength) * _FAR**strength
    scale = min(max(wanted / width, _SMALLEST / min(pixels.shape[:2])), 1)
    return resize(pixels, round(scale * pixels.shape[1]), round(scale * pixels.shape[0])), scale * width


def _darken(pixels: Pixels, width: float, strength: float, rng: np.random.Generator) -> Pixels:
    rows, columns = (int(side / max(width / _GRAINS, 1)) + 1 for side in pixels.shape[:2])
    noise = resize(rng.standard_normal((rows, columns, 3), np.float32), *pixels.shape[1::-1])
    levels = pixels * np.float32(_DARKEST**strength) + np.float32(_NOISE * strength) * noise
    return np.asarray(levels.round().clip(0, 255), np.uint8)
