"""Find a plate's row of characters, and undo its tilt and slant."""

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.photos import resize, to_grey

ROW_HEIGHT = 32  # of the characters in a straightened picture
MARGIN = 8  # above and below them
_WORKING_AREA = 64 * 192
_WIDEST = 40 * ROW_HEIGHT
_TILTS = sorted(np.linspace(-0.36, 0.36, 37), key=abs)  # rise over run, to 20°; ties go to the level one
_SLANTS = sorted(np.linspace(-0.5, 0.5, 21), key=abs)


def straighten_row(plate: Pixels) -> Pixels:
    """Return the row level and upright, as (ROW_HEIGHT + 2 * MARGIN, width), in the plate's own colours."""
    height, width = plate.shape[:2]
    scale = (_WORKING_AREA / (height * width)) ** 0.5
    plate = resize(plate, round(width * scale), round(height * scale))
    edges = _upright_edges(to_grey(plate))
    tilt = max(_TILTS, key=lambda tilt: _sharpness(_level(edges, tilt).mean(axis=1)))
    top, bottom = _busiest_rows(_level(edges, tilt).mean(axis=1))
    row = _lift_row(plate, tilt, top, bottom)
    grey = to_grey(row)[MARGIN:-MARGIN].astype(np.float32)
    slant = max(_SLANTS, key=lambda slant: _sharpness(_lean(grey, slant).mean(axis=0)))
    return _lean(row, slant)


def _upright_edges(grey: Pixels) -> Floats:
    """Strength of change along each row: high in characters, and low along the plate's long borders."""
    change = np.abs(cv2.Sobel(cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 1), cv2.CV_32F, 1, 0))
    # Capped, so that one bright edge of the bodywork cannot outweigh many faint strokes.
    return np.asarray(np.minimum(change, np.percentile(change, 90)))


def _sharpness(profile: Floats) -> float:
    return float(np.square(profile[2:] - profile[:-2]).sum())


def _level(edges: Floats, tilt: float) -> Floats:
    height, width = edges.shape
    warp = np.array([[1, 0, 0], [-tilt, 1, tilt * width / 2]])
    return cv2.warpAffine(edges, warp, (width, height))


def _lean(row: Pixels, slant: float) -> Pixels:
    height, width = row.shape[:2]
    warp = np.array([[1, slant, -slant * height / 2], [0, 1, 0]])
    return cv2.warpAffine(row, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _busiest_rows(profile: Floats) -> tuple[int, int]:
    """The run of rows, as (top, bottom), that holds the most edges above a cut-off."""
    quiet, busy = np.percentile(profile, [10, 85])
    cut_off = max(0.55 * busy, (min(quiet, 0.4 * busy) + busy) / 2)
    totals = np.concatenate([[0], np.cumsum(profile - cut_off)])
    bottom = max(int(np.argmax(totals - np.minimum.accumulate(totals))), 1)
    return int(np.argmin(totals[:bottom])), bottom


def _lift_row(plate: Pixels, tilt: float, top: int, bottom: int) -> Pixels:
    step = max((bottom - top) / ROW_HEIGHT, plate.shape[1] / _WIDEST)
    start = top - 0.5 - (MARGIN - 0.5) * step - tilt * plate.shape[1] / 2
    warp = np.array([[step, 0, 0], [tilt * step, step, start]])
    size = (max(round(plate.shape[1] / step), 3), ROW_HEIGHT + 2 * MARGIN)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plate, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
