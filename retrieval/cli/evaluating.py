"""The `evaluate` and `tune` commands."""

from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated

import typer

import retrieval
from retrieval.cli import options
from retrieval.cli.output import print_json, print_line, print_problem, print_table, progress_bar
from retrieval.errors import NothingToFindError, SettingsError

if TYPE_CHECKING:
    from retrieval.evaluation.reading import ReadingScores
    from retrieval.gallery import Gallery

_DISAGREEMENTS_SHOWN = 20


def evaluate(
    index: options.Index,
    queries: options.Queries = None,
    harder: options.Harder = None,
    photos: options.Photos = None,
    preset: options.Preset = None,
    settings_file: options.SettingsFile = None,
    sample: options.Sample = 2000,
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Score each stage of the search, and the readings, against the gallery's labels."""
    settings, alterations = options.choose_settings(preset, settings_file), options.choose_alterations(harder)
    gallery = options.open_gallery(index, models)
    try:
        with progress_bar() as progress:
            evaluation = gallery.evaluate(
                settings, queries, sample, progress, harder=alterations, photos=photos
            )
    except NothingToFindError as error:
        if queries or harder:
            raise
        _report_reading_alone(gallery, f"No search is scored: {error}.", as_json)
        return
    if as_json:
        print_json(evaluation.to_dict())
    else:
        headers = ("Stage", "mAP", "Top-1", f"Precision@{settings.results}", f"Recall@{settings.results}")
        rows = [(stage.heading, *scores.means().values()) for stage, scores in evaluation.stages.items()]
        print_table(f"{len(evaluation.queries)} queries", headers, rows)
        print_line(evaluation.note)
        if evaluation.reading:
            _show_reading(evaluation.reading)
    for message in evaluation.skipped:
        print_problem(f"Skipped {message}")


def tune(
    index: options.Index,
    queries: options.Queries = None,
    harder: options.Harder = None,
    photos: options.Photos = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the tuned settings here.")] = None,
    preset: options.Preset = None,
    settings_file: options.SettingsFile = None,
    sample: options.Sample = 300,
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Tune the settings on half of the plates, and measure the gain on the others."""
    from retrieval.evaluation.tuning import auto_tune

    start, alterations = options.choose_settings(preset, settings_file), options.choose_alterations(harder)
    if out:
        _check_destination(out)
    with progress_bar() as progress:
        gallery = options.open_gallery(index, models)
        query_set = gallery.query_set(queries, sample, progress, harder=alterations, photos=photos)
        tuned = auto_tune(query_set, start, progress)
    if as_json:
        print_json(tuned.to_dict() | {"note": query_set.note})
    else:
        changes = [
            (name, getattr(start, name), value)
            for name, value in tuned.settings
            if value != getattr(start, name)
        ]
        if changes:
            print_table("", ("Setting", "Was", "Tuned"), changes)
        print_line(query_set.note)
        print_line(tuned.describe())
    if out:
        tuned.settings.save(out)


def _report_reading_alone(gallery: "Gallery", cause: str, as_json: bool) -> None:
    """Print the reading accuracy where no plate has a second photo, as in most published sets."""
    reading, edits = gallery.evaluate_reading(), gallery.index.edits
    note = f"{gallery.labels.describe()} {cause} {edits.describe()}".strip()
    if as_json:
        print_json(
            {
                "queries": 0,
                "mAP": None,
                "reading": reading.to_dict(),
                "corrections": edits.in_force,
                "note": note,
            }
        )
    else:
        print_line(note)
        _show_reading(reading)


def _show_reading(reading: "ReadingScores") -> None:
    print_line(reading.describe())
    rows = [(each.path, each.label, each.reading or "no plate") for each in reading.disagreements]
    if rows:
        print_table("", ("Photo", "Label", "Reads"), rows[:_DISAGREEMENTS_SHOWN])
    if len(rows) > _DISAGREEMENTS_SHOWN:
        print_line(f"--json lists all {len(rows)}.")


def _check_destination(out: Path) -> None:
    """Fail before the tuning unless `out` can be written, and is new or holds settings."""
    try:
        if out.exists():
            retrieval.Settings.load(out)
        with out.open("ab") if out.exists() else TemporaryFile(dir=out.parent):
            pass
    except SettingsError:
        raise SettingsError(f"{out}: exists and is not a settings file, so it is left alone") from None
    except OSError as error:
        raise SettingsError(f"{out}: cannot be written ({error.strerror})") from None
