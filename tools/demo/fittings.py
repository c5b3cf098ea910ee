"""What tells one model from another: lamps, grille, air intakes and badge."""

from typing import NamedTuple

import cv2
import numpy as np

from tools.demo.canvas import (
    AMBER,
    BLACK,
    CHROME,
    PLASTIC,
    SIDES,
    WHITE,
    Canvas,
    Colour,
    Point,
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
from tools.demo.lettering import text_mask
from tools.demo.vehicles import CARS, GROUND, Profile, Vehicle, View


class Lamp(NamedTuple):
    """Where light comes from after dark."""

    centre: Point
    colour: Colour


_BEAMS: tuple[Colour, ...] = ((255, 238, 200), (226, 236, 255), (255, 248, 232))
_TAIL_LIGHT: Colour = (255, 44, 28)
_REFLECTOR = fade((70, 76, 86), (206, 214, 224), (150, 158, 170), (84, 90, 100))
_SMOKED_REFLECTOR = fade((24, 26, 32), (84, 92, 104), (176, 184, 196), (60, 64, 72))
_RED_LENS = fade((110, 14, 20), (206, 34, 36), (96, 10, 16))
_MAKES = ("VELMAR", "ORSANA", "KESTRA", "NUVARO", "TALVIK", "BRENOR")

# Outlines of the right-hand lamp, in shares of its width and height.
_SWEPT = [(0.0, 0.4), (0.6, 0.1), (1.0, -0.55), (1.0, 0.6), (0.7, 1.0), (0.12, 1.0)]
_BLADE = [(0.0, 0.3), (1.0, -0.3), (0.96, 0.7), (0.2, 1.0)]
_TEARDROP = [(0.0, 0.9), (0.25, 0.0), (0.95, -0.6), (1.05, 0.6), (0.6, 1.15)]
_BRICK = [(0.0, 0.0), (1.0, -0.1), (1.0, 0.95), (0.0, 1.0)]


def draw_fittings(canvas: Canvas, vehicle: Vehicle, view: View, profile: Profile) -> list[Lamp]:
    """Fit out the end that faces the camera, and say where its lamps are."""
    model = np.random.default_rng([vehicle.model, 2])
    lamp = _lamp_outline(vehicle, profile, model)
    if view == "front":
        if vehicle.body not in CARS:
            _plain_bumper(canvas, profile)
        _intakes(canvas, profile, model)
        _grille(canvas, profile, lamp[:, 0].min() - 4, model)
        _headlamps(canvas, lamp, model)
    else:
        _tail(canvas, vehicle, profile)
        _tail_lamps(canvas, lamp, model)
    if (vehicle.body, view) != ("truck", "rear"):
        _badge(canvas, vehicle, profile, view)
    x, y = lamp.mean(axis=0)
    colour = pick(model, _BEAMS) if view == "front" else _TAIL_LIGHT
    return [Lamp((side * x, y), colour) for side in SIDES]


def _lamp_outline(vehicle: Vehicle, profile: Profile, model: np.random.Generator) -> Points:
    shapes = [_SWEPT, _BLADE, _TEARDROP, _SWEPT, _BRICK] if vehicle.body in CARS else [_BRICK, _BLADE]
    width, height = model.uniform(68, 98), model.uniform(32, 42)
    outline = np.multiply(pick(model, shapes), (width, height)) + np.array(
        [profile.hips - 8 - width, profile.nose]
    )
    return rounded(outline, model.uniform(0.08, 0.22))


def _headlamps(canvas: Canvas, outline: Points, model: np.random.Generator) -> None:
    x, y = outline.mean(axis=0)
    running_light = (outline - (x, y)) * (0.88, 0.78) + (x, y)
    size, offsets = model.uniform(15, 22), pick(model, [(-13, 12), (0,), (-17, 0, 17), (-12, 10)])
    has_indicator, housing = model.random() < 0.5, pick(model, [_REFLECTOR, _SMOKED_REFLECTOR])
    for side in SIDES:
        canvas.shade(on_side(outline, side), housing)
        canvas.line(on_side(running_light, side), WHITE, 1, closed=True)
        for offset in offsets:
            centre = (side * (x + offset), y + 3 - offset / 5)
            canvas.shade(oval(centre, size, size), fade(PLASTIC, WHITE, (110, 122, 140)))
            canvas.line(oval(centre, size, size), (84, 90, 100), closed=True)
        if has_indicator:
            canvas.fill(box((side * (outline[:, 0].max() - 9), y - 2), 8, 15, 0.25), AMBER)
        canvas.line(on_side(outline, side), PLASTIC, 2, closed=True)


def _tail_lamps(canvas: Canvas, outline: Points, model: np.random.Generator) -> None:
    centre = outline.mean(axis=0)
    inner = centre + (outline - centre) * model.uniform(0.55, 0.75)
    reversing = box((centre[0] - model.uniform(0, 12), centre[1] + 3), model.uniform(16, 34), 7)
    for side in SIDES:
        canvas.shade(on_side(outline, side), _RED_LENS)
        canvas.line(on_side(inner, side), (244, 92, 76), 2, closed=True)
        canvas.fill(on_side(reversing, side), CHROME)
        canvas.line(on_side(outline, side), BLACK, closed=True)


def _grille(canvas: Canvas, profile: Profile, half: float, model: np.random.Generator) -> None:
    top = profile.nose + 10
    bottom = min(top + model.uniform(36, 66), profile.plate - 24)
    outline = symmetric([(half, top), (half * model.uniform(0.7, 1.02), bottom)], model.uniform(0.06, 0.2))
    canvas.fill(outline, BLACK)
    bars = Canvas()
    pitch, pattern = int(model.integers(8, 13)), pick(model, ["slats", "slats", "teeth", "mesh"])
    if pattern == "slats":
        for y in np.arange(top + 6, bottom, pitch):
            bars.line(arch(half, y - 2, 4), WHITE, 2)
    else:
        for x in range(-12 * pitch, 13 * pitch, pitch):
            for slant in (-40, 40) if pattern == "mesh" else (0,):
                bars.line([(x + slant, top), (x - slant, bottom)], WHITE)
    opening = Canvas()
    opening.fill(outline, WHITE)
    rows = np.s_[int(top) : int(bottom), :, 3]
    mask = np.asarray(cv2.min(bars.pixels[rows], opening.pixels[rows]), np.uint8)
    canvas.stencil(mask, (0, (top + bottom) / 2), fade(CHROME, (84, 88, 94)), model.uniform(0.5, 1))
    canvas.line(outline, pick(model, [CHROME, CHROME, PLASTIC]), 2, closed=True)


def _plain_bumper(canvas: Canvas, profile: Profile) -> None:
    """Working vehicles go without a painted one."""
    top, hips = profile.plate - 30, profile.hips
    outline = symmetric([(hips / 2, top + 4), (hips + 2, top - 6), (hips - 4, GROUND - 4)], 0.07)
    canvas.shade(outline, fade((104, 108, 114), (58, 61, 66), PLASTIC, (24, 25, 28)))


def _intakes(canvas: Canvas, profile: Profile, model: np.random.Generator) -> None:
    top, bottom, hips = GROUND - model.uniform(40, 52), GROUND - 14, profile.hips
    upper, lower = model.uniform(72, 104, 2)
    canvas.shade(symmetric([(upper, top), (lower, bottom)], 0.12), fade(BLACK, (28, 29, 32)))
    for y in np.arange(top + 8, bottom - 3, 8):
        canvas.line(arch(min(upper, lower) - 6, y, 1), (58, 60, 66))
    pocket = np.array(
        [(hips - 68, top - 4), (hips - 16, top - 16), (hips - 22, top + 16), (hips - 62, top + 22)]
    )
    pocket = rounded(pocket + model.uniform(-6, 6, pocket.shape), 0.18)
    fog_lamp = oval((hips - 42, top + 4), *pick(model, [(15, 15), (28, 9), (22, 13)]))
    for side in SIDES:
        canvas.fill(on_side(pocket, side), (22, 23, 26))
        canvas.shade(on_side(fog_lamp, side), _REFLECTOR)


def _tail(canvas: Canvas, vehicle: Vehicle, profile: Profile) -> None:
    hips, seam = profile.hips, mix(vehicle.paint, BLACK, 0.6)
    if vehicle.body == "truck":
        return
    lid = symmetric([(hips - 56, profile.nose + 4), (hips - 66, GROUND - 88)], 0.1)
    canvas.line(lid, seam, closed=True)
    canvas.shade(box((0, profile.plate - 2), 150, 54, 0.15), fade(BLACK, seam), opacity=0.45, feather=2)
    canvas.shade(symmetric([(hips - 30, GROUND - 30), (hips - 56, GROUND)], 0.15), fade(PLASTIC, BLACK))
    canvas.line(oval((hips - 76, GROUND - 10), 22, 11), CHROME, 2, closed=True)
    canvas.fill(box((0, profile.window_top + 7), 56, 5), (170, 26, 28))
    for side in SIDES:
        canvas.shade(box((side * (hips - 44), GROUND - 48), 38, 8), _RED_LENS)


def _badge(canvas: Canvas, vehicle: Vehicle, profile: Profile, view: View) -> None:
    """The maker's emblem, the same at both ends; vans and trucks also spell out the make."""
    model = np.random.default_rng([vehicle.model, 3])
    centre = (0, profile.nose + (28 if view == "front" else 18))
    rim = oval(centre, model.uniform(24, 36), 24, pick(model, [4, 5, 6, 24, 24]))
    canvas.fill(rim, pick(model, [BLACK, (24, 44, 96), (110, 20, 26)]))
    canvas.line(rim, CHROME, 2, closed=True)
    stroke = np.vstack([(0, model.uniform(-7, 7)), model.uniform((2, -7), (9, 7), (2, 2))])
    for side in SIDES:
        canvas.line(on_side(stroke, side) + centre, WHITE)
    if vehicle.body in ("van", "truck"):
        ink = PLASTIC if sum(vehicle.paint) > sum(CHROME) * 0.7 else CHROME
        canvas.stencil(text_mask(pick(model, _MAKES), 14, 110), (0, profile.nose - 16), fade(ink))
