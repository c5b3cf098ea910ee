"""Things that come between the camera and a plate."""

import numpy as np

from tools.demo.canvas import BLACK, OPAQUE, Canvas, Colour, Pixels, Point, box_corners, fade, rounded
from tools.demo.chance import clouds, pick
from tools.demo.shots import Shot

_MUD: Colour = (112, 94, 72)
_CARDBOARD: Colour = (170, 134, 90)
_CLOTHS: tuple[Colour, ...] = ((62, 74, 104), (128, 52, 48), (88, 98, 72), (190, 188, 180))
_PAPER: Colour = (214, 210, 198)
_TAPE: Colour = (186, 188, 190)


def obstruct(canvas: Canvas, centre: Point, size: Point, shot: Shot, rng: np.random.Generator) -> None:
    """Dirty or hide the plate at ``centre`` as the shot asks."""
    width, height = size
    if shot.mud:
        _mud(canvas, centre, size, shot.mud, rng)
    if shot.hidden:
        x = centre[0] + pick(rng, [-1, 1]) * width * (1 - shot.hidden) / 2
        _taped_sheet(canvas, (x, centre[1]), (width * shot.hidden, height), _PAPER, rng)
    if shot.covered and rng.random() < 0.5:
        _taped_sheet(canvas, centre, size, _CARDBOARD, rng)
    elif shot.covered:
        _cloth(canvas, centre, size, rng)


def _mud(canvas: Canvas, centre: Point, size: Point, share: float, rng: np.random.Generator) -> None:
    """A splash, thick over that share of the plate's width and thinning into specks around it."""
    width, height = round(size[0] * 2), round(size[1] * 2.2)
    across, down = np.meshgrid(np.linspace(-2, 2, width), np.linspace(-1, 1, height))  # the plate ends at 1
    middle = pick(rng, [-1, 1]) * (1 - share)
    distance = np.hypot((across - middle) / (share + 0.2), down / 0.8)
    roughness = 0.2 * clouds(rng, (width, height), 9) + 0.22 * clouds(rng, (width, height), 40)
    thickness = ((1 - distance + roughness) * 4 + 0.3).clip(0, 1)
    film = 0.6 * (1.25 - distance).clip(0, 1)
    canvas.stencil(
        np.asarray(np.maximum(thickness, film) * OPAQUE, np.uint8), centre, _mottled(_MUD, (8, 24), 0.35, rng)
    )


def _mottled(colour: Colour, cells: tuple[int, int], depth: float, rng: np.random.Generator) -> Pixels:
    """A mesh of one colour, darkened at random by up to ``depth``."""
    return np.asarray(rng.uniform(1 - depth, 1, (*cells, 1)) * colour, np.uint8)


def _taped_sheet(
    canvas: Canvas, centre: Point, size: Point, colour: Colour, rng: np.random.Generator
) -> None:
    corners = box_corners(centre, size[0] + 12, size[1] + 12) + rng.uniform(-3, 3, (4, 2))
    canvas.shade(np.add(corners, (1, 4)), fade(BLACK), opacity=0.5, feather=2)
    canvas.shade(corners, _mottled(colour, (3, 5), 0.2, rng))
    for corner in corners[:2]:
        canvas.line([corner + rng.uniform(-8, -3, 2), corner + rng.uniform(3, 8, 2)], _TAPE, 5)


def _cloth(canvas: Canvas, centre: Point, size: Point, rng: np.random.Generator) -> None:
    corners = box_corners(centre, size[0] + 18, size[1] + 14)
    hem = np.linspace(corners[2], corners[3], 7) + rng.uniform((-2, 0), (2, 12), (7, 2))
    outline, colour = rounded(np.vstack([corners[:2], hem]), 0.06), pick(rng, _CLOTHS)
    canvas.shade(np.add(outline, (1, 4)), fade(BLACK), opacity=0.5, feather=2)
    canvas.shade(outline, _mottled(colour, (2, 16), 0.4, rng))
