"""Cut a plate into characters.

Each straightened row is split wherever its ink thins. Any short run of those pieces might be a character,
and is scored as one. The cut is the best chain of runs; what it passes over is borders, rivets and
separators.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.characters.chains import best_chain
from retrieval.characters.glyphs import is_blank
from retrieval.characters.ink import OVERSHOOT, Ink
from retrieval.characters.straightening import MARGIN, ROW_HEIGHT, straighten_rows
from retrieval.photos import to_grey

Judge = Callable[[list[Pixels]], Floats]  # character pictures to each one's distance from a known character

_FEWEST = 2  # characters in a row; a lone mark is not one
_TRUST = 1.5  # in the judge's distances, against the shape scores
_SLACK = 0.15  # a character may be this much further than the row's usual distance at no cost
_MOST_DOUBT = 0.7  # less than a well-shaped span's score, so an unknown character is misread, not lost


@dataclass(frozen=True, eq=False)
class Cut:
    picture: Pixels  # the straightened row in the plate's own colours; two rows lie side by side
    boxes: list[tuple[int, int, int, int]]  # (left, top, right, bottom) in `picture`, in reading order
    characters: list[Pixels]  # one for each box: grey, dark on white


def cut_plate(plate: Pixels, judge: Judge | None = None) -> Cut:
    """Cut a picture of one plate, grey or RGB, by shape alone or with a `judge` of what is a character.

    A picture without a row of characters gives a cut without boxes.
    """
    return Cut(plate, [], []) if is_blank(plate) else cut_rows(straighten_rows(plate), judge)


def cut_rows(rows: list[Pixels], judge: Judge | None = None) -> Cut:
    """Cut straightened rows, in whichever polarity gives the better chains."""
    greys = [to_grey(row) for row in rows]
    polarities = [[Ink(grey) for grey in greys], [Ink(255 - grey) for grey in greys]]
    scores = _scores([ink for inks in polarities for ink in inks], judge)
    chains = {ink: _chain(ink, scores[ink]) for ink in scores}
    inks = max(polarities, key=lambda inks: sum(chains[ink][0] for ink in inks))
    boxes, characters, offset = [], [], 0
    for row, ink in zip(rows, inks, strict=True):
        for left, right in chains[ink][1]:
            boxes.append((offset + left, MARGIN - OVERSHOOT, offset + right, MARGIN + ROW_HEIGHT + OVERSHOOT))
            characters.append(ink.character(left, right))
        offset += row.shape[1]
    return Cut(np.hstack(rows), boxes, characters)


def _chain(ink: Ink, scores: Floats) -> tuple[float, list[list[int]]]:
    """The best chain's merit, and the left and right of each of its characters."""
    total, chain = best_chain(ink.spans, scores)
    if len(chain) < _FEWEST:
        return -1, []
    spans = ink.spans[chain].tolist()
    return total + ink.lightness(spans[0][0], spans[-1][1]), spans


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
