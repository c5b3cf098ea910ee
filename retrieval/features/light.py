"""Even out exposure, so that night and day look alike to the networks and to SIFT."""

import cv2
import numpy as np

from retrieval.arrays import Pixels

_LEVELS = np.arange(256) / 255
_TARGET_BRIGHTNESS = 0.4
_STRONGEST_GAMMA = 0.4


def lift(pixels: Pixels) -> Pixels:
    """Brighten a dark photo with a gamma curve. A bright one is left alone."""
    brightness = float(np.clip(pixels[::4, ::4].mean() / 255, 0.01, _TARGET_BRIGHTNESS))
    gamma = max(np.log(_TARGET_BRIGHTNESS) / np.log(brightness), _STRONGEST_GAMMA)
    return cv2.LUT(pixels, np.round(255 * _LEVELS**gamma).astype(np.uint8))


def stretch(pixels: Pixels) -> Pixels:
    """Spread the levels over the whole range, ignoring the darkest and lightest hundredth."""
    below = np.cumsum(np.bincount(pixels.ravel(), minlength=256)) / pixels.size
    low, high = np.searchsorted(below, (0.01, 0.99))
    curve = (np.arange(256) - low) * 255 / max(high - low, 8)
    return cv2.LUT(pixels, curve.clip(0, 255).astype(np.uint8))


def ink_on_light(grey: Pixels) -> Pixels:
    """Invert a line of light text on a dark ground. Ink is the minority: it pulls the mean off the median."""
    height, width = grey.shape
    middle = grey[height // 4 : -height // 4, width // 8 : -width // 8]
    return 255 - grey if np.median(middle) < middle.mean() else grey
