"""What a vehicle is: a plate, a model, a paint, and marks of its own."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from tools.demo.canvas import Colour
from tools.demo.chance import new_seed, pick
from tools.demo.plates import random_plate

Body = Literal["saloon", "hatchback", "suv", "van", "truck", "bus"]
View = Literal["front", "rear"]

CARS: tuple[Body, ...] = ("saloon", "hatchback", "suv")
BODIES_IN_TRAFFIC: tuple[Body, ...] = ("saloon", *CARS, "van", *CARS, "truck", "bus")
PAINTS: dict[str, Colour] = {
    "white": (212, 215, 217),
    "red": (150, 32, 38),
    "black": (26, 28, 34),
    "silver": (164, 170, 178),
    "blue": (40, 80, 140),
    "yellow": (208, 164, 52),
    "graphite": (76, 82, 92),
    "green": (34, 84, 70),
    "pearl": (202, 199, 190),
    "navy": (28, 42, 84),
    "orange": (178, 92, 48),
    "wine": (98, 26, 42),
    "teal": (70, 140, 156),
}
GROUND = 470  # where every body ends on the canvas


@dataclass(frozen=True)
class Vehicle:
    """Vehicles that share ``body``, ``paint`` and ``model`` are look-alikes."""

    plate: str
    two_line: bool
    body: Body
    paint: Colour
    model: int  # seeds what the factory made: proportions, lamps, grille, badge
    marks: int  # seeds what the owner added: stickers, clutter, scratches


class Profile(NamedTuple):
    """A body seen from one end and from above: five heights on the canvas, then three half-widths."""

    roof_top: float
    window_top: float
    window_bottom: float
    nose: float  # where the bonnet or boot lid turns down into the upright face
    plate: float
    roof: float
    waist: float
    hips: float


_PROFILES: dict[tuple[Body, View], Profile] = {
    ("saloon", "front"): Profile(44, 112, 208, 334, 420, 114, 150, 184),
    ("saloon", "rear"): Profile(48, 132, 214, 290, 358, 114, 144, 184),
    ("hatchback", "front"): Profile(40, 118, 228, 330, 418, 116, 150, 174),
    ("hatchback", "rear"): Profile(44, 168, 256, 284, 404, 120, 146, 174),
    ("suv", "front"): Profile(18, 98, 196, 306, 408, 128, 158, 190),
    ("suv", "rear"): Profile(20, 140, 232, 264, 344, 132, 158, 190),
    ("van", "front"): Profile(14, 104, 232, 312, 420, 142, 162, 180),
    ("van", "rear"): Profile(14, 122, 226, 290, 372, 148, 162, 180),
    ("truck", "front"): Profile(92, 134, 258, 322, 428, 148, 164, 178),
    ("truck", "rear"): Profile(14, 96, 200, 390, 428, 178, 182, 186),
    ("bus", "front"): Profile(14, 74, 316, 356, 432, 170, 178, 188),
    ("bus", "rear"): Profile(14, 84, 226, 330, 410, 168, 174, 188),
}


def random_vehicle(rng: np.random.Generator, plate: str | None = None, two_line: bool = False) -> Vehicle:
    """Any vehicle, with the given plate or an invented one."""
    return Vehicle(
        plate=plate or random_plate(rng),
        two_line=two_line,
        body=pick(rng, BODIES_IN_TRAFFIC),
        paint=pick(rng, list(PAINTS.values())),
        model=new_seed(rng),
        marks=new_seed(rng),
    )


def profile_of(vehicle: Vehicle, view: View) -> Profile:
    """The body's proportions, a little different for each model."""
    variation = np.random.default_rng(vehicle.model).uniform(-5, 5, len(Profile._fields))
    return Profile(*np.add(_PROFILES[vehicle.body, view], variation).round().tolist())
