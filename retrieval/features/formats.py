"""Use a known plate format where it clearly applies. The formats are data, in `formats.toml`."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.features.lines import Line, pool, reconcile
from retrieval.features.reading import Reading, fold

CloseUp = Callable[[float, float], Line | None]
"""Reads the line's start again, enlarged. It is given where the first two characters of the body are,
as fractions of the width, and answers None if what precedes them is not on the plate's own ground."""

_LEAST_FIT = 0.1  # how likely each place must be to hold a character of its class
_MOST_STRAYS = 2  # characters that a mark, with the plate's edge, can be misread as
_SCRIPT_SHARE = 0.05  # any character of the marks' script is this much of a sign of a mark
_WORTH_A_CLOSE_UP = 5e-5
_CLEAR = 2e-3  # the sign of a mark from which the format applies; Latin plates stay below it
_BEYOND_DOUBT = 5e-2  # the same, to overrule a sure Latin character or the count of letters
_SURE = 0.9


def _codes(text: str) -> Integers:
    return np.array([ord(character) for character in text])


@dataclass(frozen=True, eq=False)
class Format:
    marks: Integers
    script: Integers  # the first and last code point
    body: tuple[Integers, ...]  # the code points allowed at each place after the mark
    most_letters: int

    def fits(self, text: str) -> bool:
        """Whether the text could be a body."""
        codes = fold(_codes(text))
        return (
            len(text) == len(self.body)
            and all(code in fold(allowed) for code, allowed in zip(codes, self.body, strict=True))
            and sum(chr(code).isupper() for code in codes) <= self.most_letters
        )

    def look_for_mark(self, view: Line, place: slice) -> tuple[float, Floats]:
        """The sign of a mark in some columns, and each mark's probability there."""
        in_script = (view.symbols >= self.script[0]) & (view.symbols <= self.script[1])
        marks = view.over(self.marks)[place].max(axis=0, initial=1e-7)
        script = view.columns[place, in_script].sum(axis=1).max(initial=0)
        return float(marks.sum() + _SCRIPT_SHARE * script), marks

    def apply(self, views: list[Line], close_up: CloseUp | None) -> tuple[float, Reading] | None:
        """The sign of the mark and the reading under this format, if it clearly applies."""
        strays = len(views[0].peaks) - len(self.body)
        if not 0 <= strays <= _MOST_STRAYS:
            return None
        looks = [self.look_for_mark(view, _just_before(view.peaks[strays:])) for view in views]
        if max(sign for sign, _ in looks) < _WORTH_A_CLOSE_UP:
            return None
        symbols, seen = pool(views)
        body = seen[strays:] * [np.isin(fold(symbols), fold(allowed)) for allowed in self.body]
        if body.sum(axis=1).min() < _LEAST_FIT:
            return None
        if close_up and min(marks.max() for _, marks in looks) < _SURE:
            first, second = (views[0].peaks[strays : strays + 2] + 0.5) / len(views[0].columns)
            if (closer := close_up(first, second)) is None:
                return None
            before_body = slice(int(2 * first / (first + second) * len(closer.columns)))
            looks.append(self.look_for_mark(closer, before_body))
        sign = float(_geometric_mean([sign for sign, _ in looks]))
        body *= seen[strays:].sum(axis=1, keepdims=True) / body.sum(axis=1, keepdims=True)
        rest = self._spell(Reading.weigh(symbols, body))
        overrules = strays and seen[strays - 1, symbols < 128].max() >= _SURE
        if sign < (_CLEAR if self.fits(Reading(rest).text) and not overrules else _BEYOND_DOUBT):
            return None
        # A mark that had to be forced is the best guess, but stays doubtful.
        odds = _geometric_mean([marks for _, marks in looks])
        mark = Reading.weigh(self.marks, (odds / odds.sum() ** 0.9)[None])
        return sign, Reading(np.concatenate([mark.characters, rest]))

    def _spell(self, body: Reading) -> Array:
        """Write O or 0, and I or 1, as each place allows."""
        characters = body.characters.copy()
        for place, allowed in zip(characters["codes"], self.body, strict=True):
            same = fold(place)[:, None] == fold(allowed)
            place[:] = np.where(same.any(axis=1), allowed[same.argmax(axis=1)], place)
        return characters


FORMATS = tuple(
    Format(
        _codes(entry["marks"]),
        _codes("".join(entry["script"])),
        tuple(_codes(entry["classes"][name]) for name in body),
        entry["most_letters"],
    )
    for entry in tomllib.loads((files(__package__) / "formats.toml").read_text("utf-8")).values()
    for body in entry["bodies"]
)
MARKS = np.unique(np.concatenate([entry.marks for entry in FORMATS]))


def may_lack_mark(text: str) -> bool:
    return any(entry.fits(text) for entry in FORMATS)


def interpret(views: list[Line], close_up: CloseUp | None = None) -> Reading:
    """One reading from views of a line: under the format with the clearest mark, or else as seen."""
    views = reconcile(views)
    fits = [fit for entry in FORMATS if (fit := entry.apply(views, close_up))]
    if not fits:
        return Reading.weigh(*pool(views))
    # A shorter body has more columns before it, so it wins only with a clearly stronger sign.
    return max(fits, key=lambda fit: fit[0] * 3 ** len(fit[1].text))[1]


def _just_before(peaks: Integers) -> slice:
    """The columns where one more character would stand, ahead of those at `peaks`."""
    pitch = (peaks[-1] - peaks[0]) / (len(peaks) - 1)
    return slice(max(int(np.ceil(peaks[0] - 1.4 * pitch)), 0), peaks[0])


def _geometric_mean(values: list[Any]) -> Floats:
    return np.asarray(np.exp(np.log(values).mean(axis=0)))
