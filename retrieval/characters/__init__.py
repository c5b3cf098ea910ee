"""Read plate characters by k nearest neighbours, and keep the neighbours as the explanation.

A picture is a uint8 array, grey or RGB. Whatever a user can mend raises a `PlateSearchError`.

    model = load_model(path)                          # or Model(read_samples(folder))
    model = learn_from_plates([(plate, "AB123CD"), ...]).model  # or from gallery_plates(folder)
    save_model(model, path)
    classic = Model(model.samples, Features.CLASSIC)  # the same samples under the other feature set

    [prediction] = model.classify([character], k=5)   # .label, .votes, .neighbours, .is_far
    prediction.neighbours[0]                          # .label, .distance, .picture

    plate = locate_plate(photo)                       # a whole vehicle, or already a plate; takes a `reader`
    cut = cut_plate(plate)                            # .picture, .boxes, .characters; needs no model
    reading = read_plate(model, plate, k=5)           # .text, .cut, .predictions; the model helps to cut

    result = evaluate(model.samples, model.features)  # .accuracy, .by_class, .by_k, .counts, .confusions
"""

from retrieval.characters.cutting import Cut, cut_plate
from retrieval.characters.datasets import load_character, read_samples, write_matrices
from retrieval.characters.evaluation import Evaluation, evaluate
from retrieval.characters.learning import Learnt, learn_from_plates
from retrieval.characters.locating import crop_plate, gallery_plates, locate_plate
from retrieval.characters.model import DEFAULT_K, Features, Model, Neighbour, Prediction
from retrieval.characters.plates import PlateReading, read_plate
from retrieval.characters.samples import Samples
from retrieval.characters.storage import check_destination, load_model, save_model

__all__ = [
    "DEFAULT_K",
    "Cut",
    "Evaluation",
    "Features",
    "Learnt",
    "Model",
    "Neighbour",
    "PlateReading",
    "Prediction",
    "Samples",
    "check_destination",
    "crop_plate",
    "cut_plate",
    "evaluate",
    "gallery_plates",
    "learn_from_plates",
    "load_character",
    "load_model",
    "locate_plate",
    "read_plate",
    "read_samples",
    "save_model",
    "write_matrices",
]
