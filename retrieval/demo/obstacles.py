"""Things that come between the camera and a plate."""

import numpy as np

from retrieval.demo.canvas import BLACK, Canvas, Colour, Point, box_corners, fade, mix, rounded
from retrieval.demo.chance import clouds, pick
from retrieval.demo.shots import Shot

_MUD = [[(104, 84, 60), (84, 66, 46), (112, 92, 66)], [(72, 56, 40), (92, 74, 52), (66, 52, 38)]]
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


def _mud(canvas: Canvas, centre: Point, size: Point, amount: float, rng: np.random.Generator) -> None:
    """Splashes that thin out beyond the plate."""
    width, height = round(size[0] * 1.8), round(size[1] * 2)
    splashes = sum(clouds(rng, (width, height), cells) * weight for cells, weight in ((7, 0.7), (22, 0.35)))
    across, down = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    depth = splashes + 1.7 * (amount - 0.5) - 2.2 * (across**4 + down**4)
    canvas.stencil(np.asarray((depth * 4 + 0.6).clip(0, 1) * 255, np.uint8), centre, _MUD)


def _taped_sheet(
    canvas: Canvas, centre: Point, size: Point, colour: Colour, rng: np.random.Generator
) -> None:
    corners = box_corners(centre, size[0] + 12, size[1] + 12) + rng.uniform(-3, 3, (4, 2))
    canvas.shade(np.add(corners, (1, 4)), fade(BLACK), opacity=0.5, feather=2)
    canvas.shade(
        corners, [[mix(colour, BLACK, shade) for shade in row] for row in rng.uniform(0, 0.2, (3, 5))]
    )
    for corner in corners[:2]:
        canvas.line([corner + rng.uniform(-8, -3, 2), corner + rng.uniform(3, 8, 2)], _TAPE, 5)


def _cloth(canvas: Canvas, centre: Point, size: Point, rng: np.random.Generator) -> None:
    corners = box_corners(centre, size[0] + 18, size[1] + 14)
    hem = np.linspace(corners[2], corners[3], 7) + rng.uniform((-2, 0), (2, 12), (7, 2))
    outline, colour = rounded(np.vstack([corners[:2], hem]), 0.06), pick(rng, _CLOTHS)
    folds = rng.uniform(0, 0.45, 16) * np.array([[0.4], [1.0]])
    canvas.shade(np.add(outline, (1, 4)), fade(BLACK), opacity=0.5, feather=2)
    canvas.shade(outline, [[mix(colour, BLACK, shade) for shade in row] for row in folds])
