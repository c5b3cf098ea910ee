"""Writes the demo's gallery and its queries as WebP files."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from tools.demo.canvas import Pixels
from tools.demo.fleet import demo_fleet, strangers
from tools.demo.photos import draw_pair, draw_photo, draw_plate_crop
from tools.demo.shots import Shot, easy_shot, partly_readable, random_shot
from tools.demo.vehicles import Vehicle

DEFAULT_SEED = 7

# Photos of each vehicle, in the fleet's order.
_PHOTO_COUNTS = (
    *(12, 10, 11, 9, 9, 10, 8, 7, 7, 9, 7, 6, 6, 5, 7, 5, 4, 6, 5, 4),
    *(5, 6, 4, 2, 2, 1, 1, 2, 9, 8, 7, 6, 8, 7, 7, 6, 6, 5, 6, 5),
)
_QUERY_COUNTS = {"day": 6, "night": 6, "crop": 6, "far": 30, "covered": 20, "glare": 20}
_PAIRS = 2
_FEWEST_PHOTOS_TO_QUERY = 4
_FAR_SIZE, _FAR_ZOOM = (160, 160), 0.76
_QUALITY, _SMALL_PHOTO_QUALITY = 72, 85  # a small photo has no detail to spare, and costs few bytes


class _Photo(NamedTuple):
    folder: str
    plate: str
    pixels: Pixels


def write_demo(folder: Path, seed: int = DEFAULT_SEED) -> None:
    """Write ``gallery/<PLATE>/<PLATE>_NNN_.webp`` and ``queries/<kind>/<PLATE>/<PLATE>_NNN_.webp``.

    A plate's photos are numbered through both, so no two files share a name. Files already in the
    folder are overwritten or left alone, never removed.
    """
    rng = np.random.default_rng(seed)
    fleet = demo_fleet(rng)
    numbers: Counter[str] = Counter()
    for photos in (_gallery(fleet, rng), _queries(fleet, rng)):
        for subfolder, plate, pixels in photos:
            _save(pixels, folder / subfolder / plate / f"{plate}_{numbers[plate]:03d}_.webp")
            numbers[plate] += 1


def _gallery(fleet: list[Vehicle], rng: np.random.Generator) -> Iterator[_Photo]:
    for vehicle, count in zip(fleet, _PHOTO_COUNTS, strict=True):
        # One clear front view each, so that every query has something to find.
        for shot in [easy_shot(rng), *(random_shot(rng) for _ in range(count - 1))]:
            yield _Photo("gallery", vehicle.plate, draw_photo(vehicle, shot, rng).pixels)


def _queries(fleet: list[Vehicle], rng: np.random.Generator) -> Iterator[_Photo]:
    often_seen = [
        vehicle
        for vehicle, count in zip(fleet, _PHOTO_COUNTS, strict=True)
        if count >= _FEWEST_PHOTOS_TO_QUERY
    ]
    for kind, count in _QUERY_COUNTS.items():
        for number in rng.permutation(len(often_seen))[:count]:
            yield _Photo(f"queries/{kind}", often_seen[number].plate, _query(kind, often_seen[number], rng))
    for vehicle in strangers(fleet, rng):
        yield _Photo("queries/stranger", vehicle.plate, draw_photo(vehicle, easy_shot(rng), rng).pixels)
    one_line = [vehicle for vehicle in often_seen if not vehicle.two_line]
    for larger, smaller in rng.choice(len(one_line), (_PAIRS, 2), replace=False):
        pair = draw_pair(one_line[larger], one_line[smaller], Shot(), rng)
        yield _Photo("queries/pair", one_line[larger].plate, pair.pixels)


def _query(kind: str, vehicle: Vehicle, rng: np.random.Generator) -> Pixels:
    shot = easy_shot(rng, "night" if kind == "night" else "day")
    match kind:
        case "crop":
            return draw_plate_crop(vehicle.plate, rng, vehicle.two_line, vehicle.paint)
        case "far":
            photo = draw_photo(vehicle, replace(shot, zoom=_FAR_ZOOM, blur=rng.uniform(2, 6)), rng)
            return np.asarray(cv2.resize(photo.pixels, _FAR_SIZE, interpolation=cv2.INTER_AREA), np.uint8)
        case "covered":
            shot = replace(shot, covered=True)
        case "glare":
            shot = partly_readable(shot, rng)
    return draw_photo(vehicle, shot, rng).pixels


def _save(pixels: Pixels, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    quality = _SMALL_PHOTO_QUALITY if len(pixels) <= _FAR_SIZE[1] else _QUALITY
    Image.fromarray(pixels).save(path, quality=quality)
