"""Read one straightened line of text, and keep the doubt about each character."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Pixels
from retrieval.errors import SettingsError
from retrieval.features.networks import Network
from retrieval.features.reading import ALTERNATIVES, CHARACTER

HEIGHT = 48

_NEGLIGIBLE = 1e-6
_SOFTENING = 0.7  # the network is surer than it is right; odds are its probabilities to this power
_FAINTEST = 0.3  # a column this likely to hold a character is taken to hold one


@dataclass(frozen=True, eq=False)
class Line:
    """The network's output: for each narrow column of the picture, a probability for each symbol."""

    symbols: Integers  # (symbols,) code points of upper-case letters and digits, in any script
    columns: Floats  # (columns, symbols); what a row lacks of 1 is the chance of no letter or digit
    raw: str  # the likeliest text, with its case and punctuation

    @cached_property
    def peaks(self) -> Integers:
        """The column at which each character is clearest."""
        strength, best = self.columns.max(axis=1), self.columns.argmax(axis=1)
        best[self.columns.sum(axis=1) < _FAINTEST] = -1
        runs = np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1)
        return np.array([run[strength[run].argmax()] for run in runs if best[run[0]] >= 0], dtype=int)

    def characters(self, probabilities: Floats) -> Array:
        """Turn rows of probabilities over `symbols` into characters with their alternatives."""
        odds = probabilities**_SOFTENING
        nothing = np.maximum(1 - probabilities.sum(axis=1, keepdims=True), 0) ** _SOFTENING
        best = np.argsort(-odds, axis=1, kind="stable")[:, :ALTERNATIVES]
        odds = np.take_along_axis(odds, best, axis=1)
        # Only the kept alternatives are softened: thousands of remote ones would add up to real doubt.
        remote = probabilities.sum(axis=1, keepdims=True) - (odds ** (1 / _SOFTENING)).sum(1, keepdims=True)
        characters = np.zeros(len(odds), CHARACTER)
        characters["codes"] = self.symbols[best]
        characters["odds"] = odds / (odds.sum(axis=1, keepdims=True) + nothing + remote)
        return characters


@dataclass(frozen=True)
class Recogniser:
    network: Network

    @cached_property
    def _alphabet(self) -> tuple[list[str], Integers]:
        """Each output class as text, and as the code point that it counts as (0 for punctuation)."""
        listed = self.network.session.get_modelmeta().custom_metadata_map.get("character")
        if listed is None:
            raise SettingsError(f"{self.network.path}: the model does not list its characters")
        classes = ["", *listed.splitlines(), " "]
        codes = [ord(text.upper()[0]) if text.isalpha() or text.isdecimal() else 0 for text in classes]
        return classes, np.array(codes)

    def read(self, picture: Pixels) -> Line:
        """`picture` is RGB and HEIGHT pixels high."""
        classes, codes = self._alphabet
        output = self.network.run(picture)
        best = output.argmax(axis=1)
        raw = "".join(classes[index] for index in best[np.diff(best, prepend=-1) != 0])
        digits = (codes >= ord("0")) & (codes <= ord("9"))  # always kept, so that no line lacks symbols
        kept = np.flatnonzero((output.max(axis=0) > _NEGLIGIBLE) & (codes > 0) | digits)
        kept = kept[np.argsort(codes[kept], kind="stable")]
        symbols, starts = np.unique(codes[kept], return_index=True)
        return Line(symbols, np.add.reduceat(output[:, kept], starts, axis=1), raw)
