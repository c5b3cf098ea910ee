"""What the network should give for a drawn scene, cell by cell."""

import cv2
import numpy as np

from retrieval.arrays import Array, Floats
from retrieval.reading.maps import CLASSES, UPSIDE_DOWN
from tools.plates.scenes import HEIGHT, WIDTH, Scene
from tools.plates.subjects import Placed

MOST_CHARACTERS = 14
_WIDEST = 220  # pixels; a wider plate is left to a smaller look, and its parts are no plates
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)


def _centres(stride: int) -> Floats:
    """The centre of each cell, (rows, columns, 2)."""
    return (
        np.dstack(np.meshgrid(range(WIDTH // stride), range(HEIGHT // stride))).astype(np.float32) + 0.5
    ) * stride


_BY8, _BY4 = _centres(8), _centres(4)


def _on_plate(plate: Placed, points: Floats) -> Floats:
    """How far out each point lies along the plate's two axes: 0 at its centre, 1 at its edge."""
    return np.abs(cv2.perspectiveTransform(points, cv2.getPerspectiveTransform(plate.corners, _SQUARE)))


def _add_plate(targets: dict[str, Array], plate: Placed) -> None:
    """Cells at a plate's middle should find it, and the ring of cells around those may."""
    outward = _on_plate(plate, _BY8)
    distance = np.linalg.norm(_BY8 - plate.corners.mean(axis=0), axis=-1)
    middle = (outward < (0.3, 0.45)).all(axis=-1) | (distance <= min(distance.min(), 6))
    near = (outward < (0.55, 0.8)).all(axis=-1) | (distance < 10)
    targets["plate_weight"][near] = 0
    if np.linalg.norm(plate.corners[1] - plate.corners[0]) > _WIDEST:
        return
    targets["plate_weight"][middle] = 2 / max(middle.sum(), 1) ** 0.5
    targets["plate"][middle] = 1
    share = near * 0.3 + middle
    targets["corner_weight"][near] = share[near] / max(share.sum(), 1)
    targets["corners"][near] = plate.corners - _BY8[near][:, None]


def _add_characters(targets: dict[str, Array], plate: Placed, resolution: float) -> None:
    """Characters are learnt where they are level and large enough. Elsewhere any answer will do."""
    along = plate.corners[1] - plate.corners[0]
    centres = plate.characters.mean(axis=1)
    sizes = np.linalg.norm(plate.characters[:, [1, 3]] - plate.characters[:, :1], axis=-1)
    height = sizes[:, 1].max()
    if abs(along[0]) < max(2.5 * abs(along[1]), 7 * len(centres)) or height < 11 or height * resolution < 6:
        targets["character_weight"][(_on_plate(plate, _BY4) < 1.1).all(axis=-1)] = 0
        return
    spread = np.clip(sizes * (0.16, 0.12), 1.8, 4)
    heat = np.exp(-0.5 * (((_BY4 - centres[:, None, None]) / spread[:, None, None]) ** 2).sum(axis=-1))
    inside = ((centres > 0) & (centres < (WIDTH, HEIGHT))).all(axis=1)
    heat[inside] /= heat[inside].max(axis=(1, 2), keepdims=True)
    owner, heat = heat.argmax(axis=0), heat.max(axis=0)
    near = heat > 0.2
    targets["character"] = np.maximum(targets["character"], heat)
    offsets = (centres[owner[near]] - _BY4[near]) / 4
    targets["boxes"][near] = np.hstack([offsets, np.log(np.maximum(sizes[owner[near]], 2) / 4)])
    if height * resolution >= 8:
        classes = np.array([CLASSES.find(character) % (len(CLASSES) + 1) for character in plate.text])
        count = min(inside.sum(), MOST_CHARACTERS)
        targets["classes"][:] = -1
        targets["classes"][:count] = classes[inside][:count] if along[0] > 0 else UPSIDE_DOWN
        targets["centres"][:count] = (centres[inside] / (WIDTH, HEIGHT) * 2 - 1)[:count]


def targets_of(scene: Scene) -> dict[str, Array]:
    coarse, fine = _BY8.shape[:2], _BY4.shape[:2]
    targets: dict[str, Array] = {
        "pixels": scene.pixels,
        "plate": np.zeros(coarse, np.float32),
        "plate_weight": np.ones(coarse, np.float32),
        "corners": np.zeros((*coarse, 4, 2), np.float32),
        "corner_weight": np.zeros(coarse, np.float32),
        "character": np.zeros(fine, np.float32),
        "character_weight": np.ones(fine, np.float32),
        "boxes": np.zeros((*fine, 4), np.float32),
        "centres": np.zeros((MOST_CHARACTERS, 2), np.float32),  # from -1 to 1 across the picture
        "classes": np.full(MOST_CHARACTERS, -1),
    }
    for plate in scene.plates:
        _add_plate(targets, plate)
        _add_characters(targets, plate, scene.resolution)
    return targets
