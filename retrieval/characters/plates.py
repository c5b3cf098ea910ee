"""Read a whole plate by k-NN."""

from dataclasses import dataclass

from retrieval.arrays import Pixels
from retrieval.characters.cutting import Cut, cut_plate
from retrieval.characters.glyphs import is_blank
from retrieval.characters.model import Features, Model, Prediction
from retrieval.errors import PhotoError


@dataclass(frozen=True, eq=False)
class PlateReading:
    text: str
    cut: Cut
    predictions: list[Prediction]  # one for each of the cut's characters


def read_plate(model: Model, plate: Pixels, k: int | None = None, name: str = "the plate") -> PlateReading:
    """Cut and read a picture of one plate. One without characters raises a `PhotoError` with its `name`."""
    # Distances between raw pixels say too little about what is a character, so `classic` cuts by shape.
    cut = cut_plate(plate, model.nearest_distances if model.features is Features.HOG else None)
    if not cut.boxes:
        cause = "the image is blank" if is_blank(plate) else "no row of characters was found"
        raise PhotoError(f"{name}: {cause}")
    predictions = model.classify(cut.characters, k)
    return PlateReading("".join(each.label for each in predictions), cut, predictions)
