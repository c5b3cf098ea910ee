"""What this server shows: a committed file says so, and the environment overrides it."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from retrieval.errors import SettingsError
from retrieval.locations import DEMO_CHARACTERS, DEMO_GALLERY, DEMO_INDEX, DEMO_QUERIES, ROOT
from retrieval.settings import DEFAULT, Settings

FILE = ROOT / ".streamlit" / "deployment.toml"

_NAMES = ("index", "settings", "queries", "photos", "characters", "models")
_TEXTS = ("title", "description", "credit")
_DEMO_PHOTOS = {
    "index": DEMO_INDEX,
    "photos": DEMO_GALLERY,
    "queries": DEMO_QUERIES,
    "characters": DEMO_CHARACTERS,
}


@dataclass(frozen=True)
class Deployment:
    index: Path = DEMO_INDEX
    settings: Path | None = None
    queries: Path | None = None
    photos: Path | None = None  # the folder that was indexed
    characters: Path = DEMO_CHARACTERS
    models: Path | None = None
    title: str = ""
    description: str = (
        "Upload a photo of a vehicle to find the gallery's other photos of its licence plate. "
        "The search reads the plate and compares appearance."
    )
    credit: str = ""
    is_published: bool = True  # every photo that it shows is the demo's or named in the committed file

    def default_settings(self) -> Settings:
        return Settings.load(self.settings) if self.settings else DEFAULT


def variable(name: str) -> str:
    """The environment setting that overrides one of the file's."""
    return f"PLATE_SEARCH_{name.upper()}"


def read_deployment(file: Path = FILE) -> Deployment:
    written = _read_file(file)
    given = {name: Path(value).resolve() for name in _NAMES if (value := os.environ.get(variable(name)))}
    is_published = all(
        given[name] in (demo, written.get(name)) for name, demo in _DEMO_PHOTOS.items() if name in given
    )
    if "index" in given:
        for name in ("queries", "photos", *_TEXTS):  # they belong to the file's gallery
            written.pop(name, None)
    written.update(given)
    return Deployment(**written, is_published=is_published)


def _read_file(file: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
    except ValueError as error:
        raise SettingsError(f"{file.name}: {error}") from None
    for name, value in values.items():
        if name not in _NAMES + _TEXTS or not isinstance(value, str):
            names = ", ".join(_NAMES + _TEXTS)
            raise SettingsError(f"{file.name}: {name} must be one of {names}, with a quoted value")
    return {name: value if name in _TEXTS else (ROOT / value).resolve() for name, value in values.items()}
