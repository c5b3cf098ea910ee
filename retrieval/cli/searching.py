"""The `search` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from retrieval.choices import Verdict
from retrieval.cli import options
from retrieval.cli.output import (
    Record,
    answer_all,
    print_columns,
    print_line,
    print_problem,
    print_table,
    spoken_time,
)
from retrieval.cli.queries import are_photos, files_in, typed_plates
from retrieval.errors import SettingsError

if TYPE_CHECKING:
    from retrieval.gallery import Gallery
    from retrieval.query import Query
    from retrieval.sightings.lists import Check

_HEADERS = ("Rank", "Photo", "Reads", "Time", "Camera", "Score", "")


def search(
    index: options.Index,
    photos: Annotated[
        list[str] | None, typer.Argument(metavar="PHOTO...", help="Photos, videos or folders of them.")
    ] = None,
    texts: Annotated[
        list[str] | None,
        typer.Option(
            "--text", metavar="PLATE", help="A typed plate; ? is one character and * is several. Repeatable."
        ),
    ] = None,
    plate_list: Annotated[
        Path | None,
        typer.Option("--list", metavar="FILE", help="Plates to look for: one a line, or a CSV file."),
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="How many results to print.")] = None,
    plate: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Look for the Nth plate that `read` lists.")
    ] = None,
    by_time: Annotated[
        bool, typer.Option("--by-time", help="Print the matches alone, the earliest first.")
    ] = False,
    since: options.Since = None,
    until: options.Until = None,
    cameras: options.Cameras = None,
    preset: options.Preset = None,
    settings_file: options.SettingsFile = None,
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Find the gallery's other photos of a plate, or check a list of plates."""
    from retrieval.sightings.lists import Check

    if bool(photos) == bool(texts or plate_list):
        raise SettingsError("give either photos or --text; --list takes a file of plates")
    settings = options.choose_settings(preset, settings_file)
    queries = files_in(photos) if photos else typed_plates(texts or [], plate_list)
    gallery = options.limit(options.open_gallery(index, models), since, until, cameras)
    if not photos and not as_json and (plate_list or len(queries) > 1):
        _show_checks(gallery.check(queries))
        return

    def answers(given: str) -> Iterator[Record]:
        if not photos:
            answer = gallery.search_text(given, settings)
            yield Check.of(gallery.index, given, answer).to_dict() | answer.to_dict(top, by_time)
            return
        for query, picked in _queries_of(gallery, given, plate):
            when = {"offset": query.seen.offset} if query.seen else {}
            yield when | query.search(settings, picked).to_dict(top, by_time)

    answer_all(queries, answers, _show_answer, as_json, at_once=bool(photos) and are_photos(queries))


def _queries_of(gallery: "Gallery", file: str, plate: int | None) -> "Iterator[tuple[Query, int | None]]":
    """A photo's one query, or one for each plate of a video, with the number of the plate to look for."""
    from retrieval.videos import is_video

    if not is_video(file):
        yield gallery.describe(file), plate - 1 if plate else None
        return
    count = 0
    for count, query in enumerate(gallery.describe_video(file), 1):
        if plate in (None, count):
            yield query, None
    if plate and plate > count:
        raise SettingsError(f"no such plate: {count} were read in the video")


def _show_answer(answer: Record) -> None:
    when = f" at {answer['offset']:.1f} s" if "offset" in answer else ""
    reading = f" reads {answer['plate']}" if answer["plate"] not in (None, answer["query"]) else ""
    print_line(f"{answer['query']}{when}{reading}. {Verdict(answer['verdict']).message}")
    if answer["same_photo"]:
        print_line(f"This very photo is in the gallery: {', '.join(answer['same_photo'])}")
    rows = [_cells(result) for result in answer["results"]]
    shown = [name for name in _HEADERS if name not in ("Time", "Camera") or any(row[name] for row in rows)]
    print_table("", shown, ([row[name] for name in shown] for row in rows))
    if total := answer["matches"]:
        listed = sum(result["match"] for result in answer["results"])
        rest = (
            f"; {listed} {'is' if listed == 1 else 'are'} listed, and --top lists more"
            if listed < total
            else ""
        )
        print_line(f"{total} {'photo matches' if total == 1 else 'photos match'} the plate{rest}.")


def _cells(result: Record) -> Record:
    standing = "match" if result["match"] else "likely" if result["likely"] else ""
    captured = spoken_time(result["time"]), result["camera"] or ""
    cells = (result["rank"], result["path"], result["plate"] or "", *captured, result["score"], standing)
    return dict(zip(_HEADERS, cells, strict=True))


def _show_checks(checks: "list[Check]") -> None:
    rows = [
        (
            each.query,
            each.outcome,
            each.matches or "",
            *map(spoken_time, (each.first_seen, each.last_seen)),
            ", ".join(each.cameras),
        )
        for each in checks
    ]
    print_columns(("Plate", "Seen", "Photos", "First seen", "Last seen", "Cameras"), rows)
    print_line(f"{sum(each.seen for each in checks)} of {len(checks)} plates were seen.")
    for each in checks:
        if each.error:
            print_problem(f"{each.query}: {each.error}")
    if any(each.error for each in checks):
        raise typer.Exit(1)
