"""The `index` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import retrieval
from retrieval.cli import options
from retrieval.cli.output import print_json, print_line, print_problem, progress_bar
from retrieval.locations import cached_index


def index(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Photos and videos, flat or nested, or a .zip of them.")
    ],
    index: options.FolderIndex = None,
    labels: options.Labels = None,
    times: options.Times = None,
    replace: options.Replace = False,
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Index a photo folder or a zip, or bring its index up to date."""
    index = index or cached_index(folder)
    replace = replace or index == cached_index(folder)  # that index cannot be another folder's
    with progress_bar() as progress:
        report = retrieval.build(
            folder, index, labels=labels, times=times, models=models, replace=replace, progress=progress
        )
    if as_json:
        print_json(asdict(report) | {"index": str(index)})
        return
    copies = f" and {_count(report.copies, 'byte copy', 'byte copies')}" if report.copies else ""
    photos = _count(report.photos, "photo", "photos")
    frames = f", with the best frames of {_count(report.videos, 'video', 'videos')}" if report.videos else ""
    print_line(f"{index} holds {photos}{copies}{frames}: {report.added} added, {report.removed} removed.")
    if report.timed:
        print_line(f"Capture times on {report.timed} of {photos}.")
    print_line(report.labels)
    for path, label in report.label_examples.items():
        print_line(f"  {path}: {label}")
    for message in report.skipped:
        print_problem(f"Skipped {message}")


def _count(number: int, one: str, several: str) -> str:
    return f"{number} {one if number == 1 else several}"
