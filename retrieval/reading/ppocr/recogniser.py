"""Run PP-OCR's recognition network on one straightened line of text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retrieval.arrays import Floats, Integers, Pixels
from retrieval.errors import SettingsError
from retrieval.reading.columns import Columns
from retrieval.reading.formats import ALPHABET
from retrieval.reading.networks import Network
from retrieval.reading.readings import UNREAD, as_on_plates

_LEAST_OTHER = 0.8  # from this probability a glyph outside the alphabet is named, and not left unread


@dataclass(frozen=True, eq=False)
class _Classes:
    """How the network's classes map to the alphabet."""

    codes: Integers  # (classes,) the code point that each counts as, or 0 for the blank and punctuation
    listed: Integers  # the classes that count as a symbol of the alphabet
    symbols: Floats  # (listed, alphabet) 1 at that symbol
    is_other: Floats  # (classes,) 1 for every other letter and digit
    is_sign: Floats  # (classes,) 1 for punctuation and the space


@dataclass(frozen=True)
class Recogniser:
    """The network that reads a line. Threads can share one."""

    network: Network

    def read(self, picture: Pixels) -> Columns:
        """`picture` is RGB and 48 pixels high."""
        classes, output = self._classes, self.network.run(picture)
        probabilities = output[:, classes.listed] @ classes.symbols
        probabilities[:, -1] = output @ classes.is_other
        others = np.full(len(output), UNREAD)
        for column in np.flatnonzero(probabilities[:, -1] >= _LEAST_OTHER):
            if output[column].max() >= _LEAST_OTHER:
                others[column] = classes.codes[output[column].argmax()]
        return Columns(probabilities, output @ classes.is_sign, others)

    @cached_property
    def _classes(self) -> _Classes:
        characters = self.network.session.get_modelmeta().custom_metadata_map.get("character")
        if characters is None:
            raise SettingsError(f"{self.network.path}: the model does not list its characters")
        codes = np.array([0, *map(_code, characters.splitlines()), 0])  # the blank, the list, the space
        is_listed = np.isin(codes, ALPHABET)
        symbols = (codes[is_listed, None] == ALPHABET).astype(np.float32)
        is_other, is_sign = np.array([(codes > 0) & ~is_listed, codes == 0], np.float32)
        is_sign[0] = 0
        return _Classes(codes, np.flatnonzero(is_listed), symbols, is_other, is_sign)


def _code(text: str) -> int:
    if text in ("l", "|"):  # plates have no small letters, so a bare stroke is an I
        return ord("I")
    counts = (text.isalpha() or text.isdecimal()) and text not in "ºª"
    return ord(as_on_plates(text[0])) if counts else 0
