"""What a scene is about: a plate or a decoy, mostly on a vehicle."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Floats
from tools.plates import decoys, vehicles
from tools.plates.chance import Chance
from tools.plates.painting import Box
from tools.plates.plate import Plate
from tools.plates.surface import Surface, around, box_corners


@dataclass(frozen=True)
class Placed:
    """A plate in a scene. Positions are in pixels, and corners in reading order."""

    corners: Floats  # (4, 2)
    text: str
    characters: Floats  # (characters, 4, 2)


def place_for(chance: Chance, plate: Plate | None) -> Box:
    """The place of a plate, or of a decoy, in a vehicle's units."""
    aspect = plate.pixels.shape[1] / len(plate.pixels) if plate else chance.scale(1.2, 6)
    width = 0.42 * aspect**0.58
    return around(0, 0, width, width / aspect)


def draw_subject(chance: Chance, surface: Surface, plate: Plate | None, box: Box) -> list[Placed]:
    """Draw a plate or a decoy, mostly on a vehicle."""
    paint = chance.paint()
    if plate and chance.happens(0.08):  # a plate on paint of its own colour
        paint = chance.near(plate.pixels[5, plate.pixels.shape[1] // 2].tolist(), 8)
    if chance.happens(0.9 if plate else 0.4):
        (vehicles.motorcycle if box[2] < 0.3 and chance.happens(0.5) else vehicles.car)(
            chance, surface, paint
        )
    elif chance.happens(0.5):
        surface.fill(box_corners(around(0, 0, chance.uniform(1.2, 4), chance.uniform(0.6, 3))), paint)
    if plate is None:
        if chance.happens(0.95):
            chance.choice(decoys.DECOYS)(chance, surface, box, paint)
        return []
    vehicles.mount(chance, surface, plate, box, paint)
    points = plate.boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2) * np.subtract(box[2:], box[:2]) + box[:2]
    return [Placed(surface.project(box_corners(box)), plate.text, surface.project(points).reshape(-1, 4, 2))]
