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
from retrieval.characters.ink import OVERSHOOT, Ink, stain_of
from retrieval.characters.straightening import MARGIN, ROW_HEIGHT, straighten_rows
from retrieval.photos import to_grey

Judge = Callable[[list[Pixels]], Floats]  # character pictures to each one's distance from a known character

_FEWEST = 2  # characters in a row; a lone mark is not one
_SECOND_ROW = 0.7  # of the clearer row's clarity; a row below this is small print or a frame
_TRUST = 1.75  # in the judge's distances, against the shape scores
_SLACK = 0.35  # a character may be this much further than the row's usual distance at no cost
_MOST_DOUBT = 0.7  # less than a well-shaped span's score, so an unknown character is misread, not lost


@dataclass(frozen=True, eq=False)
class Cut:
    picture: Pixels  # the straightened row in the plate's own colours; two rows lie side by side
    boxes: list[tuple[int, int, int, int]]  # (left, top, right, bottom) in `picture`, in reading order
    characters: list[Pixels]  # one for each box: grey, dark on white


class _Chain(NamedTuple):
    ink: Ink
    spans: list[list[int]]  # the left and right of each character
    merit: float  # of the whole chain and its polarity
    clarity: float  # its characters' mean shape score


def cut_plate(plate: Pixels, judge: Judge | None = None) -> Cut:
    """Cut a picture of one plate, grey or RGB, by shape alone or with a `judge` of what is a character.

    A picture without a row of characters gives a cut without boxes.
    """
    return Cut(plate, [], []) if is_blank(plate) else cut_rows(straighten_rows(plate), judge)


def cut_rows(rows: list[Pixels], judge: Judge | None = None) -> Cut:
    """Cut straightened rows, in whichever polarity gives the better chains."""
    shades = [(to_grey(row), stain_of(row)) for row in rows]
    light = [Ink(grey, stain) for grey, stain in shades]
    dark = [Ink(255 - grey, stain) for grey, stain in shades]
    scores = _scores(light + dark, judge)
    readings = [[_chain(ink, scores[ink]) for ink in inks] for inks in (light, dark)]
    chains = max(readings, key=lambda chains: sum(chain.merit for chain in chains))
    least = _SECOND_ROW * max(chain.clarity for chain in chains)
    return _join([(row, chain) for row, chain in zip(rows, chains, strict=True) if chain.clarity >= least])


def _chain(ink: Ink, scores: Floats) -> _Chain:
    total, chosen = best_chain(ink.spans, scores)
    if len(chosen) < _FEWEST:
        return _Chain(ink, [], merit=-1, clarity=0)
    spans = ink.spans[chosen].tolist()
    merit = total + ink.lightness(spans[0][0], spans[-1][1])
    return _Chain(ink, spans, merit, clarity=float(ink.scores[chosen].mean()))


def _join(rows: list[tuple[Pixels, _Chain]]) -> Cut:
    boxes, characters, offset = [], [], 0
    for row, chain in rows:
        for left, right in chain.spans:
            boxes.append((offset + left, MARGIN - OVERSHOOT, offset + right, MARGIN + ROW_HEIGHT + OVERSHOOT))
            characters.append(chain.ink.character(left, right))
        offset += row.shape[1]
    return Cut(np.hstack([row for row, _ in rows]), boxes, characters)


def _scores(inks: list[Ink], judge: Judge | None) -> dict[Ink, Floats]:
    """Shape scores, raised for spans that the judge finds nearer than this plate's usual character.

    Measuring against the plate itself keeps a blurred plate, or one in another font, from losing them all.
    """
    scores = {ink: ink.scores for ink in inks}
    if judge is None:
        return scores
    distances = {ink: judge([ink.character(*span) for span in ink.spans]) for ink in inks if len(ink.spans)}
    medians = [np.median(distances[ink][best_chain(ink.spans, ink.scores)[1]]) for ink in distances]
    for ink, distance in distances.items():
        scores[ink] = ink.scores + np.maximum(_TRUST * (min(medians) + _SLACK - distance), -_MOST_DOUBT)
    return scores
