"""The `read` command."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

import retrieval
from retrieval.cli import options
from retrieval.cli.output import Record, answer_all, print_line, print_table, progress_bar
from retrieval.cli.queries import are_photos, files_in

if TYPE_CHECKING:
    from retrieval.reading import PlateReader


def read(
    photos: Annotated[
        list[str], typer.Argument(metavar="PHOTO...", help="Photos, videos or folders of them.")
    ],
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Read the plates in photos, best first, or in videos, as they come into view."""
    from retrieval.reading import choose_reader

    files, answers = files_in(photos), partial(_answers, choose_reader(models=models))
    answer_all(files, answers, _show_plates, as_json, at_once=are_photos(files))


def _answers(reader: "PlateReader", file: str) -> Iterator[Record]:
    """A file's one answer. For a video that is cut off, an error follows it."""
    from retrieval.videos import is_video, read_clip

    if not is_video(file):
        yield {"plates": [plate.to_dict() for plate in retrieval.read_plates(file, reader=reader)]}
        return
    with ExitStack() as stack:
        with progress_bar() as progress:
            clip = stack.enter_context(read_clip(file, reader, progress=progress))
        yield {"plates": [seen.to_dict() for seen in clip.passes]}


def _show_plates(answer: Record) -> None:
    if not answer["plates"]:
        print_line(f"{answer['query']}: no plate found")
        return
    rows = [
        (number, plate["text"], plate["confidence"], _remark(plate))
        for number, plate in enumerate(answer["plates"], 1)
    ]
    print_line(answer["query"])
    print_table("", ("N", "Reads", "Confidence", "Looks like"), rows)


def _remark(plate: Record) -> str:
    when = f", in view from {plate['start']:.1f} to {plate['end']:.1f} s" if "start" in plate else ""
    return ("plate" if plate["is_plate"] else "other text") + when
