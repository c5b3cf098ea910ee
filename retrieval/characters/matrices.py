"""The published form of a character: 32 rows of 32 digits, 1 for dark and 0 for light."""

from pathlib import Path

import cv2
import numpy as np

from retrieval.arrays import Array, Pixels
from retrieval.errors import PhotoError
from retrieval.photos import read_bytes, to_grey
from retrieval.spreadsheets import to_text

MATRIX_SIDE = 32
MATRIX_SUFFIX = ".txt"
_DARKEST_LIGHT = 128
_SEPARATORS = str.maketrans("", "", " \t,;")


def to_matrix(picture: Pixels) -> Array:
    """Resize and threshold as published. Returns (32, 32) bool, true where dark."""
    return np.asarray(cv2.resize(to_grey(picture), (MATRIX_SIDE, MATRIX_SIDE)) < _DARKEST_LIGHT)


def draw_matrix(matrix: Array) -> Pixels:
    return np.where(matrix, 0, 255).astype(np.uint8)


def format_matrix(matrix: Array) -> str:
    return "".join(" ".join(map(str, row)) + "\n" for row in matrix.astype(int).tolist())


def read_matrix(path: Path) -> Array:
    """Read a text matrix, with or without spaces between its digits. Returns (32, 32) bool."""
    text = to_text(read_bytes(path, str(path)))
    lines = enumerate(text.translate(_SEPARATORS).splitlines(), 1)
    rows = {number: row for number, row in lines if row}
    for number, row in rows.items():
        if len(row) != MATRIX_SIDE or row.strip("01"):
            raise PhotoError(f"{path}: line {number} is not {MATRIX_SIDE} digits, each 0 or 1")
    if len(rows) != MATRIX_SIDE:
        raise PhotoError(f"{path}: a character matrix has {MATRIX_SIDE} rows, and this has {len(rows)}")
    digits = np.frombuffer("".join(rows.values()).encode(), np.uint8)
    return np.asarray(digits.reshape(MATRIX_SIDE, MATRIX_SIDE) == ord("1"))
