"""The options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import retrieval
from retrieval.cli.output import print_problem
from retrieval.errors import SettingsError

if TYPE_CHECKING:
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
        help="A folder of PP-OCR models to use instead of RapidOCR's.",
    ),
]
Queries = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER", help="Labelled query photos. Without them, each gallery photo is a query."
    ),
]
Sample = Annotated[int, typer.Option(min=1, metavar="N", help="The most queries to use; more are sampled.")]


def choose_settings(name: str | None, file: Path | None) -> "Settings":
    from retrieval.settings import Settings, preset

    if name and file:
        raise SettingsError("give --preset or --settings, not both")
    return Settings.load(file) if file else preset(name or "default")


def open_gallery(index: Path, models: Path | None) -> "Gallery":
    """Open an index, and say on stderr if `index` would renew it."""
    gallery = retrieval.Gallery.open(index, models)
    if gallery.is_outdated():
        print_problem(f"{index}: made by another reader or release; `index` on its photos would renew it.")
    return gallery
