"""Registration formats, read from `formats.toml`, as a prior over a plate's characters."""

import re
import string
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np

from retrieval.arrays import Floats, Integers, Mask
from retrieval.reading.readings import ACCENTED, UNREAD, fold

Shape = tuple[str, ...]
"""A format of one length: the characters that each place allows."""

SOURCE = (files(__package__) / "formats.toml").read_text("utf-8")

_LATIN = string.digits + string.ascii_uppercase
_NAMED = "".join(sorted({sign for sign in SOURCE if sign.isalpha() and not sign.isascii()} - set(ACCENTED)))
_ALL = _LATIN + ACCENTED + _NAMED + chr(UNREAD)
_TOKEN = re.compile(r"(?:\((.*?)\)|\[(.*?)\]|(\S))(?:\{(\d+)(?:,(\d+))?\})?")
_RARE = 0.1  # under `*`, how likely a glyph of another alphabet is against a Latin one

ALPHABET = np.array([ord(sign) for sign in _ALL])
"""The code points that formats tell apart. The last, UNREAD, stands for every other glyph."""

TWINS = (fold(ALPHABET)[:, None] == fold(ALPHABET)) - np.eye(len(ALPHABET), dtype=np.float32)
"""(alphabet, alphabet) 1 for two symbols that plates may draw alike, such as O and 0."""

MARKS = np.array([ord(sign) for sign in _NAMED])
"""The characters of other scripts that formats name, such as China's provinces, in ascending order."""


@dataclass(frozen=True, eq=False)
class Formats:
    """A mixture of shapes, as arrays."""

    classes: Floats  # (classes, alphabet) each symbol's probability in a class, over a Latin one's at random
    shapes: dict[int, Integers]  # by length: (shapes, length) the class at each place
    weights: dict[int, Floats]  # by length: (shapes,) each shape's prior probability

    @classmethod
    def of(cls, countries: dict[str, Any]) -> "Formats":
        """A country weighs by the square root of its vehicles, since users come from small ones too."""
        shares: dict[Shape, float] = defaultdict(float)
        total = sum(country["vehicles"] ** 0.5 for country in countries.values())
        for country in countries.values():
            for pattern in country["patterns"]:
                expanded = expand(pattern, country.get("letters", "A-Z"))
                share = country["vehicles"] ** 0.5 / total / len(country["patterns"]) / len(expanded)
                for shape in expanded:
                    shares[shape] += share
        numbers: dict[str, int] = {}
        shapes, weights = defaultdict(list), defaultdict(list)
        for shape, share in shares.items():
            shapes[len(shape)].append([numbers.setdefault(allowed, len(numbers)) for allowed in shape])
            weights[len(shape)].append(share)
        return cls(
            np.array([_class_row(allowed) for allowed in numbers]),
            {length: np.array(rows) for length, rows in shapes.items()},
            {length: np.array(rows) for length, rows in weights.items()},
        )

    def weigh(self, likelihoods: Floats) -> tuple[float, Floats]:
        """Apply the prior to (length, alphabet) likelihoods of each symbol at each place.

        Returns the evidence for a text of this length, and each place's posterior: (length, alphabet).
        """
        length = len(likelihoods)
        if length not in self.shapes:
            return 0.0, likelihoods
        shapes, places = self.shapes[length], np.arange(length)
        fits = np.maximum(likelihoods @ self.classes.T, 1e-30)
        evidence = self.weights[length] * fits[places, shapes].prod(axis=1)
        cells = (places * fits.shape[1] + shapes).ravel()
        by_class = np.bincount(cells, evidence.repeat(length), fits.size).reshape(fits.shape)
        total = max(float(evidence.sum()), 1e-300)
        return total, (by_class / total / fits) @ self.classes * likelihoods


@cache
def known_formats() -> Formats:
    return Formats.of(tomllib.loads(SOURCE))


def expand(pattern: str, letters: str = "A-Z") -> list[Shape]:
    """Every shape that a pattern stands for. `formats.toml` gives the notation."""
    named = {"@": letters, "#": "0-9", "&": f"0-9{letters}", "*": _ALL}
    parts = []
    for choices, listed, sign, least, most in _TOKEN.findall(pattern):
        if choices:
            once = [shape for choice in choices.split("|") for shape in expand(choice, letters)]
        else:
            once = [(_members(listed or named.get(sign, sign)),)]
        counts = range(int(least or 1), int(most or least or 1) + 1)
        parts.append([shape * count for shape in once for count in counts])
    return [sum(shapes, ()) for shapes in product(*parts)]


def are_marks(codes: Integers) -> Mask:
    """Whether each code point is one of MARKS. `np.isin` takes ten times as long on a plate's few."""
    return np.asarray(MARKS.take(np.searchsorted(MARKS, codes), mode="clip") == codes)


def may_lack_mark(text: str) -> bool:
    """Whether the text is a whole plate of some format but for the mark that opens it."""
    return any(
        len(body) == len(text)
        and all(code in allowed for code, allowed in zip(_folded(text), body, strict=True))
        for body in _bodies_after_marks()
    )


@cache
def _bodies_after_marks() -> list[list[list[int]]]:
    countries = tomllib.loads(SOURCE).values()
    return [
        [_folded(allowed) for allowed in shape[1:]]
        for country in countries
        for pattern in country["patterns"]
        for shape in expand(pattern, country.get("letters", "A-Z"))
        if shape[0][0] in _NAMED
    ]


def _folded(text: str) -> list[int]:
    codes: list[int] = fold(np.array([ord(sign) for sign in text], int)).tolist()
    return codes


@cache
def _members(listed: str) -> str:
    """`A-D` as `ABCD`."""
    return re.sub("(.)-(.)", lambda ends: "".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1))), listed)


def _class_row(allowed: str) -> list[float]:
    if allowed == _ALL:
        return [1 if sign in _LATIN else _RARE for sign in _ALL]
    if allowed == chr(UNREAD):  # it stands for a whole script, so it is no more telling than "a letter"
        return [float(sign == allowed) for sign in _ALL]
    return [(sign in allowed) * len(_LATIN) / len(allowed) for sign in _ALL]
