"""Put the boxes of a plate's characters in reading order.

Boxes are (n, 4) left, top, right and bottom on the upright plate. A row or a run is a list of their numbers.
"""

from itertools import groupby

import numpy as np

from retrieval.arrays import Floats, Mask

_SMALL = 0.62  # of its row's height: stacked characters are at most about half as tall
_BESIDE = 0.35  # the share of its height that a box must have in common with its row
_STEP = 0.22  # in heights: a character whose top or bottom is this far off its neighbours' starts a new run
_GAP = 0.25  # in heights: a space this much wider than the plate's usual one parts two groups
_SEPARATOR = 0.2  # and this much less will do where the recogniser saw a space or a dash
_LEAST_ROW = 0.56  # against the main row: a row of half its height must score 0.7 as well to be read
_SIZE_POWER = 0.3


def quantile(values: Floats, share: float = 0.5) -> float:
    """A quantile, by default the median. NumPy's own takes far longer on a plate's few values."""
    return float(np.interp(share * (len(values) - 1), np.arange(len(values)), np.sort(values)))


def slope(boxes: Floats) -> float:
    """The tilt that the rows still have: the median over close pairs of tall characters."""
    centres, heights = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 3] - boxes[:, 1]
    across, down = (centres[:, None] - centres).transpose(2, 0, 1)
    is_tall = heights > 0.85 * quantile(heights, 0.75)
    beside = (
        is_tall & is_tall[:, None] & (np.abs(across / heights - 1.3) < 0.8) & (np.abs(down) < 0.5 * heights)
    )
    return quantile(down[beside] / across[beside]) if beside.sum() > 2 else 0.0


def find_rows(boxes: Floats, members: list[int]) -> list[list[int]]:
    """Rows from top to bottom, each from left to right. A box joins a taller one that it lies beside."""
    rows: list[list[int]] = []
    for member in sorted(members, key=lambda each: boxes[each, 1] - boxes[each, 3]):
        top, bottom = boxes[member, 1::2]
        shared = [min(bottom, boxes[row[0], 3]) - max(top, boxes[row[0], 1]) for row in rows]
        if max(shared, default=0) > _BESIDE * (bottom - top):
            rows[int(np.argmax(shared))].append(member)
        else:
            rows.append([member])
    rows.sort(key=lambda row: boxes[row[0], 1])
    return [sorted(row, key=lambda each: boxes[each, 0] + boxes[each, 2]) for row in rows]


def without_captions(rows: list[list[int]], boxes: Floats, scores: Floats) -> list[list[int]]:
    """Leave out rows that are both smaller and less sure than the main one: state names and stickers."""
    if len(rows) == 1:
        return rows
    heights = np.array([quantile(boxes[row, 3] - boxes[row, 1]) for row in rows])
    means = np.array([scores[row].mean() for row in rows])
    main = int(np.argmax(heights * [scores[row].sum() for row in rows]))
    strengths = means / means[main] * np.minimum(heights / heights[main], 1) ** _SIZE_POWER
    return [row for row, strength in zip(rows, strengths, strict=True) if strength >= _LEAST_ROW]


def find_runs(boxes: Floats, row: list[int]) -> list[list[int]]:
    """Part a row where its characters change in size. Small ones may be stacked, in rows of their own."""
    heights = boxes[:, 3] - boxes[:, 1]
    runs: list[list[int]] = []
    for is_small, group in groupby(row, lambda each: heights[each] < _SMALL * heights[row].max()):
        members = list(group)
        if is_small:
            runs += find_rows(boxes, members)
            continue
        runs.append(members[:1])
        for member in members[1:]:
            if (
                np.abs(boxes[member, 1::2] - boxes[runs[-1], 1::2].mean(axis=0)).max()
                > _STEP * heights[member]
            ):
                runs.append([])
            runs[-1].append(member)
    return runs


def find_gaps(boxes: Floats, separated: Floats) -> Mask:
    """(n,) whether each box stands apart from the one before. A narrow glyph counts as wide as the others.

    `separated`, (n - 1,), is the probability that the recogniser saw a space or a dash there.
    """
    if len(boxes) < 2:
        return np.zeros(len(boxes), bool)
    widths, height = boxes[:, 2] - boxes[:, 0], quantile(boxes[:, 3] - boxes[:, 1])
    widths = np.maximum(widths, quantile(widths))
    spaces = np.diff(boxes[:, ::2].mean(axis=1)) - (widths[1:] + widths[:-1]) / 2
    usual = np.clip(quantile(boxes[1:, 0] - boxes[:-1, 2], 0.3), 0, 0.25 * height)
    return np.concatenate([[False], spaces - usual > (_GAP - _SEPARATOR * separated) * height])
