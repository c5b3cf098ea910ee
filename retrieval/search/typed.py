"""Search by a typed plate, where `?` is any one character and `*` any run of them."""

import fnmatch
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats, Mask
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.grams import count_grams
from retrieval.cues.text import gram_cosines
from retrieval.errors import SettingsError
from retrieval.index.store import Index
from retrieval.reading.formats import MARKS, may_lack_mark
from retrieval.reading.readings import FOLDED, LONGEST, Reading, as_on_plates
from retrieval.search.grouping import groups_of

EXACT, SAME_SHAPE, LOOK_ALIKE, INSIDE = 1.0, 0.9, 0.8, 0.6
"""The best score for a reading that fits as typed, but for O/0 and I/1, but for look-alikes, or in part."""

_LOOK_ALIKES = FOLDED | str.maketrans("DQÖBSZGÄÅÜČĆŠŽ", "0008526AAUCC52")
_TIER_WIDTH = 0.09  # within a tier, the surer reading goes first
_NEAREST = 0.5  # the best score of a reading that does not fit
_ANY_MARK = "".join(map(chr, MARKS))


@dataclass(frozen=True, eq=False)
class TypedScores:
    pattern: str
    scores: Floats  # (gallery plates,)
    matches: Mask  # (photos,)
    likely: Mask  # (photos,)


def tidy(typed: str) -> str:
    """Capitals and wildcards alone: case, spaces, dashes and other punctuation do not count."""
    kept = (
        character
        for character in unicodedata.normalize("NFKC", typed)
        if character.isalnum() or character in "?*"
    )
    pattern = re.sub(r"\*+", "*", "".join(map(as_on_plates, kept)))
    if not pattern:
        raise SettingsError(
            "type a plate: letters and digits, with ? for one unknown character and * for several"
        )
    if len(pattern.replace("*", "")) > LONGEST:
        raise SettingsError(f"a plate has at most {LONGEST} characters")
    return pattern


def score_typed(index: Index, typed: str) -> TypedScores:
    """A pattern fits a group's pooled reading, and so finds all of that group's photos or none."""
    pattern, plates, groups = tidy(typed), index.cached(GalleryPlates), index.cached(groups_of)
    tiers = np.append(_group_tiers(index, pattern), 0)[groups.of_plate]
    cosines = gram_cosines(index, count_grams(Reading.certain(pattern)))
    # A photo that by itself reads just as typed is offered, even if its group outvotes it.
    for plate in np.flatnonzero((tiers == 0) & (cosines > 0.5)).tolist():
        tiers[plate] = LOOK_ALIKE * (plates.spellings[plate].translate(FOLDED) == pattern.translate(FOLDED))
    doubts = 1 - plates.confidences * plates.probabilities
    scores = np.where(tiers > 0, tiers - _TIER_WIDTH * doubts, _NEAREST * cosines).astype(np.float32)
    matches = plates.by_photo(tiers >= SAME_SHAPE)
    return TypedScores(pattern, scores, matches, plates.by_photo(tiers > 0) & ~matches)


def _group_tiers(index: Index, pattern: str) -> Floats:
    """`fit_tiers` for every group. Only a reading that holds the pattern's longest plain run can fit."""
    runs = re.findall("[0-9A-Z]*", pattern.lstrip(_ANY_MARK).translate(_LOOK_ALIKES))
    tried = np.flatnonzero(np.strings.find(index.cached(_look_alike_texts), max(runs, key=len)) >= 0)
    texts = index.cached(groups_of).texts
    tiers = np.zeros(len(texts))
    tiers[tried] = fit_tiers(pattern, [texts[group] for group in tried.tolist()])
    return tiers


def _look_alike_texts(index: Index) -> Array:
    return np.array([text.translate(_LOOK_ALIKES) for text in index.cached(groups_of).texts], str)


def fit_tiers(pattern: str, readings: list[str]) -> Floats:
    """How well each reading fits a tidy pattern, or 0. A format's mark may be left untyped.

    The reader often drops or mistakes a mark, so a reading without the typed one still matches, and one
    with another is a look-alike.
    """
    tiers = _fit(pattern, readings)
    body = pattern[1:]
    if pattern[0] in _ANY_MARK and (may_lack_mark(body) or (body[:1].isalnum() and not body.isalnum())):
        best = [LOOK_ALIKE if reading.startswith(tuple(_ANY_MARK)) else SAME_SHAPE for reading in readings]
        tiers = np.maximum(tiers, np.minimum(_fit(body, readings), best))
    return tiers


def _fit(pattern: str, readings: list[str]) -> Floats:
    """Each test is stricter than the last, so it need only try what that one let through."""
    alike = pattern.translate(_LOOK_ALIKES)
    # A glyph that could not be read may be any letter of another script.
    alike = "".join(sign if sign.isascii() else f"[{sign}?]" for sign in alike)
    tests: tuple[tuple[float, str, dict[int, int]], ...] = (
        (INSIDE, f"*{alike}*", _LOOK_ALIKES),
        (LOOK_ALIKE, alike, _LOOK_ALIKES),
        (SAME_SHAPE, pattern.translate(FOLDED), FOLDED),
        (EXACT, pattern, {}),
    )
    tiers, rows = np.zeros(len(readings)), [row for row, reading in enumerate(readings) if reading]
    for tier, glob, table in tests:
        fits = re.compile(f"[{_ANY_MARK}]?" + fnmatch.translate(glob)).match
        rows = [row for row in rows if fits(readings[row].translate(table))]
        tiers[rows] = tier
    return tiers
