"""Read whole plates by k-NN, and learn characters from plates whose text is known."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.characters.cutting import Cut, cut_plate, cut_row
from retrieval.characters.glyphs import is_blank, to_glyph
from retrieval.characters.model import Features, Model, Prediction
from retrieval.characters.samples import Samples
from retrieval.errors import LabelError, PhotoError

UNKNOWN = "?"  # the class of a leading character that the labels leave out
Q = dict(a=0.75, b=2.0)


@dataclass(frozen=True, eq=False)
class PlateReading:
    text: str
    cut: Cut
    predictions: list[Prediction]  # one for each of the cut's characters


@dataclass(frozen=True, eq=False)
class Learnt:
    model: Model
    used: int  # plates that gave samples
    skipped: int  # plates whose cut did not fit the label


def read_plate(model: Model, plate: Pixels, k: int | None = None) -> PlateReading:
    """Cut and read a picture of one plate. Raises `PhotoError` when it shows no characters."""
    cut = cut_plate(plate, partial(_familiarity, model) if model.features is Features.HOG else None)
    if not cut.boxes:
        raise PhotoError("the image is blank" if is_blank(plate) else "no row of characters was found")
    predictions = model.classify(cut.characters, k)
    return PlateReading("".join(each.label for each in predictions), cut, predictions)


def learn_from_plates(plates: Iterable[tuple[Pixels, str]], features: Features = Features.HOG) -> Learnt:
    """Learn from (plate picture, text) pairs, skipping each plate whose cut does not fit its text."""
    cuts = [(cut_plate(picture), plain_text(text)) for picture, text in plates]
    samples, used = _label(cuts)
    return Learnt(Model(samples, features), used, len(cuts) - used)


def plain_text(text: str) -> str:
    """A plate's characters without spaces and separators, in capitals."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text))).upper()


def _label(cuts):
    fitting = [(cut, text) for cut, text in cuts if len(cut.characters) == len(text)]
    texts = sorted({text for _, text in fitting})
    pairs = [pair for cut, text in fitting for pair in zip(cut.characters, text, strict=True)]
    return Samples.of(pairs, [texts.index(text) for _, text in fitting for _ in text]), len(fitting)


def _familiarity(model: Model, characters: list[Pixels]) -> Floats:
    from retrieval.characters.descriptors import describe

    _, distances = model.nearest(
        model._project(describe(np.array([to_glyph(255 - c) for c in characters]))), 1
    )
    return Q["b"] * (Q["a"] - distances[:, 0])
