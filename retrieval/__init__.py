"""Plate Search: find a gallery's other photos of a licence plate.

>>> build("photos", "index")
>>> Gallery.open("index").search("car.jpg").results
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from retrieval.choices import Encoding, LabelSource, Region, Stage, Verdict
from retrieval.errors import PlateSearchError

if TYPE_CHECKING:
    from retrieval.building import build
    from retrieval.evaluation.alterations import Alterations
    from retrieval.gallery import Gallery
    from retrieval.query import Query
    from retrieval.reading import Plate, PlateReader, Reading
    from retrieval.recognition import read_plates, read_video
    from retrieval.settings import CLASSIC, DEFAULT, Settings

__all__ = [
    "CLASSIC",
    "DEFAULT",
    "Alterations",
    "Encoding",
    "Gallery",
    "LabelSource",
    "Plate",
    "PlateReader",
    "PlateSearchError",
    "Query",
    "Reading",
    "Region",
    "Settings",
    "Stage",
    "Verdict",
    "build",
    "read_plates",
    "read_video",
]

_MODULES = {
    "Alterations": "evaluation.alterations",
    "Query": "query",
    "Gallery": "gallery",
    "build": "building",
    **dict.fromkeys(("read_plates", "read_video"), "recognition"),
    **dict.fromkeys(("Plate", "PlateReader", "Reading"), "reading"),
    **dict.fromkeys(("CLASSIC", "DEFAULT", "Settings"), "settings"),
}

# Unless this is set before it loads, ONNX Runtime stores a device id and reports to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def __getattr__(name: str) -> object:
    """Import the engine at its first use, so that `--help` does not wait for it."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
