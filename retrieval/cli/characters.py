"""The `characters` commands: learn, read and measure plate characters by k-NN."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from retrieval.cli.character_output import (
    character_record,
    evaluation_record,
    show_character,
    show_evaluation,
    show_plate,
)
from retrieval.cli.options import Json, Models
from retrieval.cli.output import (
    Record,
    answer_each,
    print_json,
    print_line,
    print_problem,
    progress_bar,
)
from retrieval.errors import PhotoError, SettingsError

if TYPE_CHECKING:
    from retrieval.arrays import Pixels
    from retrieval.characters import Model, Prediction, Samples
    from retrieval.reading import PlateReader

app = typer.Typer(help="Read plate characters by k nearest neighbours.", no_args_is_help=True)

_BATCH = 512  # pictures in memory at a time

FeatureName = Literal["hog", "classic"]
FolderArgument = Annotated[
    Path, typer.Argument(metavar="FOLDER", help="A folder for each class, or files named <class>_<id>.")
]
ModelOption = Annotated[Path, typer.Option("--model", metavar="FILE", help="The model file.")]
TableOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="JSON from class number to character.", show_default="the folder's num_char.json"
    ),
]
PlatesOption = Annotated[
    bool, typer.Option("--plates", help="FOLDER is a labelled gallery: cut the characters from its plates.")
]
FeaturesOption = Annotated[
    FeatureName | None,
    typer.Option(help="classic is the published 32×32 pixels.", show_default="the model's own, or hog"),
]
KOption = Annotated[
    int | None, typer.Option("--k", metavar="N", help="Neighbours that vote.", show_default="5")
]


@app.command()
def train(
    folder: FolderArgument,
    model_file: ModelOption,
    table: TableOption = None,
    plates: PlatesOption = False,
    models: Models = None,
    features: FeaturesOption = None,
) -> None:
    """Make a model from labelled characters, or from a labelled gallery's plates."""
    from retrieval.characters import Features, Model, check_destination, save_model

    check_destination(model_file)
    model = Model(_samples(folder, table, plates, models), Features(features or Features.HOG))
    save_model(model, model_file)
    print_line(f"Saved {len(model.samples)} samples of {len(model.classes)} classes to {model_file}.")


@app.command()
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
            images, partial(_plate_record, model, choose_reader(models=models), k), show_plate, as_json
        )
        return
    outcomes = _classify_in_batches(model, k, images)
    answer_each(images, lambda _: character_record(next(outcomes)), show_character, as_json)


@app.command()
def evaluate(
    source: Annotated[Path, typer.Argument(metavar="FOLDER", help="A folder as for train, or a model file.")],
    table: TableOption = None,
    plates: PlatesOption = False,
    models: Models = None,
    features: FeaturesOption = None,
    k: KOption = None,
    test_share: Annotated[float, typer.Option(help="The share of each class that is held out.")] = 0.2,
    seed: Annotated[int, typer.Option(help="The same seed gives the same split.")] = 0,
    as_json: Json = False,
) -> None:
    """Measure accuracy on held-out samples: overall, by class and by k."""
    from retrieval import characters

    if source.is_file():
        model = characters.load_model(source)
        samples, default = model.samples, model.features
    else:
        samples, default = _samples(source, table, plates, models), characters.Features.HOG
    result = characters.evaluate(samples, characters.Features(features or default), k, test_share, seed)
    if as_json:
        print_json(evaluation_record(result))
    else:
        show_evaluation(result)


@app.command()
def export(
    folder: FolderArgument,
    output: Annotated[Path, typer.Argument(metavar="OUTPUT", help="A new or empty folder.")],
    table: TableOption = None,
    plates: PlatesOption = False,
    models: Models = None,
) -> None:
    """Write characters as the published 32×32 text matrices, with their num_char.json."""
    from retrieval.characters import write_matrices

    samples = _samples(folder, table, plates, models)
    write_matrices(samples, output)
    print_line(f"Wrote {len(samples)} matrices to {output}.")


def _samples(folder: Path, table: Path | None, plates: bool, models: Path | None) -> "Samples":
    from retrieval.characters import gallery_plates, learn_from_plates, read_samples
    from retrieval.reading import choose_reader

    if plates and table:
        raise SettingsError("--table names classes of characters, so it cannot be used with --plates")
    with progress_bar() as progress:
        if not plates:
            return read_samples(folder, table, _report_skipped, progress)
        learnt = learn_from_plates(
            gallery_plates(folder, _report_skipped, progress, choose_reader(models=models))
        )
    print_problem(f"{learnt.fitted} of {learnt.fitted + learnt.skipped} photos were cut to fit their label.")
    return learnt.model.samples


def _report_skipped(error: PhotoError) -> None:
    print_problem(f"Skipped {error}")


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
    return {"label": reading.text, "characters": [character_record(each) for each in reading.predictions]}
