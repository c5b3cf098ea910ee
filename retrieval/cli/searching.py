"""The `search` and `read` commands."""

from typing import Annotated

import typer

import retrieval
from retrieval.choices import Verdict
from retrieval.cli import options
from retrieval.cli.output import Record, answer_each, print_line, print_table
from retrieval.errors import SettingsError


def search(
    index: options.Index,
    photos: Annotated[
        list[str] | None, typer.Argument(metavar="PHOTO...", help="Plates or vehicles.")
    ] = None,
    text: Annotated[
        str | None, typer.Option(metavar="PLATE", help="A typed plate; ? is one character and * is several.")
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many results to print.")] = None,
    plate: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Look for the Nth plate that `read` lists.")
    ] = None,
    preset: options.Preset = None,
    settings_file: options.SettingsFile = None,
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Find the gallery's other photos of a plate."""
    if bool(photos) == (text is not None):
        raise SettingsError("give either photos or --text")
    settings = options.choose_settings(preset, settings_file)
    gallery = options.open_gallery(index, models)

    def answer(query: str) -> Record:
        if text is not None:
            return gallery.search_text(query, settings).to_dict(top)
        return gallery.search(query, settings, plate - 1 if plate else None).to_dict(top)

    answer_each(photos or [text or ""], answer, _show_answer, as_json)


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...", help="Plates, vehicles or scenes.")],
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Read the plates in photos, best first."""

    def answer(query: str) -> Record:
        return {"plates": [plate.to_dict() for plate in retrieval.read_plates(query, models)]}

    answer_each(photos, answer, _show_plates, as_json)


def _show_answer(answer: Record) -> None:
    reading = f" reads {answer['plate']}" if answer["plate"] not in (None, answer["query"]) else ""
    print_line(f"{answer['query']}{reading}. {Verdict(answer['verdict']).message}")
    if answer["same_photo"]:
        print_line(f"This very photo is in the gallery: {', '.join(answer['same_photo'])}")
    rows = [
        (result["rank"], result["path"], result["plate"] or "", result["score"], _standing(result))
        for result in answer["results"]
    ]
    print_table("", ("Rank", "Photo", "Reads", "Score", ""), rows)


def _standing(result: Record) -> str:
    return "match" if result["match"] else "likely" if result["likely"] else ""


def _show_plates(answer: Record) -> None:
    if not answer["plates"]:
        print_line(f"{answer['query']}: no plate found")
        return
    rows = [
        (number, plate["text"], plate["confidence"], "plate" if plate["is_plate"] else "other text")
        for number, plate in enumerate(answer["plates"], 1)
    ]
    print_line(answer["query"])
    print_table("", ("N", "Reads", "Confidence", "Looks like"), rows)
