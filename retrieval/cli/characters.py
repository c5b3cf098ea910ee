"""The `characters` commands: learn, read and measure plate characters by k-NN."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from retrieval.cli import character_reading
from retrieval.cli.character_options import (
    FeaturesOption,
    FolderArgument,
    KOption,
    ModelOption,
    PlatesOption,
    TableOption,
)
from retrieval.cli.options import Json, Models
from retrieval.cli.output import (
    Record,
    print_json,
    print_line,
    print_problem,
    print_table,
    progress_bar,
)
from retrieval.errors import PhotoError, SettingsError

if TYPE_CHECKING:
    from retrieval.characters import Evaluation, Samples

app = typer.Typer(help="Read plate characters by k nearest neighbours.", no_args_is_help=True)

_CONFUSIONS_SHOWN = 10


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


app.command()(character_reading.read)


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
        print_json(_evaluation_record(result))
    else:
        _show_evaluation(result)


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


def _evaluation_record(result: "Evaluation") -> Record:
    return {
        "accuracy": result.accuracy,
        "k": result.k,
        "trained": result.trained,
        "tested": result.tested,
        "by_class": {label: {"right": right, "tested": n} for label, (right, n) in result.by_class.items()},
        "by_k": result.by_k,
        "confusions": [{"true": true, "read": read, "count": n} for true, read, n in result.confusions],
    }


def _show_evaluation(result: "Evaluation") -> None:
    classes = [(label, right, tested, right / tested) for label, (right, tested) in result.by_class.items()]
    print_table("By class", ["Class", "Right", "Tested", "Accuracy"], classes)
    print_table("By k", ["k", "Accuracy"], result.by_k.items())
    if result.confusions:
        print_table(
            "Commonest confusions", ["True", "Read as", "Times"], result.confusions[:_CONFUSIONS_SHOWN]
        )
    print_line(
        f"Accuracy {result.accuracy:.4f} at k = {result.k}: {result.tested} tested, {result.trained} learnt."
    )
