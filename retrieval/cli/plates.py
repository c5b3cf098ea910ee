"""The `plates` command."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from retrieval.choices import SortColumn
from retrieval.cli import options
from retrieval.cli.output import print_columns, print_json, print_line, spoken_time
from retrieval.errors import SettingsError

if TYPE_CHECKING:
    from retrieval.gallery import Gallery
    from retrieval.sightings.table import PlateRow


def plates(
    index: options.Index,
    plate: Annotated[
        str | None, typer.Argument(metavar="[PLATE]", help="List this plate's visits instead.")
    ] = None,
    sort: Annotated[SortColumn, typer.Option(help="The column to sort by.")] = "plate",
    descending: Annotated[bool, typer.Option("--descending", help="The greatest or latest first.")] = False,
    since: options.Since = None,
    until: options.Until = None,
    cameras: options.Cameras = None,
    as_json: options.Json = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for spreadsheets.")] = False,
    models: options.Models = None,
) -> None:
    """List the gallery's plates, with when and where each was seen."""
    from retrieval.sightings.table import sort_rows, to_csv

    if as_csv and (as_json or plate):
        raise SettingsError("--csv prints the whole table, so it goes with neither --json nor a plate")
    gallery = options.limit(options.open_gallery(index, models), since, until, cameras)
    if plate:
        _show_visits(gallery, plate, as_json)
        return
    rows = sort_rows(gallery.plates(), sort, descending)
    if as_csv:
        sys.stdout.buffer.write(to_csv(rows))
    elif as_json:
        print_json(*(row.to_dict() for row in rows))
    else:
        print_columns(
            ("Plate", "Photos", "Visits", "First seen", "Last seen", "Cameras", "Note"), map(_cells, rows)
        )
        print_line(f"{len(rows)} plate{'' if len(rows) == 1 else 's'}.")


def _cells(row: "PlateRow") -> tuple[object, ...]:
    times = map(spoken_time, (row.first_seen, row.last_seen))
    return row.name, row.photos, row.visits or "", *times, ", ".join(row.cameras), row.note


def _show_visits(gallery: "Gallery", plate: str, as_json: bool) -> None:
    visits = gallery.visits(plate)
    if as_json:
        print_json(*(asdict(each) | {"photos": [gallery.paths[n] for n in each.photos]} for each in visits))
        return
    rows = []
    for each in visits:
        times = spoken_time(each.start) or "no time", spoken_time(each.end)
        rows.append((*times, ", ".join(each.cameras), len(each.photos), gallery.paths[each.photos[0]]))
    print_columns(("From", "To", "Cameras", "Photos", "First photo"), rows)
    if not visits:
        print_line(f"{plate} was not seen within these limits.")
