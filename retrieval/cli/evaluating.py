"""The `evaluate` and `tune` commands."""

from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

import typer

import retrieval
from retrieval.cli import options
from retrieval.cli.output import print_json, print_line, print_problem, print_table, progress_bar
from retrieval.errors import SettingsError


def evaluate(
    index: options.Index,
    queries: options.Queries = None,
    preset: options.Preset = None,
    settings_file: options.SettingsFile = None,
    sample: options.Sample = 2000,
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Score each stage of the search against the gallery's labels."""
    settings = options.choose_settings(preset, settings_file)
    with progress_bar() as progress:
        evaluation = options.open_gallery(index, models).evaluate(settings, queries, sample, progress)
    if as_json:
        print_json(evaluation.to_dict())
    else:
        headers = ("Stage", "mAP", "Top-1", f"Precision@{settings.results}", f"Recall@{settings.results}")
        rows = [(stage.heading, *scores.means().values()) for stage, scores in evaluation.stages.items()]
        print_table(f"{len(evaluation.queries)} queries", headers, rows)
        print_line(evaluation.note)
    for message in evaluation.skipped:
        print_problem(f"Skipped {message}")


def tune(
    index: options.Index,
    queries: options.Queries = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the tuned settings here.")] = None,
    preset: options.Preset = None,
    settings_file: options.SettingsFile = None,
    sample: options.Sample = 300,
    models: options.Models = None,
    as_json: options.Json = False,
) -> None:
    """Tune the settings on half of the plates, and measure the gain on the others."""
    from retrieval.evaluation.tuning import auto_tune

    start = options.choose_settings(preset, settings_file)
    if out:
        _check_destination(out)
    with progress_bar() as progress:
        query_set = options.open_gallery(index, models).query_set(queries, sample, progress)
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
