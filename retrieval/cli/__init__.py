"""The command line. Commands import the engine only when they run, so that `--help` is instant."""

import gc
import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module

import typer

from retrieval.cli import characters, correcting, evaluating, indexing, plates, reading, searching, serving
from retrieval.cli.output import print_problem
from retrieval.errors import PlateSearchError


def _importing_first(module: str, command: Callable[..., None]) -> Callable[..., None]:
    """The command, after importing its part of the engine with the garbage collector paused.

    Imports make many objects and no garbage.
    """

    @wraps(command)
    def run(**options: object) -> None:
        gc.disable()
        import_module(f"retrieval.{module}")
        gc.freeze()
        gc.enable()
        command(**options)

    return run


app = typer.Typer(
    help="Find a gallery's other photos of a licence plate.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module, command in (
    ("gallery", serving.app),
    ("building", indexing.index),
    ("gallery", searching.search),
    ("recognition", reading.read),
    ("gallery", plates.plates),
    ("gallery", evaluating.evaluate),
    ("gallery", evaluating.tune),
):
    app.command()(_importing_first(module, command))
app.add_typer(correcting.app, name="correct")
app.add_typer(characters.app, name="characters")


def main() -> None:
    # Idle OpenBLAS threads spin for 2**28 cycles before they sleep, on cores that the engine needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a plate or a file name may be outside its encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="plate-search")
    except PlateSearchError as error:
        print_problem(str(error))
        sys.exit(1)
    finally:
        gc.freeze()  # Python would otherwise search every object for cycles as it exits
