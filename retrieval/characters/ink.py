"""The ink of a straightened row, and the spans of it that are shaped like a character."""

from itertools import combinations

import cv2
import numpy as np

from retrieval.arrays import Floats, Integers, Pixels
from retrieval.characters.straightening import BODY, MARGIN, ROW_HEIGHT

OVERSHOOT = 2  # pixel rows kept above and below the characters' estimated height
_PADDING = 3  # white pixels around a character's picture, which settle its polarity
_INKED = 0.4  # a column with less ink is a gap
_FAINT = 0.3  # fainter ink than this is the blur around a stroke
_WIDEST = 1.15 * ROW_HEIGHT  # a W or a Chinese character is about as wide as it is tall
_COLOUR_NOISE = 0.04  # of the contrast: a colour error up to this is the camera's
_NARROW = 0.3 * ROW_HEIGHT  # narrower than any character but a 1 or an I
_ABOVE, _BELOW = np.s_[MARGIN - 4 : MARGIN - 1], np.s_[1 - MARGIN : 4 - MARGIN]

# What each flaw takes from a span's score, which starts a little above 1. These weights, and the shares
# in `_flaws`, were chosen on the sets that docs/characters.md measures.
_PERFECT = 1.15
_SHORT = 1.75  # it does not reach from top to bottom: a rivet or a separator
_CUTS_INK = 0.5  # its sides cut through ink
_AT_RIM = 0.7  # it touches the picture's edge
_OVERLONG = 0.8  # it goes on above and below the row: a border. Twice this if it is narrow.
_HAS_GAP = 1.0  # it has an empty column: two characters, or else one of several strokes
_OFF_PLATE = 0.5  # its ground is not the plate's
_OFF_COLOUR = 7.0  # its colours are not the plate's two: an emblem, a sticker or a country's band
_SOLID = 2.0  # it is a wide block without detail: a flag or the bodywork


class Ink:
    """A straightened grey row, taken as light characters on a darker ground.

    `colour_error` is from `colour_errors`.
    `spans` (n, 2) are the left and right of each possible character, in order; they overlap.
    `scores` (n,) say how much each is shaped like one, from 0 to about 1.
    """

    def __init__(self, grey: Pixels, colour_error: Floats) -> None:
        self._grey = np.asarray(cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.7), np.float32)
        ground = _ground(self._grey)
        raised = np.maximum(self._grey - ground, 0)
        contrast, level = _contrast(raised), np.median(ground[BODY], axis=0)
        quarter = len(level) // 4
        self._strokes = np.minimum(raised / contrast, 1)  # without long level lines
        self._with_lines = np.clip((self._grey - level) / contrast, 0, 1)  # with them
        self._ground_error = np.abs(level - np.median(level[quarter : len(level) - quarter])) / contrast
        self._colour_error = colour_error / contrast
        self._profile = _profile(self._strokes)
        spans = _spans(self._profile)
        scores = np.array([_PERFECT - self._flaws(left, right) for left, right in spans.tolist()])
        self.spans: Integers = spans[scores > 0]
        self.scores: Floats = scores[scores > 0]

    def character(self, left: int, right: int) -> Pixels:
        """A span's picture: grey, dark on white, with a margin."""
        box = np.s_[MARGIN - OVERSHOOT : OVERSHOOT - MARGIN, max(left - 1, 0) : right + 1]
        # Level strokes that blur into their neighbours pass for long lines, so those are only half removed.
        part = (self._strokes[box] + self._with_lines[box]) / 2
        shades = np.rint(255 * np.clip((part - _FAINT) / (1 - _FAINT), 0, 1)).astype(np.uint8)
        return np.asarray(255 - np.pad(shades, _PADDING))

    def lightness(self, left: int, right: int) -> float:
        """Evidence that the ink is the light shade, or against it if negative.

        Light ink is the minority, which skews the shades, and makes the row lighter than the plate beside it.
        """
        part = self._grey[:, left:right]
        beside = (part[MARGIN - 3 : MARGIN].mean() + part[-MARGIN : 3 - MARGIN].mean()) / 2
        mean, spread = part[BODY].mean(), part[BODY].std() + 1
        skew = np.mean(((part[BODY] - mean) / spread) ** 3)
        return float(0.5 * np.clip((mean - beside) / spread, -1, 1) + 3 * np.clip(skew, -1, 1))

    def _flaws(self, left: int, right: int) -> float:
        """What the span from `left` to `right` loses from a perfect score."""
        body, profile = self._strokes[BODY, left:right], self._profile
        inner_sides = [side for side in (left, right) if 0 < side < len(profile)]
        above, below = (self._with_lines[rows, left:right].max(axis=1).min() for rows in (_ABOVE, _BELOW))
        overlong = 0.7 * min(above, below) + 0.15 * (above + below)
        plainness = max(1 - body.std() / 0.25, 0)
        breadth = min(max(5 * (right - left) / ROW_HEIGHT - 1.25, 0), 1)
        return float(
            _SHORT * np.maximum(1 - body.max(axis=1) / 0.7, 0).mean()
            + _CUTS_INK * sum(profile[max(side - 2, 0) : side + 2].min() for side in inner_sides)
            + _AT_RIM * (2 - len(inner_sides))
            + _OVERLONG * overlong * (2 if right - left < _NARROW else 1)
            + _HAS_GAP * max(0.5 - profile[left:right].min(), 0)
            + _OFF_PLATE * max(self._ground_error[left:right].mean() - 0.5, 0)
            + _OFF_COLOUR * max(self._colour_error[left:right].mean() - _COLOUR_NOISE, 0)
            + _SOLID * plainness * breadth
        )


def colour_errors(row: Pixels) -> Floats:
    """(width,): how far each column's colours lie from any mix of the ink and ground in the row's middle."""
    body = np.asarray(cv2.blur(row[BODY], (3, 3)), np.float32)
    if body.ndim == 2:
        return np.zeros(body.shape[1], np.float32)
    quarter = body.shape[1] // 4
    middle = body[:, quarter : body.shape[1] - quarter].reshape(-1, 3)
    mixing = np.linalg.eigh(np.cov(middle.T))[1][:, -1]
    offsets = body - middle.mean(axis=0)
    distances = np.linalg.norm(offsets - (offsets @ mixing)[..., None] * mixing, axis=2).mean(axis=0)
    return np.asarray(np.maximum(distances - np.median(distances), 0))


def _ground(grey: Floats) -> Floats:
    """The row without anything narrower than its height: what remains is lighting and level borders."""
    # Each end goes on in its darkest shade. Bodywork there then stays, and a stroke there does not.
    ends = np.percentile(grey[MARGIN - 4 : 4 - MARGIN, [0, -1]], 10, axis=0)
    padded = np.pad(grey, ((0, 0), (ROW_HEIGHT, ROW_HEIGHT)), constant_values=((0, 0), tuple(ends)))
    opened = cv2.morphologyEx(padded, cv2.MORPH_OPEN, np.ones((1, ROW_HEIGHT + 1), np.uint8))
    return np.asarray(cv2.blur(opened[:, ROW_HEIGHT:-ROW_HEIGHT], (3, 3)), np.float32)


def _contrast(raised: Floats) -> Floats:
    """(width,): the strength of the strokes near each column, so that a shadow loses no character."""
    peaks = np.percentile(raised[BODY], 90, axis=0).astype(np.float32)[None]
    nearby = cv2.dilate(peaks, np.ones((1, ROW_HEIGHT * 3 // 4 + 1), np.uint8))
    least = max(0.5 * float(np.percentile(peaks, 75)), 2)
    return np.asarray(
        np.maximum(np.asarray(cv2.blur(nearby, (ROW_HEIGHT // 2 + 1, 1)), np.float32)[0], least)
    )


def _profile(strokes: Floats) -> Floats:
    """(width,): mostly each column's strongest ink, since the thin middle of an H is not a gap."""
    body = np.sort(strokes[BODY], axis=0)
    return np.asarray(0.7 * body[-4:].mean(axis=0) + 0.3 * body.mean(axis=0))


def _spans(profile: Floats) -> Integers:
    """Every stretch between two dips, trimmed to its ink, that is no wider than a character."""
    padded = np.pad(profile, 1)
    dips = np.flatnonzero((profile < padded[:-2]) & (profile <= padded[2:])).tolist()
    inked = np.flatnonzero(profile > _INKED)
    stops = np.unique(np.searchsorted(inked, [0, *dips, len(profile)])).tolist()
    found = [(inked[first], inked[end - 1] + 1) for first, end in combinations(stops, 2) if end - first > 1]
    return np.array([span for span in found if span[1] - span[0] <= _WIDEST], dtype=int).reshape(-1, 2)
