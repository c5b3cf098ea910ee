"""A transparent sheet for painting smooth, shaded, mostly symmetric shapes.

Positions are in pixels: x from the centre line, y down from the top.
"""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Pixels = NDArray[np.uint8]
Points = NDArray[np.float64]
Point = tuple[float, float]
Colour = tuple[int, int, int]

WIDTH, HEIGHT = 480, 512
SIDES = (-1, 1)
BLACK: Colour = (14, 15, 17)
WHITE: Colour = (240, 240, 236)
CHROME: Colour = (196, 201, 208)
PLASTIC: Colour = (38, 40, 44)
AMBER: Colour = (235, 150, 40)

_SUBPIXEL_BITS = 4
OPAQUE = 255


def rounded(points: ArrayLike, softness: float = 0.25) -> Points:
    """A closed outline with its corners cut again and again (Chaikin's method); 0.25 is the roundest."""
    outline = np.asarray(points, np.float64)
    for cut in (softness, 0.25, 0.25):
        step = cut * (np.concatenate([outline[1:], outline[:1]]) - outline)
        outline = np.hstack([outline + step, outline + step * (1 / cut - 1)]).reshape(-1, 2)
    return outline


def on_side(points: ArrayLike, side: int) -> Points:
    """A right-hand shape, on the left (-1) or the right (1)."""
    return np.asarray(points, np.float64) * (side, 1)


def symmetric(right_half: ArrayLike, softness: float = 0.25) -> Points:
    """The rounded outline of which these points, from top to bottom, are the right half."""
    return rounded(np.vstack([on_side(right_half, 1), on_side(right_half, -1)[::-1]]), softness)


def box(centre: Point, width: float, height: float, softness: float = 0.08) -> Points:
    """A rectangle with rounded corners."""
    return rounded(box_corners(centre, width, height), softness)


def box_corners(centre: Point, width: float, height: float) -> Points:
    """A rectangle's corners, clockwise from the top left."""
    x, y = centre
    left, right, top, bottom = x - width / 2, x + width / 2, y - height / 2, y + height / 2
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def oval(centre: Point, width: float, height: float, corners: int = 24) -> Points:
    """An ellipse; with few corners, a polygon that stands on one of them."""
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False)
    return np.column_stack([np.sin(angles) * width / 2, np.cos(angles) * height / 2]) + centre


def arch(half_width: float, y: float, sag: float) -> Points:
    """A line across the centre whose middle hangs ``sag`` below its ends."""
    across = np.linspace(-1, 1, 17)
    return np.column_stack([across * half_width, y + sag * (1 - across**2)])


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    """The colour moved a share of the way to the other."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def fade(*colours: Colour) -> list[list[Colour]]:
    """A colour mesh that runs through these colours from top to bottom."""
    return [[colour] for colour in colours]


def _blend(target: Pixels, source: ArrayLike, mask: ArrayLike, opacity: float = 1.0) -> None:
    """Lay the source over the target, in place, as far as the mask (0 to 255) lets it through."""
    weight = np.asarray(mask, np.float32) * np.float32(opacity / OPAQUE)
    target[:] = cv2.blendLinear(np.asarray(source), target, weight, 1 - weight)


@dataclass
class Canvas:
    """RGBA pixels, with colour premultiplied by alpha so that warping leaves no fringes."""

    pixels: Pixels = field(default_factory=lambda: np.zeros((HEIGHT, WIDTH, 4), np.uint8))

    def fill(self, outline: Points, colour: Colour) -> None:
        """Fill with one flat colour."""
        cv2.fillPoly(self.pixels, [_fixed(outline)], (*colour, OPAQUE), cv2.LINE_AA, _SUBPIXEL_BITS)

    def line(self, points: ArrayLike, colour: Colour, width: int = 1, closed: bool = False) -> None:
        """Join the points with a smooth-edged line."""
        ink = (*colour, OPAQUE)
        cv2.polylines(self.pixels, [_fixed(points)], closed, ink, width, cv2.LINE_AA, _SUBPIXEL_BITS)

    def shade(self, outline: Points, mesh: ArrayLike, opacity: float = 1.0, feather: int = 0) -> None:
        """Fill with a mesh: a small grid of colours, (rows, columns, 3), stretched over the outline."""
        corner = np.floor(outline.min(axis=0)) - 1 - feather
        width, height = (np.ceil(outline.max(axis=0) - corner) + 2 + feather).astype(int)
        mask = np.zeros((height, width), np.uint8)
        inside = np.rint((outline - corner) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillPoly(mask, [inside], (OPAQUE,), cv2.LINE_AA, _SUBPIXEL_BITS)
        if feather:
            cv2.blur(mask, (2 * feather + 1, 2 * feather + 1), dst=mask)
        self._lay(np.asarray(mesh, np.uint8), mask, (corner[0], corner[1]), opacity)

    def stencil(self, mask: Pixels, centre: Point, mesh: ArrayLike, opacity: float = 1.0) -> None:
        """Paint a mesh, or a whole picture, through a mask."""
        height, width = mask.shape
        self._lay(np.asarray(mesh, np.uint8), mask, (centre[0] - width / 2, centre[1] - height / 2), opacity)

    def _lay(self, mesh: Pixels, mask: Pixels, corner: Point, opacity: float) -> None:
        height, width = mask.shape
        left, top = round(corner[0]) + WIDTH // 2, round(corner[1])
        target = self.pixels[max(top, 0) : top + height, max(left, 0) : left + width]
        colours = cv2.resize(cv2.cvtColor(mesh, cv2.COLOR_RGB2RGBA), (width, height))
        visible = np.s_[max(-top, 0) : HEIGHT - top, max(-left, 0) : WIDTH - left]
        _blend(target, colours[visible], mask[visible], opacity)


def _fixed(points: ArrayLike) -> NDArray[np.int32]:
    """Canvas positions as the fixed-point pixel positions that OpenCV draws."""
    positions = np.add(np.asarray(points, np.float64), (WIDTH // 2, 0))
    return np.asarray(np.rint(positions * 2**_SUBPIXEL_BITS), np.int32)
