"""The `app` command."""

import hashlib
import os
from pathlib import Path
from typing import Annotated

import typer

from retrieval.cli import indexing, options


def app(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="Photos to index first, flat or nested.")
    ] = None,
    index: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The index's folder. FOLDER's is otherwise kept in your cache."),
    ] = None,
    settings_file: options.SettingsFile = None,
    queries: options.Queries = None,
    characters: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model for the Characters page.")
    ] = None,
    models: options.Models = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other machines in.")
    ] = "localhost",
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, metavar="N", help="By default the first free from 8501.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Open the page: on the demo, on an index, or on a photo folder."""
    from retrieval.ui.server import serve

    if folder:
        index = index or cached_index(folder)
        indexing.index(folder, index, models=models)
    paths = {
        "index": index,
        "settings": settings_file,
        "queries": queries,
        "characters": characters,
        "models": models,
    }
    serve({name: path for name, path in paths.items() if path}, host, port, browser)


def cached_index(folder: Path) -> Path:
    """A place in the user's cache that is this photo folder's alone, and the same every time."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    return Path(cache, "plate-search", hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16])
