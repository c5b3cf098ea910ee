"""What this server shows: a committed file says so, and the environment overrides it."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path

from retrieval.errors import SettingsError
from retrieval.locations import DEMO_CHARACTERS, DEMO_INDEX, DEMO_QUERIES, ROOT
from retrieval.settings import DEFAULT, Settings

FILE = ROOT / ".streamlit" / "deployment.toml"

_NAMES = ("index", "settings", "queries", "characters", "models")
_DEMO_PHOTOS = {"index": DEMO_INDEX, "queries": DEMO_QUERIES, "characters": DEMO_CHARACTERS}


@dataclass(frozen=True)
class Deployment:
    index: Path = DEMO_INDEX
    settings: Path | None = None
    queries: Path | None = None
    characters: Path = DEMO_CHARACTERS
    models: Path | None = None
    is_published: bool = True  # every photo that it shows is the demo's or named in the committed file

    def default_settings(self) -> Settings:
        return Settings.load(self.settings) if self.settings else DEFAULT


def variable(name: str) -> str:
    """The environment setting that overrides one of the file's."""
    return f"PLATE_SEARCH_{name.upper()}"


def read_deployment(file: Path = FILE) -> Deployment:
    written = _read_paths(file)
    given = {name: Path(value).resolve() for name in _NAMES if (value := os.environ.get(variable(name)))}
    is_published = all(
        given[name] in (demo, written.get(name)) for name, demo in _DEMO_PHOTOS.items() if name in given
    )
    if "index" in given:
        written.pop("queries", None)  # they belong to the file's gallery
    return Deployment(**written | given, is_published=is_published)


def _read_paths(file: Path) -> dict[str, Path]:
    try:
        values = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
    except ValueError as error:
        raise SettingsError(f"{file.name}: {error}") from None
    for name, value in values.items():
        if name not in _NAMES or not isinstance(value, str):
            raise SettingsError(f"{file.name}: {name} must be one of {', '.join(_NAMES)}, with a quoted path")
    return {name: (ROOT / value).resolve() for name, value in values.items()}
