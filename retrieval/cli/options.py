"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import retrieval
from retrieval.choices import LabelSource
from retrieval.cli.output import print_problem
from retrieval.errors import SettingsError

if TYPE_CHECKING:
    from retrieval.evaluation.alterations import Alterations
    from retrieval.gallery import Gallery
    from retrieval.settings import Settings

Index = Annotated[Path, typer.Option("--index", metavar="DIR", help="The index's folder.")]
FolderIndex = Annotated[
    Path | None,
    typer.Option(
        "--index", metavar="DIR", help="The index's folder. FOLDER's is otherwise kept in your cache."
    ),
]
Replace = Annotated[bool, typer.Option("--replace", help="Allow dropping nearly all photos of --index.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON lines, for programs.")]
Preset = Annotated[str | None, typer.Option(metavar="NAME", help="Named settings: default or classic.")]
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE", help="Settings saved by the page or by `tune`.")
]
Models = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        envvar="PLATE_SEARCH_MODELS",
        help="A folder of PP-OCR models to use instead of the bundled ones.",
    ),
]
Queries = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER", help="Labelled query photos. Without them, each gallery photo is a query."
    ),
]
Harder = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME[=STRENGTH]",
        help="Alter each query: far, blurred, dark, glare, tilted or covered, from 0 to 1. Repeatable.",
    ),
]
Photos = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER", help="The indexed folder, for --harder. Without it, thumbnails are altered."
    ),
]
Labels = Annotated[
    str | None,
    typer.Option(
        metavar="SOURCE", help=f"{', '.join(LabelSource)}, or a label file or folder. The index remembers it."
    ),
]
Times = Annotated[
    bool | None,
    typer.Option(
        "--times/--no-times", help="Keep capture times and cameras, as by default. The index remembers it."
    ),
]
Since = Annotated[
    str | None, typer.Option(metavar="TIME", help="Only photos from 2024-05-17 or '2024-05-17 08:30' on.")
]
Until = Annotated[
    str | None, typer.Option(metavar="TIME", help="Only photos up to the end of this day or minute.")
]
Cameras = Annotated[
    list[str] | None,
    typer.Option("--camera", metavar="NAME", help="Only this sub-folder's photos. Repeatable."),
]
Sample = Annotated[int, typer.Option(min=1, metavar="N", help="The most queries to use; more are sampled.")]


def choose_settings(name: str | None, file: Path | None) -> "Settings":
    from retrieval.settings import Settings, preset

    if name and file:
        raise SettingsError("give --preset or --settings, not both")
    return Settings.load(file) if file else preset(name or "default")


def choose_alterations(words: list[str] | None) -> "Alterations | None":
    return retrieval.Alterations.parse(words) if words else None


def open_gallery(index: Path, models: Path | None) -> "Gallery":
    """Open an index, and say on stderr if `index` would renew it."""
    gallery = retrieval.Gallery.open(index, models)
    if gallery.is_outdated():
        print_problem(f"{index}: made by another reader or release; `index` on its photos would renew it.")
    return gallery


def limit(gallery: "Gallery", since: str | None, until: str | None, cameras: list[str] | None) -> "Gallery":
    """Apply --since, --until and --camera, and say on stderr if photos are left out for lack of a time."""
    if not (since or until or cameras):
        return gallery
    limited = gallery.within(since, until, cameras or ())
    if (since or until) and (undated := gallery.captures.undated):
        print_problem(f"{undated} of {len(gallery)} photos have no capture time, and are left out.")
    return limited
