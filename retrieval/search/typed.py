"""Search by a typed plate, where `?` is any one character and `*` any run of them."""

import fnmatch
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.grams import count_grams
from retrieval.cues.text import gram_cosines
from retrieval.errors import SettingsError
from retrieval.index.store import Index
from retrieval.reading.formats import MARKS, may_lack_mark
from retrieval.reading.readings import LONGEST, Reading, as_on_plates

EXACT, SAME_SHAPE, LOOK_ALIKE, INSIDE = 1.0, 0.9, 0.8, 0.6
"""The best score for a reading that fits as typed, but for O/0 and I/1, but for look-alikes, or in part."""

_SHAPES = str.maketrans("OI", "01")
_LOOK_ALIKES = str.maketrans("ODQÖIBSZGÄÅÜČĆŠŽ", "000018526AAUCC52")
_TIER_WIDTH = 0.09  # within a tier, the surer reading goes first
_NEAREST = 0.5  # the best score of a reading that does not fit
_ANY_MARK = "".join(map(chr, MARKS))


@dataclass(frozen=True, eq=False)
class TypedScores:
    pattern: str
    scores: Floats  # (gallery plates,)
    matches: Array  # (photos,) bool
    likely: Array  # (photos,) bool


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
    pattern, texts = tidy(typed), index.cached(GalleryPlates)
    tiers = fit_tiers(pattern, texts.texts)
    doubt = 1 - texts.confidences * texts.table["probability"]
    nearest = _NEAREST * gram_cosines(index, count_grams(Reading.certain(pattern)))
    rows = np.where(tiers > 0, tiers - _TIER_WIDTH * doubt, nearest).astype(np.float32)
    # Wildcards must not make matches of signs, but a word typed in full may be a vanity plate.
    counts = texts.is_plate | (pattern.isalnum() & texts.is_leading)
    matches = texts.by_photo((tiers >= SAME_SHAPE) & counts)
    rows = np.where(counts, rows, np.minimum(rows, _NEAREST))
    return TypedScores(pattern, rows, matches, texts.by_photo((tiers > 0) & counts) & ~matches)


def fit_tiers(pattern: str, readings: list[str]) -> Floats:
    """How well each reading fits a tidy pattern, or 0. A format's mark may be left untyped.

    The reader often drops or mistakes a mark, so a reading without the typed one still matches, and one
    with another is a look-alike.
    """
    tiers = _fit(pattern, readings)
    if pattern[0] in _ANY_MARK and may_lack_mark(pattern[1:]):
        best = [LOOK_ALIKE if reading.startswith(tuple(_ANY_MARK)) else SAME_SHAPE for reading in readings]
        tiers = np.maximum(tiers, np.minimum(_fit(pattern[1:], readings), best))
    return tiers


def _fit(pattern: str, readings: list[str]) -> Floats:
    """Each test is stricter than the last, so it need only try what that one let through."""
    tests: tuple[tuple[float, str, dict[int, int]], ...] = (
        (INSIDE, f"*{pattern}*", _LOOK_ALIKES),
        (LOOK_ALIKE, pattern, _LOOK_ALIKES),
        (SAME_SHAPE, pattern, _SHAPES),
        (EXACT, pattern, {}),
    )
    tiers, rows = np.zeros(len(readings)), list(range(len(readings)))
    for tier, glob, table in tests:
        fits = re.compile(f"[{_ANY_MARK}]?" + fnmatch.translate(glob.translate(table))).match
        rows = [row for row in rows if fits(readings[row].translate(table))]
        tiers[rows] = tier
    return tiers
