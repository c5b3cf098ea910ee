"""Use a known plate format where it clearly applies. The formats are data, in `formats.toml`."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

import numpy as np

from retrieval.arrays import Floats, Integers
from retrieval.features.reading import Reading, fold
from retrieval.features.recogniser import Line

_LEAST_FIT = 0.02  # how likely each place must be to hold a character of its class
_MARK_SEEN = 2e-3  # the marks' probability that is a clear sign of one; Latin plates stay far below
_SCRIPT_SEEN = 0.1  # the same for any character of the marks' script...
_MARK_POSSIBLE = 1e-4  # ...as long as the marks are not ruled out
_MOST_STRAYS = 2  # characters that a mark, with the plate's edge, can be misread as


def _codes(text: str) -> Integers:
    return np.array([ord(character) for character in text])


@dataclass(frozen=True, eq=False)
class Format:
    marks: Integers
    script: Integers  # the first and last code point
    body: tuple[Integers, ...]  # the code points allowed at each place after the mark

    def fit(self, line: Line) -> tuple[float, Floats] | None:
        """The evidence for the mark, and each place's probabilities under this format, if it applies."""
        strays = len(line.peaks) - len(self.body)
        if not 0 <= strays <= _MOST_STRAYS or line.peaks[strays] == 0:
            return None
        seen, lead = line.columns[line.peaks[strays:]], line.columns[: line.peaks[strays]]
        body = seen * [np.isin(fold(line.symbols), fold(allowed)) for allowed in self.body]
        mark = lead.max(axis=0) * np.isin(line.symbols, self.marks)
        in_script = lead[:, (line.symbols >= self.script[0]) & (line.symbols <= self.script[1])].sum(1).max()
        clear = mark.sum() >= _MARK_SEEN or (in_script >= _SCRIPT_SEEN and mark.sum() >= _MARK_POSSIBLE)
        if not clear or body.sum(axis=1).min() < _LEAST_FIT:
            return None
        body *= seen.sum(axis=1, keepdims=True) / body.sum(axis=1, keepdims=True)
        # A mark that had to be forced is the best guess, but stays doubtful.
        return float(mark.sum()), np.vstack([mark / mark.sum() ** 0.9, body])

    def spell(self, codes: Integers) -> Integers:
        """Write O or 0, and I or 1, as each place allows. `codes` is (places, alternatives)."""
        for place, allowed in zip(codes[1:], self.body, strict=True):
            same = fold(place)[:, None] == fold(allowed)
            place[:] = np.where(same.any(axis=1), allowed[same.argmax(axis=1)], place)
        return codes


FORMATS = tuple(
    Format(
        _codes(entry["marks"]),
        _codes("".join(entry["script"])),
        tuple(_codes(entry["classes"][name]) for name in body),
    )
    for entry in tomllib.loads((files(__package__) / "formats.toml").read_text("utf-8")).values()
    for body in entry["bodies"]
)
MARKS = np.unique(np.concatenate([entry.marks for entry in FORMATS]))


def interpret(line: Line) -> Reading:
    """The line's characters: under the format with the clearest mark, or else as they were seen."""
    fits = [(*fit, entry) for entry in FORMATS if (fit := entry.fit(line))]
    if not fits:
        return Reading(line.characters(line.columns[line.peaks]))
    # A shorter body has more columns before it, so it wins only with clearly more evidence.
    _, probabilities, entry = max(fits, key=lambda fit: fit[0] * 3 ** len(fit[2].body))
    characters = line.characters(probabilities)
    characters["codes"] = entry.spell(characters["codes"])
    return Reading(characters)
