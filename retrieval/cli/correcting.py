"""The `correct` commands."""

from typing import TYPE_CHECKING, Annotated

import typer

import retrieval
from retrieval.cli import options
from retrieval.cli.output import print_json, print_line

if TYPE_CHECKING:
    from retrieval.gallery import Gallery

app = typer.Typer(help="Correct what was read. Updates keep the corrections.", no_args_is_help=True)

Plate = Annotated[str, typer.Argument(metavar="PLATE", help="A row of `plates`.")]
Photos = Annotated[
    list[str] | None,
    typer.Option(
        "--photo",
        metavar="PATH",
        help="Only in this photo; PLATE may then be ? for an unread one. Repeatable.",
    ),
]


@app.command()
def retype(
    plate: Plate,
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What the plate really says.")],
    index: options.Index,
    photos: Photos = None,
) -> None:
    """Give a plate its right text."""
    _report(retrieval.Gallery.open(index).correct.retype(plate, text, photos or ()))


@app.command("no-plate")
def no_plate(plate: Plate, index: options.Index, photos: Photos = None) -> None:
    """Mark a sign or other text as no plate."""
    _report(retrieval.Gallery.open(index).correct.no_plate(plate, photos or ()))


@app.command()
def merge(
    plate: Plate,
    into: Annotated[str, typer.Argument(metavar="INTO", help="The row to keep.")],
    index: options.Index,
) -> None:
    """Make two rows one."""
    _report(retrieval.Gallery.open(index).correct.merge(plate, into))


@app.command()
def part(
    plate: Plate,
    index: options.Index,
    photos: Annotated[
        list[str], typer.Option("--photo", metavar="PATH", help="A photo to take out. Repeatable.")
    ],
) -> None:
    """Give some of a plate's photos a row of their own."""
    _report(retrieval.Gallery.open(index).correct.part(plate, photos))


@app.command("list")
def list_all(index: options.Index, as_json: options.Json = False) -> None:
    """List the corrections, with their numbers."""
    gallery = retrieval.Gallery.open(index)
    for each in gallery.corrections:
        in_force = each.number not in gallery.index.edits.idle
        if as_json:
            print_json(each.model_dump(mode="json") | {"in_force": in_force})
        else:
            print_line(gallery.index.edits.describe_one(each))
    if not gallery.corrections and not as_json:
        print_line("No corrections.")


@app.command()
def undo(
    index: options.Index,
    number: Annotated[int | None, typer.Argument(metavar="[N]", help="By default the last.")] = None,
) -> None:
    """Take a correction back."""
    gallery = retrieval.Gallery.open(index)
    left = {each.number for each in gallery.correct.undo(number).corrections}
    for each in gallery.corrections:
        if each.number not in left:
            print_line(f"Undid {each.number}. {each.describe()}")


def _report(gallery: "Gallery") -> None:
    last = gallery.corrections[-1]
    print_line(f"{last.number}. {last.describe()}")
