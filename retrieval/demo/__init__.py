"""Draws traffic-camera photos of invented vehicles, so that the demo ships no real person's plate.

Every picture is an RGB ``uint8`` array, and all randomness comes from the generator or seed passed in.
"""

from retrieval.demo.gallery import write_demo
from retrieval.demo.lettering import stamp
from retrieval.demo.photos import Drawn, draw_pair, draw_photo, draw_plate_crop
from retrieval.demo.plates import ALPHABET, random_plate
from retrieval.demo.shots import Shot, random_shot
from retrieval.demo.vehicles import Vehicle, random_vehicle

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
