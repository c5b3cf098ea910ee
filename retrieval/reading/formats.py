"""Use a known plate format where it clearly applies. The formats are data, in `formats.toml`."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from retrieval.arrays import Floats, Integers
from retrieval.reading.lines import Line, Pooled, pool, reconcile
from retrieval.reading.readings import Reading, fold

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
    body: tuple[dict[int, int], ...]  # for each place after the mark: how it spells each folded code point
    most_letters: int

    def fits(self, text: str) -> bool:
        """Whether the text could be a body."""
        codes = fold(_codes(text)).tolist()
        return (
            len(codes) == len(self.body)
            and all(code in allowed for code, allowed in zip(codes, self.body, strict=True))
            and sum(chr(code).isupper() for code in codes) <= self.most_letters
        )

    def apply(
        self, views: list[Line], seen: Pooled, close_up: CloseUp | None
    ) -> tuple[float, Reading] | None:
        """The sign of the mark and the reading under this format, if it clearly applies."""
        symbols, probabilities = seen
        strays = len(probabilities) - len(self.body)
        if (
            not 0 <= strays <= _MOST_STRAYS
            or (body := self._read_body(symbols, probabilities[strays:])) is None
        ):
            return None
        sign, odds = self._find_mark(views, strays, close_up)
        overrules = strays and probabilities[strays - 1, symbols < 128].max(initial=0) >= _SURE
        if sign < (_CLEAR if self.fits(body.text) and not overrules else _BEYOND_DOUBT):
            return None
        # A mark that had to be forced is the best guess, but stays doubtful.
        mark = Reading.weigh(self.marks, (odds / odds.sum() ** 0.9)[None])
        return sign, Reading(np.concatenate([mark.characters, body.characters]))

    def _read_body(self, symbols: Integers, probabilities: Floats) -> Reading | None:
        """Keep to each place's class, which also settles O or 0, and I or 1."""
        folded = fold(symbols).tolist()
        allowed = probabilities * [[code in place for code in folded] for place in self.body]
        if allowed.sum(axis=1).min() < _LEAST_FIT:
            return None
        allowed *= probabilities.sum(axis=1, keepdims=True) / allowed.sum(axis=1, keepdims=True)
        body = Reading.weigh(symbols, allowed)
        for codes, place in zip(body.characters["codes"], self.body, strict=True):
            codes[:] = [place.get(code, code) for code in fold(codes).tolist()]
        return body

    def _find_mark(self, views: list[Line], strays: int, close_up: CloseUp | None) -> tuple[float, Floats]:
        """The sign of a mark ahead of the body, and each mark's odds: geometric means over the views."""
        looks = np.array([self._look(view, _just_before(view.peaks[strays:])) for view in views])
        if close_up and looks[:, 0].max() >= _WORTH_A_CLOSE_UP and looks[:, 1:].max(axis=1).min() < _SURE:
            first, second = (views[0].peaks[strays : strays + 2] + 0.5) / len(views[0].columns)
            if (closer := close_up(first, second)) is None:
                return 0, looks[0, 1:]
            before_body = slice(int(2 * first / (first + second) * len(closer.columns)))
            looks = np.vstack([looks, self._look(closer, before_body)])
        mean = np.exp(np.log(looks).mean(axis=0))
        return float(mean[0]), mean[1:]

    def _look(self, view: Line, place: slice) -> Floats:
        """The sign of a mark in some columns, followed by each mark's probability there."""
        in_script = (view.symbols >= self.script[0]) & (view.symbols <= self.script[1])
        marks = view.over(self.marks)[place].max(axis=0, initial=1e-7)
        script = view.columns[place, in_script].sum(axis=1).max(initial=0)
        return np.array([marks.sum() + _SCRIPT_SHARE * script, *marks])


def _spellings(characters: str) -> dict[int, int]:
    return dict(zip(fold(_codes(characters)).tolist(), map(ord, characters), strict=True))


FORMATS = tuple(
    Format(
        _codes(entry["marks"]),
        _codes("".join(entry["script"])),
        tuple(_spellings(entry["classes"][name]) for name in body),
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
    seen = pool(views)
    fits = [fit for entry in FORMATS if (fit := entry.apply(views, seen, close_up))]
    if not fits:
        return Reading.weigh(*seen)
    # A shorter body has more columns before it, so it wins only with a clearly stronger sign.
    return max(fits, key=lambda fit: fit[0] * 3 ** len(fit[1].text))[1]


def _just_before(peaks: Integers) -> slice:
    """The columns where one more character would stand, ahead of those at `peaks`."""
    pitch = (peaks[-1] - peaks[0]) / (len(peaks) - 1)
    return slice(max(int(np.ceil(peaks[0] - 1.4 * pitch)), 0), peaks[0])
