"""Draws traffic-camera photos of invented vehicles, so that the demo ships no real person's plate.

Every picture is an RGB ``uint8`` array, and all randomness comes from the generator or seed passed in.
"""

from tools.demo.gallery import write_demo
from tools.demo.lettering import stamp
from tools.demo.photos import Drawn, draw_pair, draw_photo, draw_plate_crop
from tools.demo.plates import ALPHABET, random_plate
from tools.demo.shots import Shot, random_shot
from tools.demo.vehicles import Vehicle, random_vehicle

__all__ = [
    "ALPHABET",
    "Drawn",
    "Shot",
    "Vehicle",
    "draw_pair",
    "draw_photo",
    "draw_plate_crop",
    "random_plate",
    "random_shot",
    "random_vehicle",
    "stamp",
    "write_demo",
]
