"""Lay pictures of one thing exactly over one another, though they were cut out a little differently."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Pixels, unit
from retrieval.photos import resize, to_grey

SHARP = 0.6  # pixels: the blur that a camera and resampling leave on a sharp edge

_LIGHT = (15, 15)  # the window over which lighting and contrast are evened out: about two characters
_RIM = 6  # pixels that count less, since they may show what lies around
_LONGEST_STEP = np.array([[0.2, 0.2, 6], [0.2, 0.2, 6], [0.002, 0.002, 0]])  # keeps any warp invertible
_INVERSE_LINEAR = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
_STEPS = 4  # of Lucas-Kanade; more change no ranking


@dataclass(frozen=True, eq=False)
class Prepared:
    """A picture that is ready to be aligned."""

    pixels: Floats  # (height, width)
    coarse: Floats  # every second one, blurred and weighted, in one row


@dataclass(frozen=True)
class PictureKind:
    """The size at which a kind of picture is compared, and by how many pixels its edges may be off."""

    width: int
    height: int
    across: tuple[int, ...]
    down: tuple[int, ...]

    def prepare(self, picture: Pixels, blur: float = SHARP) -> Prepared:
        """The picture in grey, blurred by `blur` pixels, with its lighting and contrast evened out."""
        grey = resize(to_grey(picture), self.width, self.height).astype(np.float32)
        grey = _blurred(grey, blur)
        detail = grey - cv2.blur(grey, _LIGHT)
        contrast = np.sqrt(np.maximum(cv2.blur(detail * detail, _LIGHT), 0))
        pixels = np.asarray(detail / (contrast + 0.5 * contrast.mean() + 1e-3), np.float32)
        return Prepared(pixels, (_blurred(pixels, 1)[::2, ::2] * self.weights[::2, ::2]).ravel())

    @cached_property
    def places(self) -> Floats:
        """(3, height, width) each pixel's x, y and 1."""
        y, x = np.indices((self.height, self.width), np.float32)
        return np.stack([x, y, np.ones_like(x)])

    @cached_property
    def weights(self) -> Floats:
        """(height, width)"""
        inward = np.minimum(self.places[:2], self.places[:2, ::-1, ::-1])
        return np.asarray((inward / _RIM).clip(0, 1).prod(axis=0))

    @cached_property
    def grid(self) -> Floats:
        """(count, 3, 3) warps that move the four edges, from a picture's pixels to the reference's."""
        return np.array(
            [
                [[wide, 0, left], [0, tall, top], [0, 0, 1]]
                for (tall, top), (wide, left) in product(
                    _stretches(self.height, self.down), _stretches(self.width, self.across)
                )
            ]
        )

    @cached_property
    def _samplers(self) -> tuple[Floats, Floats]:
        return _sampler(self.height, self.down), _sampler(self.width, self.across)

    def under_grid(self, picture: Floats) -> Floats:
        """(warps, pixels) every second pixel of a picture under each warp of the grid, weighted."""
        rows, columns = self._samplers
        warped = (rows @ picture @ columns.T).reshape(
            len(self.down) ** 2, self.height // 2, -1, self.width // 2
        )
        return np.asarray(warped.swapaxes(1, 2) * self.weights[::2, ::2]).reshape(len(self.grid), -1)


class Registration:
    """Aligns prepared pictures with one of them: the best of a grid of warps, then Lucas-Kanade steps."""

    def __init__(self, kind: PictureKind, picture: Prepared) -> None:
        self.kind, self.reference = kind, picture.pixels
        self._variants = unit(kind.under_grid(_blurred(self.reference, 1)))
        down, across = np.gradient(self.reference)
        # How the picture changes with each of a homography's eight numbers, and with its contrast.
        slopes = np.array([across, down, -across * kind.places[0] - down * kind.places[1]], float)
        changes = (slopes[:, None] * kind.places).reshape(9, -1)
        changes[8] = self.reference.ravel()
        weighted = changes * kind.weights.ravel()
        self._solver = (np.linalg.inv(weighted @ changes.T + 1e-3 * np.eye(9)) @ weighted).astype(np.float32)

    def align(self, pictures: list[Prepared]) -> tuple[Floats, Floats]:
        """Warp each picture onto the reference, and invert it if it is that one's negative.

        Returns them as (count, height, width), and the (count, 3, 3) warps from its pixels to theirs.
        """
        correlations = np.array([picture.coarse for picture in pictures]) @ self._variants.T
        best = np.abs(correlations).argmax(axis=1)
        signs = np.sign(correlations[np.arange(len(pictures)), best])[:, None]
        warps = np.linalg.inv(self.kind.grid[best])
        for _ in range(_STEPS):
            solution = signs * (_warp_all(pictures, warps).reshape(len(pictures), -1) @ self._solver.T)
            steps = (solution / np.maximum(solution[:, 8:], 0.5)).reshape(-1, 3, 3)
            warps = warps @ np.linalg.inv(np.eye(3) + steps.clip(-_LONGEST_STEP, _LONGEST_STEP))
        return signs[..., None] * _warp_all(pictures, warps), warps

    def overlay(self, picture: Pixels, blur: float) -> Pixels:
        """A picture laid over the reference, at its own size and in its own colours."""
        (warp,) = self.align([self.kind.prepare(picture, blur)])[1]
        scale = np.diag([picture.shape[1] / self.kind.width, picture.shape[0] / self.kind.height, 1])
        return _warp(picture, scale @ warp @ np.linalg.inv(scale))


def _blurred(picture: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), sigma), np.float32)


def _stretches(side: int, shifts: tuple[int, ...]) -> list[tuple[float, int]]:
    """The scale and the offset of each way to shift both ends of a side."""
    return [(1 + (end - start) / side, start) for start, end in product(shifts, shifts)]


def _sampler(side: int, shifts: tuple[int, ...]) -> Floats:
    """(stretches * side / 2, side) the matrix that interpolates every second pixel under each stretch."""
    places = np.ravel([scale * np.arange(0, side, 2) + offset for scale, offset in _stretches(side, shifts)])
    return np.asarray((1 - np.abs(places.clip(0, side - 1)[:, None] - np.arange(side))).clip(0), np.float32)


def _warp(picture: Array, warp: Floats, out: Array | None = None) -> Array:
    return cv2.warpPerspective(
        picture, warp, picture.shape[1::-1], out, _INVERSE_LINEAR, cv2.BORDER_REPLICATE
    )


def _warp_all(pictures: list[Prepared], warps: Floats) -> Floats:
    warped = np.empty((len(pictures), *pictures[0].pixels.shape), np.float32)
    for picture, warp, out in zip(pictures, warps, warped, strict=True):
        _warp(picture.pixels, warp, out)
    return warped
