"""Search by a typed plate, where `?` is any one character and `*` any run of them."""

import fnmatch
import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats
from retrieval.errors import SettingsError
from retrieval.features.formats import MARKS
from retrieval.features.reading import LONGEST, Reading
from retrieval.features.recogniser import as_on_plates
from retrieval.search.texts import Texts, confidences

EXACT, SAME_SHAPE, LOOK_ALIKE, INSIDE = 1.0, 0.9, 0.8, 0.6
"""The best score for a reading that fits as typed, but for O/0 and I/1, but for look-alikes, or in part."""

_SHAPES = str.maketrans("OI", "01")
_LOOK_ALIKES = str.maketrans("ODQIBSZG", "00018526")
_TIER_WIDTH = 0.09  # within a tier, the surer reading goes first
_NEAREST = 0.5  # the best score of a reading that does not fit
_ANY_MARK = "".join(map(chr, MARKS))


@dataclass(frozen=True, eq=False)
class TypedScores:
    pattern: str
    rows: Floats  # (gallery plates,)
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


def score_typed(texts: Texts, typed: str) -> TypedScores:
    pattern = tidy(typed)
    tiers = fit_tiers(pattern, texts.readings)
    doubt = 1 - confidences(texts.plates) * texts.plates["likeness"]
    nearest = _NEAREST * texts.cosines(Reading.certain(pattern))
    rows = np.where(tiers > 0, tiers - _TIER_WIDTH * doubt, nearest).astype(np.float32)
    # Wildcards must not make matches of signs, but a word typed in full may be a vanity plate.
    counts = texts.is_plate | (pattern.isalnum() & texts.is_leading)
    matches = texts.by_photo((tiers >= SAME_SHAPE) & counts)
    rows = np.where(counts, rows, np.minimum(rows, _NEAREST))
    return TypedScores(pattern, rows, matches, texts.by_photo((tiers > 0) & counts) & ~matches)


def fit_tiers(pattern: str, readings: list[str]) -> Floats:
    """How well each reading fits a tidy pattern, or 0. A format's mark may be left untyped."""

    def fits(glob: str, table: dict[int, int], candidates: list[int]) -> list[int]:
        test = re.compile(f"[{_ANY_MARK}]?" + fnmatch.translate(glob.translate(table))).match
        return [row for row in candidates if test(readings[row].translate(table))]

    tiers, rows = np.zeros(len(readings)), list(range(len(readings)))
    for (
        tier,
        glob,
        table,
    ) in (  # each is stricter than the last, so it need only try what that one let through
        (INSIDE, f"*{pattern}*", _LOOK_ALIKES),
        (LOOK_ALIKE, pattern, _LOOK_ALIKES),
        (SAME_SHAPE, pattern, _SHAPES),
        (EXACT, pattern, {}),
    ):
        rows = fits(glob, table, rows)
        tiers[rows] = tier
    return tiers
