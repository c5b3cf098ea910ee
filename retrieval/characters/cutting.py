"""Cut a plate into characters.

Each straightened row is split wherever its ink thins. Any short run of those pieces might be a character,
and is scored as one. The cut is the best chain of runs; what it passes over is borders, rivets and
separators.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.characters.chains import best_chain
from retrieval.characters.glyphs import is_blank
from retrieval.characters.ink import OVERSHOOT, Ink, colour_errors
from retrieval.characters.straightening import MARGIN, ROW_HEIGHT, straighten_rows
from retrieval.photos import to_grey

Distances = Callable[[list[Pixels]], Floats]
"""Gives each character picture's distance from the nearest known character."""

_FEWEST = 2  # characters in a row; a lone mark is not one
_SECOND_ROW = 0.7  # of the better row's shape score; a row below this is small print or a frame
# These three were chosen on the sets that docs/characters.md measures.
_DISTANCE_WEIGHT = 1.75  # against the shape scores
_SLACK = 0.35  # a character may be this much further than the row's usual distance at no cost
_MOST_PENALTY = 0.7  # less than a well-shaped span's score, so an unknown character is misread, not lost


@dataclass(frozen=True, eq=False)
class Cut:
    picture: Pixels  # the straightened row in the plate's own colours; two rows lie side by side
    boxes: list[tuple[int, int, int, int]]  # (left, top, right, bottom) in `picture`, in reading order
    characters: list[Pixels]  # one for each box: grey, dark on white


class _Chain(NamedTuple):
    ink: Ink
    spans: list[list[int]]  # the left and right of each character
    score: float  # of the whole chain and its polarity
    shape_score: float  # the mean over its characters


def cut_plate(plate: Pixels, distances: Distances | None = None) -> Cut:
    """Cut a picture of one plate, grey or RGB, by shape alone or also by `distances` from known characters.

    A picture without a row of characters gives a cut without boxes.
    """
    return Cut(plate, [], []) if is_blank(plate) else cut_rows(straighten_rows(plate), distances)


def cut_rows(rows: list[Pixels], distances: Distances | None = None) -> Cut:
    """Cut straightened rows, in whichever polarity gives the better chains."""
    shades = [(to_grey(row), colour_errors(row)) for row in rows]
    light = [Ink(grey, colour_error) for grey, colour_error in shades]
    dark = [Ink(255 - grey, colour_error) for grey, colour_error in shades]
    scores = _scores(light + dark, distances)
    readings = [[_chain(ink, scores[ink]) for ink in inks] for inks in (light, dark)]
    chains = max(readings, key=lambda chains: sum(chain.score for chain in chains))
    least = _SECOND_ROW * max(chain.shape_score for chain in chains)
    return _join(
        [(row, chain) for row, chain in zip(rows, chains, strict=True) if chain.shape_score >= least]
    )


def _chain(ink: Ink, scores: Floats) -> _Chain:
    total, chosen = best_chain(ink.spans, scores)
    if len(chosen) < _FEWEST:
        return _Chain(ink, [], score=-1, shape_score=0)
    spans = ink.spans[chosen].tolist()
    score = total + ink.lightness(spans[0][0], spans[-1][1])
    return _Chain(ink, spans, score, shape_score=float(ink.scores[chosen].mean()))


def _join(rows: list[tuple[Pixels, _Chain]]) -> Cut:
    boxes, characters, offset = [], [], 0
    for row, chain in rows:
        for left, right in chain.spans:
            boxes.append((offset + left, MARGIN - OVERSHOOT, offset + right, MARGIN + ROW_HEIGHT + OVERSHOOT))
            characters.append(chain.ink.character(left, right))
        offset += row.shape[1]
    return Cut(np.hstack([row for row, _ in rows]), boxes, characters)


def _scores(inks: list[Ink], distances: Distances | None) -> dict[Ink, Floats]:
    """Shape scores, raised for spans that lie nearer to a known character than is usual on this plate.

    Measuring against the plate itself keeps a blurred plate, or one in another font, from losing them all.
    """
    scores = {ink: ink.scores for ink in inks}
    if distances is None:
        return scores
    found = {ink: distances([ink.character(*span) for span in ink.spans]) for ink in inks if len(ink.spans)}
    medians = [np.median(found[ink][best_chain(ink.spans, ink.scores)[1]]) for ink in found]
    for ink, distance in found.items():
        gain = _DISTANCE_WEIGHT * (min(medians) + _SLACK - distance)
        scores[ink] = ink.scores + np.maximum(gain, -_MOST_PENALTY)
    return scores
