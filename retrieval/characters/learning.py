"""Learn characters from plates whose text is known."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from retrieval.arrays import Array, Pixels
from retrieval.characters.cutting import Distances, cut_rows
from retrieval.characters.glyphs import is_blank
from retrieval.characters.model import Features, Model
from retrieval.characters.samples import Samples
from retrieval.characters.straightening import straighten_rows
from retrieval.errors import LabelError

UNKNOWN = "?"  # the class of a leading character, such as a province, that the labels leave out
PHOTOS_A_PLATE = 8  # more photos of one plate add size rather than variety
_COMPARED = 3  # a character is confirmed if one of this many nearest, on other plates, has its label


@dataclass(frozen=True, eq=False)
class Learnt:
    model: Model
    fitted: int  # pictures whose cut fits their text; up to PHOTOS_A_PLATE of each plate gave samples
    skipped: int  # the other pictures


class _Plate(NamedTuple):
    text: str
    characters: list[Pixels]

    @property
    def surplus(self) -> int:
        """How many more characters were cut than the text has."""
        return len(self.characters) - len(self.text)


def learn_from_plates(plates: Iterable[tuple[Pixels, str]], features: Features = Features.HOG) -> Learnt:
    """Learn from (plate picture, text) pairs, skipping each picture whose cut does not fit its text.

    The plates are cut twice: by shape, and then with the help of what the first cut taught.
    """
    rows = [([] if is_blank(plate) else straighten_rows(plate), plain_text(text)) for plate, text in plates]
    first, _ = _learn_once(rows, None)
    samples, fitted = _learn_once(rows, Model(first).nearest_distances)
    return Learnt(Model(samples, features), fitted, len(rows) - fitted)


def plain_text(text: str) -> str:
    """A plate's characters in capitals, without spaces and separators."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text))).upper()


def _learn_once(rows: list[tuple[list[Pixels], str]], distances: Distances | None) -> tuple[Samples, int]:
    plates = [_Plate(text, cut_rows(each, distances).characters) for each, text in rows if each and text]
    # One character too many is either a province that the text omits, or a border.
    plates = [plate for plate in plates if plate.surplus in ((0, 1) if plate.text[0].isascii() else (0,))]
    omitted = 2 * sum(plate.surplus for plate in plates) > len(plates)
    if plates:
        needed = [0 if omitted else plate.surplus for plate in plates]
        plates = [plate for plate, kept in zip(plates, _support(plates) >= needed, strict=True) if kept]
    if not plates:
        raise LabelError(f"none of the {len(rows)} plate pictures cuts into the characters of its label")
    if omitted:
        plates = [plate._replace(text=UNKNOWN * plate.surplus + plate.text) for plate in plates]
    return _samples(_first_few(plates)), len(plates)


def _support(plates: list[_Plate]) -> Array:
    """(plates,): how many of its characters the other plates confirm, less how many they contradict.

    A cut can have the right count and the wrong pieces, and a photo can be misfiled.
    """
    samples = _samples(plates)
    vectors = Model(samples).vectors_of(samples)
    votes = np.zeros(len(samples), int)
    for group in np.unique(samples.groups):
        own = samples.groups == group
        similarities = vectors[own] @ vectors.T
        similarities[:, own] = -np.inf
        count = min(_COMPARED, len(samples))
        nearest = samples.labels[np.argpartition(similarities, -count, axis=1)[:, -count:]]
        agreed = (nearest == samples.labels[own, None]).any(axis=1)
        votes[own] = np.where(agreed, 1, -1) * np.isin(samples.labels[own], samples.labels[~own])
    return np.add.reduceat(votes, np.cumsum([0, *(len(plate.text) for plate in plates[:-1])]))


def _first_few(plates: list[_Plate]) -> list[_Plate]:
    """Up to `PHOTOS_A_PLATE` pictures of each text."""
    seen: Counter[str] = Counter()
    kept = []
    for plate in plates:
        seen[plate.text] += 1
        if seen[plate.text] <= PHOTOS_A_PLATE:
            kept.append(plate)
    return kept


def _samples(plates: list[_Plate]) -> Samples:
    numbers: dict[str, int] = {}
    pairs: list[tuple[Pixels, str]] = []
    groups: list[int] = []
    for plate in plates:
        pairs += zip(plate.characters[plate.surplus :], plate.text, strict=True)
        groups += [numbers.setdefault(plate.text.removeprefix(UNKNOWN), len(numbers))] * len(plate.text)
    return Samples.of(pairs, groups)
