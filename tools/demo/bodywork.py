"""A vehicle's painted shell and its glass."""

import math

import cv2
import numpy as np

from tools.demo.canvas import (
    BLACK,
    CHROME,
    PLASTIC,
    SIDES,
    Canvas,
    Colour,
    Pixels,
    Points,
    arch,
    box,
    fade,
    mix,
    on_side,
    oval,
    rounded,
    symmetric,
)
from tools.demo.chance import pick
from tools.demo.vehicles import CARS, GROUND, Profile, Vehicle, View

SKY: Colour = (214, 226, 240)
_GLASS = fade((74, 92, 106), (40, 52, 62), (24, 30, 36), (20, 24, 28))
_STRIPES: tuple[Colour, ...] = ((214, 214, 210), (170, 40, 40), (36, 84, 150), (40, 42, 48))
_STRIPE_CONTRAST = 120
_SEAT: Colour = (12, 14, 18)

# How each panel catches the light, from its centre line (left) to its edge (right) and from top to
# bottom. Above zero it mirrors that share of the sky; below zero it lies in that much shadow.
_SHELL_LIGHT = [
    [0.1, 0.1, 0.1, 0.0, -0.2, -0.4],
    [0.0, 0.0, 0.0, 0.1, 0.0, -0.4],
    [0.0, 0.0, 0.0, 0.1, 0.2, -0.35],
    [0.05, 0.05, 0.05, 0.1, 0.15, -0.3],
    [-0.1, -0.1, -0.12, -0.15, -0.2, -0.5],
    [-0.4, -0.4, -0.4, -0.45, -0.5, -0.7],
]
_ROOF_LIGHT = [[0.42, 0.42, 0.36, 0.1], [0.3, 0.3, 0.26, 0.08], [0.12, 0.12, 0.1, -0.1]]
_BONNET_LIGHT = [
    [0.38, 0.36, 0.3, 0.18, 0.0],
    [0.3, 0.28, 0.24, 0.2, 0.02],
    [0.16, 0.14, 0.1, 0.14, 0.05],
    [0.0, -0.02, -0.06, -0.08, -0.1],
]
_BUMPER_LIGHT = [[0.25, 0.25, 0.2, -0.1], [-0.1, -0.1, -0.15, -0.4], [-0.4, -0.4, -0.45, -0.65]]


def draw_bodywork(canvas: Canvas, vehicle: Vehicle, view: View, profile: Profile) -> None:
    """Everything from the tyres to the roof, from the farthest part to the nearest."""
    model = np.random.default_rng([vehicle.model, 1])
    _tyres(canvas, profile)
    if vehicle.body == "truck":
        _cargo_box(canvas, profile, view)
    if (vehicle.body, view) == ("truck", "rear"):
        return
    softness = 0.25 if vehicle.body in CARS else 0.14
    _shell(canvas, vehicle.paint, profile, softness)
    _roof(canvas, vehicle, profile, model)
    if vehicle.body in CARS or (vehicle.body, view) == ("van", "front"):
        _bonnet(canvas, vehicle.paint, profile, model)
    else:
        _livery(canvas, vehicle.paint, profile, model)
    _window(canvas, profile, softness)
    _mirrors(canvas, vehicle, profile)


def window_outline(profile: Profile, softness: float = 0.2) -> Points:
    """The windscreen or the rear window."""
    top, bottom, roof, waist = profile.window_top, profile.window_bottom, profile.roof, profile.waist
    half = [(roof / 2, top - 3), (roof - 3, top + 1), (waist - 2, bottom - 7), (waist / 2, bottom + 7)]
    return symmetric(half, softness / 2)


def _lit(paint: Colour, light: list[list[float]]) -> Pixels:
    """The mesh of a glossy panel, from the light on its right half."""
    grid = np.hstack([np.fliplr(light), light])
    share = cv2.resize(grid, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)[..., np.newaxis]
    highlight = np.maximum(SKY, np.add(paint, 60))
    colours = paint + np.abs(share) * (np.where(share > 0, highlight, BLACK) - paint)
    return np.asarray(colours.clip(0, 255), np.uint8)


def _tyres(canvas: Canvas, profile: Profile) -> None:
    canvas.fill(box((0, GROUND - 10), 2 * profile.hips - 60, 36), BLACK)
    for side in SIDES:
        canvas.fill(box((side * (profile.hips - 30), GROUND - 24), 50, 92, 0.2), (20, 20, 22))


def _cargo_box(canvas: Canvas, profile: Profile, view: View) -> None:
    """A truck's ribbed box: above the cab from the front, and all there is to see from the rear."""
    half, edge = profile.hips + 8, 56 if view == "front" else profile.window_top
    bottom = 300 if view == "front" else profile.nose
    lid = symmetric([(half - 20, 8), (half, edge)], 0.02)
    canvas.shade(lid, fade((226, 230, 234), (200, 204, 208)))
    canvas.shade(symmetric([(half, edge), (half - 4, bottom)], 0.02), fade((186, 190, 194), (126, 130, 136)))
    for x in np.linspace(16 - half, half - 16, 13):
        canvas.line([(x, edge + 6), (x, bottom - 6)], (112, 116, 122))
    canvas.line(arch(half - 2, edge, 0), (96, 100, 106), 2)
    if view == "rear":
        canvas.shade(
            box((0, (bottom + GROUND) / 2 - 4), 2 * half - 20, GROUND - bottom), fade(BLACK, PLASTIC)
        )
        canvas.line([(0, edge), (0, bottom)], PLASTIC, 2)
        for side in SIDES:
            canvas.line([(side * 34, edge + 8), (side * 34, bottom - 6)], CHROME, 3)
            canvas.line([(side * 34, bottom - 50), (side * 70, bottom - 50)], PLASTIC, 4)


def _shell(canvas: Canvas, paint: Colour, profile: Profile, softness: float) -> None:
    top, roof, waist, hips = profile.roof_top, profile.roof, profile.waist, profile.hips
    shoulder = (min(waist + 24, hips), profile.window_bottom - 22)
    chin = [(hips, GROUND - 20), (hips - 50, GROUND)]
    half = [(roof / 2, top - 3), (roof + 2, top), (roof + 16, profile.window_top - 10), shoulder]
    canvas.shade(symmetric([*half, (hips + 2, profile.nose), *chin], softness), _lit(paint, _SHELL_LIGHT))
    crest = GROUND - 84
    bumper = symmetric([(hips / 2, crest + 8), (hips, crest - 14), (hips - 2, GROUND - 22), chin[1]], 0.12)
    canvas.shade(bumper, _lit(paint, _BUMPER_LIGHT), opacity=0.85, feather=1)
    if waist - roof > 22:  # only a cabin that narrows upwards shows its side windows
        glass = [(roof + 5, top + 30), (roof + 14, profile.window_top - 6), (shoulder[0] - 6, shoulder[1])]
        for side in SIDES:
            canvas.fill(on_side(rounded([*glass, (waist + 9, shoulder[1] + 6)], 0.1), side), (24, 30, 36))


def _roof(canvas: Canvas, vehicle: Vehicle, profile: Profile, model: np.random.Generator) -> None:
    top, bottom, half = profile.roof_top, profile.window_top, profile.roof
    seam = mix(vehicle.paint, BLACK, 0.4)
    canvas.shade(
        symmetric([(half - 10, top), (half, bottom)], 0.1), _lit(vehicle.paint, _ROOF_LIGHT), feather=2
    )
    if vehicle.body not in CARS:
        for x in np.linspace(-0.7, 0.7, model.integers(4, 8)) * half:
            canvas.line([(x * 0.94, top + 8), (x, bottom - 16)], seam)
        return
    for side in SIDES:
        rail = on_side([(half - 18, top + 6), (half - 10, bottom - 6)], side)
        canvas.line(rail, *((PLASTIC, 4) if vehicle.body == "suv" else (seam, 1)))
    if model.random() < 0.5:
        sunroof = symmetric([(half * 0.55, bottom - 46), (half * 0.58, bottom - 18)], 0.08)
        canvas.shade(sunroof, fade((104, 122, 138), (30, 38, 46)))
        canvas.line(sunroof, BLACK, closed=True)


def _bonnet(canvas: Canvas, paint: Colour, profile: Profile, model: np.random.Generator) -> None:
    top, nose, waist = profile.window_bottom, profile.nose, profile.waist
    half = [(waist + 4, top - 10), (waist + 6, (top + nose) / 2), (waist - 16, nose - 6), (50, nose + 6)]
    outline = symmetric(half, 0.18)
    canvas.shade(outline, _lit(paint, _BONNET_LIGHT))
    canvas.line(outline, mix(paint, BLACK, 0.45), closed=True)
    start, end = model.uniform(70, 120), model.uniform(34, 76)
    crease = [(start, top + 10), (start + 14, top + 10), (end + 10, nose - 24), (end, nose - 4)]
    for side in SIDES:
        canvas.shade(on_side(crease, side), fade(BLACK), opacity=0.22, feather=3)
        canvas.shade(on_side(np.subtract(crease, (9, 0)), side), fade(SKY), opacity=0.25, feather=2)


def _livery(canvas: Canvas, paint: Colour, profile: Profile, model: np.random.Generator) -> None:
    """Stripes across a flat face, where a car has its bonnet."""
    stripe = pick(model, [colour for colour in _STRIPES if math.dist(colour, paint) > _STRIPE_CONTRAST])
    for drop, width in ((10, 7), (20, 2)):
        canvas.line(arch(profile.hips - 10, profile.window_bottom + drop - 4, 9), stripe, width)


def _window(canvas: Canvas, profile: Profile, softness: float) -> None:
    outline = window_outline(profile, softness)
    canvas.shade(outline, _GLASS)
    for side in SIDES:
        x, y = side * profile.waist * 0.43, profile.window_bottom
        canvas.shade(box((x, y - 34), 72, 52, 0.25), fade(_SEAT), opacity=0.6, feather=2)
        canvas.shade(oval((x, y - 68), 36, 26), fade(_SEAT), opacity=0.6, feather=2)
    canvas.line(outline, BLACK, 3, closed=True)


def _mirrors(canvas: Canvas, vehicle: Vehicle, profile: Profile) -> None:
    is_car = vehicle.body in CARS
    paint, (width, height) = (vehicle.paint, (38, 24)) if is_car else (PLASTIC, (22, 50))
    x, y = profile.waist + 36, min(profile.window_bottom - 26, 196)
    for side in SIDES:
        canvas.line(on_side([(x - 26, y + 14), (x, y + 6)], side), BLACK, 5)
        shell = box((side * x, y), width, height, 0.25)
        canvas.shade(shell, fade(mix(paint, SKY, 0.35), paint, mix(paint, BLACK, 0.7)))
