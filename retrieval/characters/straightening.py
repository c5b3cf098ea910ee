"""Find a plate's rows of characters, and undo their tilt and slant."""

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Pixels
from retrieval.photos import resize, to_grey

ROW_HEIGHT = 32  # of the characters in a straightened row
MARGIN = 8  # above and below them
BODY = np.s_[MARGIN:-MARGIN]
_WORKING_AREA = 64 * 192  # pixels, which leave a plate's characters about ROW_HEIGHT tall
_WIDEST = 24 * ROW_HEIGHT  # bounds the work on a picture that is no plate
_TILTS = sorted(np.linspace(-0.36, 0.36, 37), key=abs)  # rise over run, to 20°; ties go to the level one
_SLANTS = sorted(np.linspace(-0.5, 0.5, 21), key=abs)  # the same for upright strokes, to 27°
_TWO_ROW_ASPECT = 2.2  # a picture wider than this holds one row
_SECOND_ROW_HEIGHT = 0.6  # of the main row; smaller print is a town's or a dealer's name

Band = tuple[int, int]  # top and bottom


def straighten_rows(plate: Pixels) -> list[Pixels]:
    """One or two rows, top first, each (ROW_HEIGHT + 2 * MARGIN, width) in the plate's own colours."""
    height, width = plate.shape[:2]
    scale = (_WORKING_AREA / (height * width)) ** 0.5
    plate = resize(plate, round(width * scale), round(height * scale))
    edges = _upright_edges(to_grey(plate))
    tilt = max(_TILTS, key=lambda tilt: _sharpness(_level(edges, tilt).mean(axis=1)))
    profile = _level(edges, tilt).mean(axis=1)
    bands = (width < _TWO_ROW_ASPECT * height and _two_bands(profile)) or [_busiest_band(profile)]
    return [_stand_upright(_cut_out_row(plate, tilt, band)) for band in bands]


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
    return np.asarray(cv2.warpAffine(edges, warp, (width, height)), np.float32)


def _busiest_band(profile: Floats) -> Band:
    """The run of pixel rows that holds the most edges above a cut-off."""
    quiet, busy = np.percentile(profile, [10, 85])
    cut_off = max(0.55 * busy, (min(quiet, 0.4 * busy) + busy) / 2)
    totals = np.concatenate([[0], np.cumsum(profile - cut_off)])
    bottom = max(int(np.argmax(totals - np.minimum.accumulate(totals))), 1)
    return int(np.argmin(totals[:bottom])), bottom


def _two_bands(profile: Floats) -> list[Band]:
    """Two bands of like height, close together, with a quiet line between them; or none."""
    third = len(profile) // 3
    valley = third + int(np.argmin(profile[third : 2 * third + 1]))
    upper, lower = profile[:valley], profile[valley:]
    if not third or profile[valley] >= 0.65 * min(np.percentile(half, 75) for half in (upper, lower)):
        return []
    (top, upper_end), (lower_start, bottom) = _busiest_band(upper), _busiest_band(lower)
    shorter, taller = sorted([upper_end - top, bottom - lower_start])
    if shorter < _SECOND_ROW_HEIGHT * taller or valley + lower_start - upper_end > 0.7 * shorter:
        return []
    return [(top, upper_end), (valley + lower_start, valley + bottom)]


def _cut_out_row(plate: Pixels, tilt: float, band: Band) -> Pixels:
    top, bottom = band
    height, width = plate.shape[:2]
    # Repeating the edge of a tight crop would draw its strokes out until they looked like borders.
    ground = np.median(np.atleast_3d(plate[top:bottom]), axis=(0, 1)).tolist()
    padded = cv2.copyMakeBorder(plate, height, height, 0, 0, cv2.BORDER_CONSTANT, value=ground)
    step = max((bottom - top) / ROW_HEIGHT, width / _WIDEST)
    start = height + top - 0.5 - (MARGIN - 0.5) * step - tilt * width / 2
    warp = np.array([[step, 0, 0], [tilt * step, step, start]])
    size = (max(round(width / step), 3), ROW_HEIGHT + 2 * MARGIN)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return np.asarray(
        cv2.warpAffine(padded, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), np.uint8
    )


def _stand_upright(row: Pixels) -> Pixels:
    """Strokes and the gaps between characters are upright when the columns differ most sharply."""
    body = to_grey(row)[BODY].astype(np.float32)
    return _shear(row, max(_SLANTS, key=lambda slant: _sharpness(_shear(body, slant).mean(axis=0))))


def _shear(row: Array, slant: float) -> Array:
    height, width = row.shape[:2]
    warp = np.array([[1, slant, -slant * height / 2], [0, 1, 0]])
    return cv2.warpAffine(row, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
