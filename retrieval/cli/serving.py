"""The `app` command."""

from pathlib import Path
from typing import Annotated

import typer

from retrieval.cli import indexing, options
from retrieval.locations import cached_index


def app(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[FOLDER]", help="Photos to index first, flat or nested.")
    ] = None,
    index: options.FolderIndex = None,
    replace: options.Replace = False,
    labels: options.Labels = None,
    times: options.Times = None,
    settings_file: options.SettingsFile = None,
    queries: options.Queries = None,
    characters: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model for the Characters page.")
    ] = None,
    models: options.Models = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other machines in.")
    ] = "localhost",
    names: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="A host name that browsers may use, as a proxy's."),
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, metavar="N", help="By default the first free from 8501.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Open the page: on the demo, on an index, or on a photo folder."""
    from retrieval.ui.server import configure, serve
    from retrieval.ui.shared import share

    if folder:
        index = index or cached_index(folder)
    paths = {
        "index": index,
        "settings": settings_file,
        "queries": queries,
        "photos": folder if folder and folder.is_dir() else None,
        "characters": characters,
        "models": models,
    }
    deployment = configure({name: path for name, path in paths.items() if path})
    if folder:
        indexing.index(folder, index, labels, times, replace, models=deployment.models)
    # It is opened here so that a wrong one fails in the terminal.
    share(deployment, options.open_gallery(deployment.index, deployment.models))
    serve(host, names or [], port, browser)
