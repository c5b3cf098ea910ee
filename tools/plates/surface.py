"""A plane seen in perspective, to draw on in its own units."""

from dataclasses import dataclass

import cv2
import numpy as np

from retrieval.arrays import Array, Floats
from retrieval.features.regions import corners_of
from tools.plates.chance import Colour
from tools.plates.painting import Box, blank, blend, shrunk

_ANGLES = np.linspace(0, 2 * np.pi, 24, endpoint=False) + np.pi / 24
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)


def box_corners(box: Box) -> Floats:
    return np.asarray(corners_of(np.array([box], np.float32))[0], np.float32, order="C")


def around(x: float, y: float, width: float, height: float) -> Box:
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def rounded(box: Box, roundness: float, taper: float = 0) -> Floats:
    """An outline in a box: a rectangle at roundness 0, an ellipse at 1. `taper` narrows its top."""
    left, top, right, bottom = box
    unit = np.sign(_CIRCLE) * np.abs(_CIRCLE) ** roundness
    unit[:, 0] *= 1 + taper * (unit[:, 1] - 1) / 2
    return np.asarray((unit + 1) * ((right - left) / 2, (bottom - top) / 2) + (left, top))


@dataclass(frozen=True)
class Surface:
    pixels: Array
    homography: Floats  # (3, 3), from the plane to the pixels

    def project(self, points: Floats) -> Floats:
        """Points of the plane, (n, 2), in pixels."""
        mapped = points @ self.homography[:, :2].T + self.homography[:, 2]
        return np.asarray(mapped[:, :2] / np.maximum(mapped[:, 2:], 0.1), np.float32)

    def moved(self, x: float, y: float, scale: float = 1) -> "Surface":
        return Surface(self.pixels, self.homography @ np.array([[scale, 0, x], [0, scale, y], [0, 0, 1]]))

    def _fixed(self, points: Floats) -> Floats:
        """Pixel positions in sixteenths, as OpenCV draws them."""
        return (self.project(points) * 16 - 8).astype(np.int32)

    def fill(self, outline: Floats, colour: Colour) -> None:
        cv2.fillConvexPoly(self.pixels, self._fixed(outline), colour, cv2.LINE_AA, 4)

    def lines(self, paths: Floats, colour: Colour, thickness: float, closed: bool = False) -> None:
        """Draw paths, (paths, points, 2)."""
        scale = abs(np.linalg.det(self.homography[:2, :2])) ** 0.5
        points = list(self._fixed(paths.reshape(-1, 2)).reshape(paths.shape))
        width = max(1, round(thickness * scale))
        cv2.polylines(self.pixels, points, closed, colour, width, cv2.LINE_AA if width < 3 else cv2.LINE_8, 4)

    def paste(self, picture: Array | Colour, box: Box, mask: Array | None = None) -> None:
        """Lay a picture or a colour over a box, through a mask if there is one."""
        corners = self.project(box_corners(box))
        left, top, width, height = cv2.boundingRect(corners)
        part = self.pixels[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
        if not part.size:
            return
        size = (part.shape[1], part.shape[0])
        corners = corners - np.array((max(left, 0), max(top, 0)), np.float32)
        extent = np.hypot(*(corners[[1, 3]] - corners[0]).T)

        def warped(source: Array, border: int) -> Array:
            source = shrunk(source, *extent)
            frame = box_corners((0, 0, source.shape[1], len(source)))
            warp = cv2.getPerspectiveTransform(frame - 0.5, corners - 0.5)
            return cv2.warpPerspective(source, warp, size, borderMode=border)

        if mask is None:
            mask = np.full((max(2, int(min(extent[1], 99))), max(2, int(min(extent[0], 199)))), 255, np.uint8)
        colours = (
            blank(*size, picture) if isinstance(picture, tuple) else warped(picture, cv2.BORDER_REPLICATE)
        )
        blend(part, colours, warped(mask, cv2.BORDER_CONSTANT))
