"""A line of text as the reader saw it, doubt included, and how two of them line up."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Mask, unit

ALTERNATIVES = 4
LONGEST = 12  # characters kept of a plate
UNREAD = ord("?")  # stands for a glyph that was seen but not read; its probability is 0

CHARACTER = np.dtype([("codes", "<u4", ALTERNATIVES), ("probabilities", "<f2", ALTERNATIVES)])
"""One place in a reading: the likeliest code points, best first, and their probabilities."""

_TWINS = np.array([[ord("O"), ord("0")], [ord("I"), ord("1")]])
ACCENTED = "ÄÖÜÅČĆŠŽЙ"  # these appear on plates; any other accent is a screw or a scratch
_AS_LATIN = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧАВЕІКМНОРСТХ", "ABEZHIKMNOPTYXABEIKMHOPCTX")
_GAP = 0.3  # what an unpaired character costs in an alignment, against 1 gained for a sure pair


@dataclass(frozen=True, eq=False)
class Reading:
    """The characters of a plate or of other text, each with its alternatives, and where its groups part."""

    characters: Array  # (length,) of CHARACTER
    gaps: Mask = field(default_factory=lambda: np.zeros(0, bool))
    """(length,) true where a new group or row starts before the character. Places not given are false."""

    def __post_init__(self) -> None:
        gaps = np.zeros(len(self.characters), bool)
        gaps[1 : len(self.gaps)] = self.gaps[1 : len(gaps)]
        object.__setattr__(self, "gaps", gaps)

    @classmethod
    def certain(cls, text: str) -> "Reading":
        """A reading without doubt. Spaces and dashes part its groups, and `?` is an unread glyph."""
        groups = re.findall(r"[^\s-]+", text)
        codes = np.array([ord(character) for group in groups for character in group], np.uint32)
        characters = np.zeros(len(codes), CHARACTER)
        characters["codes"][:, 0], characters["probabilities"][:, 0] = codes, codes != UNREAD
        return cls(characters, np.array([place == 0 for group in groups for place in range(len(group))]))

    @classmethod
    def weigh(cls, symbols: Integers, probabilities: Floats) -> "Reading":
        """Keep the likeliest symbols of each row of (length, symbols) probabilities.

        Wavering between O and 0, or I and 1, is no doubt: the likelier spelling gets the probability of both.
        """
        probabilities = probabilities[:LONGEST].copy()
        for twins in _TWINS:
            if len(columns := np.flatnonzero((symbols[:, None] == twins).any(axis=1))) == 2:
                both = probabilities[:, columns]
                probabilities[:, columns] = np.eye(2)[both.argmax(axis=1)] * both.sum(axis=1, keepdims=True)
        best = np.argsort(-probabilities, axis=1, kind="stable")[:, :ALTERNATIVES]
        kept = np.take_along_axis(probabilities, best, axis=1)
        characters = np.zeros(len(kept), CHARACTER)
        characters["codes"], characters["probabilities"] = symbols[best], kept
        return cls(characters)

    def naming(self, glyphs: Integers) -> "Reading":
        """The reading with each place's UNREAD replaced by that place's code in `glyphs`, (length,)."""
        characters = self.characters.copy()
        codes = characters["codes"]
        codes[:] = np.where(codes == UNREAD, glyphs[: len(codes), None], codes)
        characters["probabilities"][codes == UNREAD] = 0
        return Reading(characters, self.gaps)

    @cached_property
    def text(self) -> str:
        return "".join(map(chr, self.characters["codes"][:, 0]))

    @property
    def spaced(self) -> str:
        """The text with a space between its groups, such as `K LE 4821`."""
        return "".join(" " * gap + sign for gap, sign in zip(self.gaps.tolist(), self.text, strict=True))

    @cached_property
    def confidence(self) -> float:
        """The mean probability of the chosen characters."""
        return (
            float(self.characters["probabilities"][:, 0].mean(dtype=np.float32))
            if len(self.characters)
            else 0.0
        )

    def padded(self) -> Array:
        """(LONGEST,) of CHARACTER, zero after the end."""
        characters = np.zeros(LONGEST, CHARACTER)
        characters[: len(self.characters)] = self.characters[:LONGEST]
        return characters


def as_on_plates(character: str) -> str:
    """The capital that stands for a letter: one for all the ways that Unicode has to draw it."""
    capital = character.upper()[0]
    if capital not in ACCENTED and capital < "\u0530":  # Latin, Greek and Cyrillic
        return unicodedata.normalize("NFD", capital)[0].translate(_AS_LATIN)
    return unicodedata.normalize("NFKC", capital)[0]


FOLDED: dict[int, int] = dict(_TWINS.tolist())
"""`fold` as a table for `str.translate`."""


def fold(codes: Integers) -> Integers:
    """Merge O with 0 and I with 1: many plate fonts draw them alike."""
    for letter, digit in _TWINS.tolist():
        codes = np.where(codes == letter, digit, codes)
    return codes


def lengths_of(readings: Array) -> Integers:
    """The lengths of padded readings, (..., LONGEST) of CHARACTER."""
    return np.asarray((readings["codes"][..., 0] > 0).sum(axis=-1))


def agreement(first: Array, others: Array) -> Floats:
    """How well each character of one reading agrees with each of several others: (count, length, LONGEST).

    It is the cosine of the two characters' probabilities: 1 for the same sure character, 0 for different
    sure ones, and in between where the reader had doubts.
    """
    vectors, other_vectors = unit(first["probabilities"]), unit(others["probabilities"])
    symbols, places = np.unique(fold(first["codes"]), return_inverse=True)
    table = np.zeros((len(symbols) + 1, len(first)), np.float32)
    np.add.at(table, (places.reshape(vectors.shape), np.arange(len(first))[:, None]), vectors)
    codes = fold(others["codes"])
    rows = np.searchsorted(symbols, codes)
    rows[symbols.take(rows, mode="clip") != codes] = len(symbols)
    return np.asarray(np.einsum("njai,nja->nij", table[rows], other_vectors))


def align(agreements: Floats, lengths: Integers) -> Integers:
    """Pair up characters in order (Needleman-Wunsch), for many readings at once.

    Returns (count, length): for each character of the first reading, its partner's place or -1.
    """
    count, length, width = agreements.shape
    # With the gap cost moved into each pair's gain, a row of the table is a running maximum.
    gains = np.where(np.arange(width) < lengths[:, None, None], agreements + _GAP, -1.0)
    best = np.zeros((length + 1, count, width + 1))
    for row in range(length):
        reach = np.maximum(best[row, :, :-1] + gains[:, row], best[row, :, 1:])
        np.maximum.accumulate(reach, axis=1, out=best[row + 1, :, 1:])
    partners = np.full((count, length), -1)
    each, end = np.arange(count), np.full(count, width)
    for row in reversed(range(length)):
        total = best[row + 1, each, end]
        end = (best[row + 1] >= total[:, None]).argmax(axis=1)
        paired = best[row, each, end] < total
        end = end - paired
        partners[paired, row] = end[paired]
    return partners
