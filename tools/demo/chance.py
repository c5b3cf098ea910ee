"""Random choices and textures."""

from collections.abc import Sequence
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Option = TypeVar("Option")


def pick(rng: np.random.Generator, options: Sequence[Option]) -> Option:
    """One of the options, which keeps its type (``rng.choice`` would turn it into an array)."""
    return options[int(rng.integers(len(options)))]


def new_seed(rng: np.random.Generator) -> int:
    """A seed for details that must come out the same each time they are drawn."""
    return int(rng.integers(2**32))


def clouds(rng: np.random.Generator, size: tuple[int, int], cells: int) -> NDArray[np.float32]:
    """Smooth noise of about -1 to 1, ``size`` as (width, height), with ``cells`` blobs along each side."""
    coarse = rng.uniform(-1, 1, (cells, cells)).astype(np.float32)
    return np.asarray(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC), np.float32)
