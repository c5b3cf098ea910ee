"""The options that the `characters` commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

FeatureName = Literal["hog", "classic"]
FolderArgument = Annotated[
    Path, typer.Argument(metavar="FOLDER", help="A folder for each class, or files named <class>_<id>.")
]
ModelOption = Annotated[Path, typer.Option("--model", metavar="FILE", help="The model file.")]
TableOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="JSON from class number to character.", show_default="the folder's num_char.json"
    ),
]
PlatesOption = Annotated[
    bool, typer.Option("--plates", help="FOLDER is a labelled gallery: cut the characters from its plates.")
]
FeaturesOption = Annotated[
    FeatureName | None,
    typer.Option(help="classic is the published 32×32 pixels.", show_default="the model's own, or hog"),
]
KOption = Annotated[
    int | None, typer.Option("--k", metavar="N", help="Neighbours that vote.", show_default="5")
]
