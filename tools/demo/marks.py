"""What tells a vehicle from its look-alikes: stickers, clutter, lettering and scratches."""

import cv2
import numpy as np

from tools.demo.canvas import AMBER, BLACK, PLASTIC, WHITE, Canvas, Colour, Point, box, fade, mix, oval
from tools.demo.chance import pick
from tools.demo.lettering import text_mask
from tools.demo.vehicles import CARS, Profile, Vehicle, View

_STICKER_COLOURS: tuple[Colour, ...] = (
    (214, 214, 204),
    (212, 186, 70),
    (84, 158, 112),
    (92, 142, 200),
    (192, 70, 62),
    (206, 206, 214),
)
_SKINS: tuple[Colour, ...] = ((150, 116, 96), (124, 90, 70), (92, 66, 52))
_DESTINATIONS = ("HARBOUR", "AIRPORT", "OLD TOWN", "STATION", "HILLSIDE", "MARKET")
_TRADES = ("BAKERY", "FLOWERS", "PARCELS", "TIMBER", "LAUNDRY", "FRUIT", "REMOVALS")
_PRINT_CELLS = (4, 5)


def draw_marks(canvas: Canvas, vehicle: Vehicle, view: View, profile: Profile) -> None:
    """Add the vehicle's own details, which are the same in each of its photos."""
    _signs(canvas, vehicle, view, profile)
    owner = np.random.default_rng([vehicle.marks, view == "front"])
    if view == "front":
        _cabin(canvas, profile, owner)
        _windscreen_stickers(canvas, vehicle, profile, owner)
    else:
        for x in owner.choice(np.linspace(-0.75, 0.75, 7), owner.integers(2, 5), replace=False):
            _sticker(canvas, (x * profile.roof, profile.window_bottom - owner.uniform(18, 40)), owner)
    _scratches(canvas, vehicle.paint, profile, owner)
    if owner.random() < 0.4:
        _sticker(canvas, (pick(owner, [-1, 1]) * owner.uniform(84, 120), profile.plate - 18), owner)


def _signs(canvas: Canvas, vehicle: Vehicle, view: View, profile: Profile) -> None:
    """Lettering that a plate reader must not take for the plate."""
    owner = np.random.default_rng([vehicle.marks, 2])
    if vehicle.body == "bus":
        centre = (0, profile.window_top + 26)
        route = f"{owner.integers(2, 99)}  {pick(owner, _DESTINATIONS)}"
        canvas.fill(box(centre, 280, 40), BLACK)
        canvas.stencil(text_mask(route, 22, 250), centre, fade(AMBER))
    elif vehicle.body == "truck":
        centre = (0, 74) if view == "front" else (0, profile.window_top + 44)
        ink = mix(pick(owner, _STICKER_COLOURS), BLACK, 0.55)
        canvas.stencil(text_mask(pick(owner, _TRADES), 20 if view == "front" else 40, 300), centre, fade(ink))


def _cabin(canvas: Canvas, profile: Profile, owner: np.random.Generator) -> None:
    """The driver, the dashboard and what lies on it, and the wipers."""
    x, sill = profile.waist * 0.43, profile.window_bottom
    shirt = mix(pick(owner, _STICKER_COLOURS), BLACK, owner.uniform(0.2, 0.7))
    canvas.shade(box((x, sill - 34), 60, 40, 0.25), fade(shirt, mix(shirt, BLACK, 0.5)), 0.6, feather=2)
    canvas.shade(oval((x, sill - 66), 25, 30), fade(BLACK, *[pick(owner, _SKINS)] * 2), 0.75, feather=1)
    canvas.line([(x + 18, sill - 52), (x - 14, sill - 20)], BLACK, 3)
    canvas.line(oval((x, sill - 22), 54, 26), BLACK, 3, closed=True)
    canvas.shade(box((0, sill - 11), 2 * profile.waist - 36, 18, 0.2), fade((52, 57, 63), (26, 29, 33)))
    for position in owner.uniform(-0.75, 0.3, owner.integers(1, 4)):
        _sticker(canvas, (position * profile.waist, sill - owner.uniform(15, 22)), owner, squash=0.6)
    for pivot in (-0.55 * profile.waist, 0.1 * profile.waist):
        canvas.line([(pivot, sill + 3), (pivot + 40, sill - 5), (pivot + 92, sill - 8)], BLACK, 2)


def _windscreen_stickers(
    canvas: Canvas, vehicle: Vehicle, profile: Profile, owner: np.random.Generator
) -> None:
    top = profile.window_top + (64 if vehicle.body == "bus" else 18)
    for place in range(owner.integers(2, 5)):
        column, row = divmod(place, 2)
        centre = (24 - profile.roof + 25 * column - 5 * row, top + 24 * row + owner.uniform(-2, 2))
        _sticker(canvas, centre, owner)
    if vehicle.body in CARS:
        canvas.fill(box((0, top), 40, 13, 0.2), BLACK)
    if owner.random() < 0.6:
        charm = (0, top + owner.uniform(26, 40))
        canvas.line([(0, top), charm], PLASTIC)
        canvas.fill(oval(charm, 12, 17, owner.integers(3, 7).item()), pick(owner, _STICKER_COLOURS))


def _sticker(canvas: Canvas, centre: Point, owner: np.random.Generator, squash: float = 1.0) -> None:
    """A label with a random print, which gives keypoints that no other vehicle has."""
    width, height = owner.uniform(17, 24) / squash, owner.uniform(16, 21) * squash
    colour = pick(owner, _STICKER_COLOURS)
    canvas.fill(box(centre, width, height, pick(owner, [0.04, 0.1, 0.25])), colour)
    cells = (owner.random(_PRINT_CELLS) < 0.45).astype(np.uint8) * 255
    pattern = cv2.resize(cells, (round(width * 0.72), round(height * 0.68)), interpolation=cv2.INTER_CUBIC)
    canvas.stencil(np.asarray(pattern, np.uint8), centre, fade(mix(colour, BLACK, 0.8)))


def _scratches(canvas: Canvas, paint: Colour, profile: Profile, owner: np.random.Generator) -> None:
    scuffed = mix(paint, WHITE if sum(paint) < sum(WHITE) / 2 else BLACK, 0.4)
    for _ in range(owner.integers(2, 5)):
        start = owner.uniform((-120, profile.window_bottom + 18), (120, profile.nose))
        canvas.line(start + np.cumsum(owner.uniform((-1, -3), (7, 3), (4, 2)), axis=0), scuffed)
