"""Run the recognition network on one straightened line of text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retrieval.arrays import Integers, Pixels
from retrieval.errors import SettingsError
from retrieval.reading.lines import Line
from retrieval.reading.networks import Network
from retrieval.reading.readings import as_on_plates

_NEGLIGIBLE = 1e-6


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
        return classes, np.array([_code(text) for text in classes])

    def read(self, picture: Pixels) -> Line:
        """`picture` is RGB and 48 pixels high."""
        classes, codes = self._alphabet
        output = self.network.run(picture)
        best = output.argmax(axis=1)
        raw = "".join(classes[index] for index in best[np.diff(best, prepend=-1) != 0])
        digits = (codes >= ord("0")) & (codes <= ord("9"))  # always kept, so that no line lacks symbols
        kept = np.flatnonzero((output.max(axis=0) > _NEGLIGIBLE) & (codes > 0) | digits)
        kept = kept[np.argsort(codes[kept], kind="stable")]
        symbols, starts = np.unique(codes[kept], return_index=True)
        return Line.decode(symbols, np.add.reduceat(output[:, kept], starts, axis=1), raw)


def _code(text: str) -> int:
    counts = (text.isalpha() or text.isdecimal()) and text not in "ºª"
    return ord(as_on_plates(text[0])) if counts else 0
