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
_STEPS = 4  # of Lucas-Kanade; more change no ranking


@dataclass(frozen=True)
class PictureKind:
    """The size at which a kind of picture is compared, and by how many pixels its edges may be off."""

    width: int
    height: int
    across: tuple[int, ...]
    down: tuple[int, ...]

    def prepare(self, picture: Pixels, blur: float = SHARP) -> Floats:
        """(height, width) grey, blurred by `blur` pixels, with its lighting and contrast evened out."""
        grey = resize(to_grey(picture), self.width, self.height).astype(np.float32)
        grey = _blurred(grey, blur)
        detail = grey - cv2.blur(grey, _LIGHT)
        contrast = np.sqrt(np.maximum(cv2.blur(detail * detail, _LIGHT), 0))
        return np.asarray(detail / (contrast + 0.5 * contrast.mean() + 1e-3), np.float32)

    @cached_property
    def places(self) -> Floats:
        """(height, width, 3) each pixel's x, y and 1."""
        y, x = np.indices((self.height, self.width), np.float32)
        return np.stack([x, y, np.ones_like(x)], axis=-1)

    @cached_property
    def weights(self) -> Floats:
        """(height, width)"""
        inward = np.minimum(self.places[..., :2], self.places[::-1, ::-1, :2])
        return np.asarray((inward / _RIM).clip(0, 1).prod(axis=-1))

    @cached_property
    def grid(self) -> tuple[Floats, Floats, Floats]:
        """(count, 3, 3) warps that move the four edges, and the x and y of every second pixel under each."""
        warps = np.array(
            [
                [
                    [1 + (right - left) / self.width, 0, left],
                    [0, 1 + (bottom - top) / self.height, top],
                    [0, 0, 1],
                ]
                for left, right, top, bottom in product(self.across, self.across, self.down, self.down)
            ]
        )
        x, y = (warps[:, axis].astype(np.float32) @ self.places[::2, ::2].reshape(-1, 3).T for axis in (0, 1))
        return warps, x, y


class Registration:
    """Aligns prepared pictures with one of them: the best of a grid of warps, then Lucas-Kanade steps."""

    def __init__(self, kind: PictureKind, reference: Floats) -> None:
        self.kind, self.reference = kind, reference
        warped = cv2.remap(
            _blurred(reference, 1), *kind.grid[1:], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        self._variants = unit(warped * kind.weights[::2, ::2].ravel())
        down, across = np.gradient(reference)
        # How the picture changes with each of a homography's eight numbers, and with its contrast.
        x, y = kind.places[..., 0], kind.places[..., 1]
        slopes = np.dstack([across, down, -across * x - down * y])
        changes = (slopes[..., None] * kind.places[..., None, :]).reshape(-1, 9).astype(float)
        changes[:, 8] = reference.ravel()
        weighted = changes.T * kind.weights.ravel()
        self._solver = (np.linalg.inv(weighted @ changes + 1e-3 * np.eye(9)) @ weighted).astype(np.float32)

    def align(self, pictures: list[Floats]) -> tuple[Floats, Floats]:
        """Warp each picture onto the reference, and invert it if it is that one's negative.

        Returns them as (count, height, width), and the (count, 3, 3) warps from its pixels to theirs.
        """
        coarse = (
            np.array([_blurred(picture, 1)[::2, ::2] for picture in pictures]) * self.kind.weights[::2, ::2]
        )
        correlations = coarse.reshape(len(pictures), -1) @ self._variants.T
        best = np.abs(correlations).argmax(axis=1)
        signs = np.sign(correlations[np.arange(len(pictures)), best])[:, None, None]
        warps = np.linalg.inv(self.kind.grid[0][best])
        for _ in range(_STEPS):
            solution = (signs * _warp_all(pictures, warps)).reshape(len(pictures), -1) @ self._solver.T
            steps = np.eye(3) + (solution / solution[:, 8:].clip(0.5)).reshape(-1, 3, 3).clip(
                -_LONGEST_STEP, _LONGEST_STEP
            )
            warps = warps @ np.linalg.inv(steps)
        return signs * _warp_all(pictures, warps), warps

    def overlay(self, picture: Pixels, blur: float) -> Pixels:
        """A picture laid over the reference, at its own size and in its own colours."""
        (warp,) = self.align([self.kind.prepare(picture, blur)])[1]
        scale = np.diag([picture.shape[1] / self.kind.width, picture.shape[0] / self.kind.height, 1])
        return _warp(picture, scale @ warp @ np.linalg.inv(scale))


def _blurred(picture: Floats, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), sigma), np.float32)


def _warp(picture: Array, warp: Floats) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(
        picture, warp, picture.shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE
    )


def _warp_all(pictures: list[Floats], warps: Floats) -> Floats:
    return np.array(list(map(_warp, pictures, warps)))
