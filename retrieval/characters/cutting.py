"""Cut a plate into characters.

The straightened row is split wherever its ink thins. Each short run of those pieces might be a character,
and is scored as one. The cut is the chain of runs with the highest total; what it passes over is borders,
rivets and separators.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from retrieval.arrays import Floats, Integers, Pixels
from retrieval.characters.glyphs import is_blank
from retrieval.characters.straightening import MARGIN, ROW_HEIGHT, straighten_row
from retrieval.photos import to_grey

Judge = Callable[[list[Pixels]], Floats]  # character pictures to a bonus each, from about -1 to 1

_BODY = np.s_[MARGIN:-MARGIN]
_OVERSHOOT = 2  # rows kept above and below the row's estimated height
_PADDING = 3
_WIDTHS = ROW_HEIGHT * np.geomspace(0.3, 0.95, 11)  # a font's usual width is one of these
P = dict(
    cov=0.55,
    edge=0.5,
    over=1.0,
    wide=3.0,
    narrow=0.5,
    close=4.0,
    gap=0.5,
    pol=2.0,
    ground=1.0,
    hole=0.5,
    far=1.3,
    pitch=1.05,
)


@dataclass(frozen=True, eq=False)
class Cut:
    picture: Pixels  # the straightened row, in the plate's own colours
    boxes: list[tuple[int, int, int, int]]  # (left, top, right, bottom) in `picture`, from left to right
    characters: list[Pixels]  # one for each box: grey, dark on white


def cut_plate(plate: Pixels, judge: Judge | None = None) -> Cut:
    """Cut a picture of one plate, grey or RGB, by shape alone or with a `judge` of what is a character.

    A picture without a row of characters gives a cut without boxes.
    """
    if is_blank(plate):
        return Cut(plate, [], [])
    return cut_row(straighten_row(plate), judge)


def cut_row(row: Pixels, judge: Judge | None = None) -> Cut:
    """Cut a straightened row, as `Cut.picture` is, in whichever polarity gives the better chain."""
    grey = to_grey(row)
    _, ink, spans, scores = max((_weigh(shade) for shade in (grey, 255 - grey)), key=lambda each: each[0])
    if judge and len(spans):
        scores = scores + judge([_character(ink, *span) for span in spans])
    chosen = spans[_best_chain(spans, scores)[1]].tolist()
    boxes = [(left, MARGIN - _OVERSHOOT, right, MARGIN + ROW_HEIGHT + _OVERSHOOT) for left, right in chosen]
    return Cut(row, boxes, [_character(ink, *span) for span in chosen])


def _weigh(grey: Pixels) -> tuple[float, Floats, Integers, Floats]:
    ink, ground = _ink(grey)
    profile = _profile(ink)
    spans = _spans(profile)
    scores = np.array([_shape_score(ink, ground, profile, *span) for span in spans])
    keep = scores > -0.3
    spans, scores = spans[keep], scores[keep]
    total, chain = _best_chain(spans, scores)
    if chain:
        part = grey[:, spans[chain[0], 0] : spans[chain[-1], 1]].astype(np.float32)
        beside = np.median(np.concatenate([part[MARGIN - 4 : MARGIN - 1], part[-MARGIN + 1 : -MARGIN + 4]]))
        total += P["pol"] * float(np.clip((part[_BODY].mean() - beside) / (part[_BODY].std() + 1), -1, 1))
    return total, ink, spans, scores


def _ink(grey: Pixels) -> tuple[Floats, Floats]:
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.7)
    ground = cv2.morphologyEx(smooth, cv2.MORPH_OPEN, np.ones((1, ROW_HEIGHT + 1), np.uint8))
    ground = cv2.blur(ground, (9, 3))
    raised = np.maximum(smooth - ground, 0)
    peaks = np.percentile(raised[_BODY], 90, axis=0).astype(np.float32)[None]
    local = cv2.blur(
        cv2.dilate(peaks, np.ones((1, ROW_HEIGHT * 3 // 4 + 1), np.uint8)), (ROW_HEIGHT // 2 + 1, 1)
    )
    contrast = np.maximum(local, max(0.5 * np.percentile(peaks, 75), 2))
    level = np.percentile(smooth[_BODY], 20, axis=0)
    middle = np.median(ground[_BODY, len(level) // 4 : -(len(level) // 4) or None])
    return np.minimum(raised / contrast, 1), np.abs(ground[_BODY].mean(axis=0) - middle) / contrast[0]


def _profile(ink: Floats) -> Floats:
    body = np.sort(ink[_BODY], axis=0)
    return np.asarray(0.7 * body[-4:].mean(axis=0) + 0.3 * body.mean(axis=0))


def _spans(profile: Floats) -> Integers:
    padded = np.pad(profile, 1)
    dips = np.flatnonzero((profile < padded[:-2]) & (profile <= padded[2:]))
    found = set()
    for start, stop in combinations([0, *dips.tolist(), len(profile)], 2):
        if stop - start <= 1.6 * ROW_HEIGHT:
            inked = start + np.flatnonzero(profile[start:stop] > 0.4)
            if len(inked) > 1 and inked[-1] - inked[0] < 1.15 * ROW_HEIGHT:
                found.add((inked[0], inked[-1] + 1))
    return np.array(sorted(found), dtype=int).reshape(-1, 2)


def _shape_score(ink: Floats, ground: Floats, profile: Floats, left: int, right: int) -> float:
    rows = ink[:, left:right].max(axis=1)
    height = np.minimum(rows[_BODY] / 0.7, 1).mean()
    beyond = min(rows[MARGIN - 6 : MARGIN - 2].min(), rows[-MARGIN + 2 : -MARGIN + 6].min())
    beyond += 0.25 * max(rows[: MARGIN - 2].min(), rows[-MARGIN + 2 :].min())
    sides = sum(profile[max(x - 2, 0) : x + 2].min() if 0 < x < len(profile) else 0.7 for x in (left, right))
    hole = max(0.5 - profile[left:right].min(), 0)
    narrow = right - left < 0.3 * ROW_HEIGHT
    return float(
        (height - P["cov"]) / (1 - P["cov"])
        - P["edge"] * sides
        - P["over"] * beyond * (1 + narrow)
        - P["hole"] * hole
        - P["ground"] * max(ground[left:right].mean() - 0.6, 0) * (1 + 2 * narrow) * 0.3
    )


def _best_chain(spans: Integers, scores: Floats) -> tuple[float, list[int]]:
    if not len(spans):
        return 0, []
    lefts, rights = spans.T
    ratios = (rights - lefts) / _WIDTHS[:, None]
    gains = (
        (scores + 0.3) * np.clip(ratios, 0.6, 1) * (_WIDTHS[:, None] / 16)
        - P["wide"] * np.maximum(ratios - 1.1, 0)
        - P["narrow"] * np.clip(0.85 - ratios, 0, 0.4)
    )
    centres = spans.mean(axis=1)
    totals, previous = gains.copy(), np.full(gains.shape, -1)
    for index in range(1, len(spans)):
        gaps = lefts[index] - rights[:index]
        crowding = np.maximum(P["pitch"] - (centres[index] - centres[:index]) / _WIDTHS[:, None], 0)
        offers = totals[:, :index] - P["close"] * crowding - P["gap"] * np.maximum(gaps / ROW_HEIGHT - 0.5, 0)
        offers[:, (gaps < 0) | (gaps > P["far"] * ROW_HEIGHT)] = -np.inf
        best = offers.max(axis=1)
        totals[:, index] += np.maximum(best, 0)
        previous[:, index] = np.where(best > 0, offers.argmax(axis=1), -1)
    width, last = np.unravel_index(totals.argmax(), totals.shape)
    chain = [int(last)]
    while previous[width, chain[0]] >= 0:
        chain.insert(0, int(previous[width, chain[0]]))
    return float(totals.max()), chain


def _character(ink: Floats, left: int, right: int) -> Pixels:
    part = ink[MARGIN - _OVERSHOOT : _OVERSHOOT - MARGIN, max(left - 1, 0) : right + 1]
    part = np.clip((part - 0.3) / 0.7, 0, 1)
    return np.asarray(255 - np.pad(np.rint(255 * part).astype(np.uint8), _PADDING))
