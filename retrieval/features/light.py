"""Even out exposure, so that night and day look alike to the networks and to SIFT."""

import cv2
import numpy as np

from retrieval.arrays import Pixels, median

_TARGET_BRIGHTNESS = 0.4
_STRONGEST_GAMMA = 0.4
_HEADROOM = 0.15


def lift(pixels: Pixels) -> Pixels:
    """Brighten a dark photo with gain and a gamma curve. A bright one is left alone."""
    sample = pixels[::4, ::4]
    white = float(np.clip(2.0 * sample.max(), 32, 255))
    brightness = float(np.clip(sample.mean() / white, 0.01, _TARGET_BRIGHTNESS))
    gamma = max(np.log(_TARGET_BRIGHTNESS) / np.log(brightness), _STRONGEST_GAMMA)
    return np.asarray(
        cv2.LUT(pixels, np.round(255 * np.minimum(np.arange(256) / white, 1) ** gamma).astype(np.uint8)),
        np.uint8,
    )


def stretch(pixels: Pixels) -> Pixels:
    """Spread the levels over the whole range, ignoring the darkest and lightest hundredth."""
    return _spread(pixels, *_level_range(pixels))


def stretch_text(pixels: Pixels) -> Pixels:
    """Spread the levels of a line of text, judged by its middle so that its surroundings have no say."""
    height, width = pixels.shape[:2]
    low, high = _level_range(pixels[height // 4 : -height // 4, width // 6 : -width // 6])
    return _spread(pixels, low - _HEADROOM * (high - low), high + _HEADROOM * (high - low))


def ink_on_light(grey: Pixels) -> Pixels:
    """Invert a line of light text on a dark ground. Ink is the minority: it pulls the mean off the median."""
    height, width = grey.shape
    middle = grey[height // 3 : -height // 3, width // 5 : -width // 5]
    return 255 - grey if median(middle.ravel().astype(np.float32)) < middle.mean() else grey


def _level_range(pixels: Pixels) -> tuple[float, float]:
    below = np.cumsum(np.bincount(pixels.ravel(), minlength=256)) / pixels.size
    low, high = np.searchsorted(below, (0.01, 0.99)).tolist()
    return low, high


def _spread(pixels: Pixels, low: float, high: float) -> Pixels:
    curve = (np.arange(256) - low) * 255 / max(high - low, 8)
    return np.asarray(cv2.LUT(pixels, curve.clip(0, 255).astype(np.uint8)), np.uint8)
