"""The command line. Commands import the engine only when they run, so that `--help` is instant."""

import io
import sys

import typer

from retrieval.cli import characters, correcting, evaluating, indexing, plates, reading, searching, serving
from retrieval.cli.output import print_problem
from retrieval.errors import PlateSearchError

app = typer.Typer(
    help="Find a gallery's other photos of a licence plate.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    serving.app,
    indexing.index,
    searching.search,
    reading.read,
    plates.plates,
    evaluating.evaluate,
    evaluating.tune,
):
    app.command()(command)
app.add_typer(correcting.app, name="correct")
app.add_typer(characters.app, name="characters")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a plate or a file name may be outside its encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="plate-search")
    except PlateSearchError as error:
        print_problem(str(error))
        sys.exit(1)
