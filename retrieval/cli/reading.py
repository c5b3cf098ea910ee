"""The `read` command."""

from typing import Annotated

import typer

import retrieval
from retrieval.cli import options
from retrieval.cli.output import Record, answer_each, print_line, print_table
from retrieval.cli.queries import files_in


def read(
    photos: Annotated[
        list[str], typer.Argument(metavar="PHOTO...", help="Photos, videos or folders of them.")
    ],
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Read the plates in photos, best first, or in videos, as they come into view."""
    from retrieval.videos import is_video

    def answer(query: str) -> Record:
        read = retrieval.read_video if is_video(query) else retrieval.read_plates
        return {"plates": [plate.to_dict() for plate in read(query, models)]}

    answer_each(files_in(photos), answer, _show_plates, as_json)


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
