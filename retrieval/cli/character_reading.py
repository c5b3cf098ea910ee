"""The `characters read` command."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from retrieval.cli.character_options import FeaturesOption, KOption, ModelOption
from retrieval.cli.options import Json, Models
from retrieval.cli.output import Record, answer_each, print_line, print_table
from retrieval.errors import PhotoError

if TYPE_CHECKING:
    from retrieval.arrays import Pixels
    from retrieval.characters import Model, Prediction
    from retrieval.reading import PlateReader

_BATCH = 512  # pictures in memory at a time


def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Photos or 32×32 text matrices.")],
    model_file: ModelOption,
    k: KOption = None,
    plate: Annotated[bool, typer.Option("--plate", help="Each image is a plate or a vehicle.")] = False,
    models: Models = None,
    features: FeaturesOption = None,
    as_json: Json = False,
) -> None:
    """Read characters or whole plates, and show the neighbours that voted."""
    from retrieval.characters import Features, load_model
    from retrieval.reading import choose_reader

    model = load_model(model_file, Features(features) if features else None)
    k = model.check_k(k)
    if plate:
        answer_each(
            images, partial(_plate_record, model, choose_reader(models=models), k), _show_plate, as_json
        )
        return
    outcomes = _classify_in_batches(model, k, images)
    answer_each(images, lambda _: _character_record(next(outcomes)), _show_character, as_json)


def _classify_in_batches(model: "Model", k: int, images: list[str]) -> "Iterator[Prediction | PhotoError]":
    """One outcome for each image, in order. A batch is many times quicker than its images one by one."""
    remaining = iter(images)
    while batch := [_open(image) for image in islice(remaining, _BATCH)]:
        predictions = iter(model.classify([each for each in batch if not isinstance(each, PhotoError)], k))
        yield from (each if isinstance(each, PhotoError) else next(predictions) for each in batch)


def _open(image: str) -> "Pixels | PhotoError":
    from retrieval.characters import load_character

    try:
        return load_character(Path(image))
    except PhotoError as error:
        return error


def _plate_record(model: "Model", reader: "PlateReader", k: int, image: str) -> Record:
    from retrieval.characters import locate_plate, read_plate
    from retrieval.photos import load_photo

    reading = read_plate(model, locate_plate(load_photo(image).pixels, reader), k, name=image)
    return {"label": reading.text, "characters": [_character_record(each) for each in reading.predictions]}


def _character_record(outcome: "Prediction | PhotoError") -> Record:
    if isinstance(outcome, PhotoError):
        raise outcome
    return {
        "label": outcome.label,
        "is_far": outcome.is_far,
        "votes": {label: round(share, 4) for label, share in outcome.votes.items()},
        "neighbours": [
            {"label": each.label, "distance": round(each.distance, 4), "sample": each.sample}
            for each in outcome.neighbours
        ],
    }


def _vote_cells(record: Record) -> tuple[str, str, str]:
    neighbours = ", ".join(f"{each['label']} {each['distance']:.2f}" for each in record["neighbours"])
    if record["is_far"]:
        neighbours += "; far from every sample"
    return record["label"], f"{record['votes'][record['label']]:.0%}", neighbours


def _show_character(record: Record) -> None:
    label, share, neighbours = _vote_cells(record)
    print_line(f"{record['query']}: {label}  ({share} of the vote; nearest: {neighbours})")


def _show_plate(record: Record) -> None:
    print_line(f"{record['query']}: {record['label']}")
    print_table("", ["Character", "Vote", "Nearest"], map(_vote_cells, record["characters"]))
