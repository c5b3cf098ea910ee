"""What this server shows: a committed file says so, and the environment overrides it."""

import os
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path

from retrieval.errors import SettingsError
from retrieval.locations import DEMO_CHARACTERS, DEMO_INDEX, ROOT
from retrieval.settings import DEFAULT, Settings

FILE = ROOT / ".streamlit" / "deployment.toml"


@dataclass(frozen=True)
class Deployment:
    index: Path = DEMO_INDEX
    settings: Path | None = None
    queries: Path | None = None
    characters: Path = DEMO_CHARACTERS
    models: Path | None = None

    def default_settings(self) -> Settings:
        return Settings.load(self.settings) if self.settings else DEFAULT


def variable(name: str) -> str:
    """The environment setting that overrides one of the file's."""
    return f"PLATE_SEARCH_{name.upper()}"


def read_deployment(file: Path = FILE) -> Deployment:
    names = [field.name for field in fields(Deployment)]
    written = _read_paths(file, names)
    given = {name: Path(value).resolve() for name in names if (value := os.environ.get(variable(name)))}
    if "index" in given:
        written.pop("queries", None)  # they belong to the file's gallery
    return Deployment(**written | given)


def _read_paths(file: Path, names: list[str]) -> dict[str, Path]:
    try:
        values = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
    except ValueError as error:
        raise SettingsError(f"{file.name}: {error}") from None
    for name, value in values.items():
        if name not in names or not isinstance(value, str):
            raise SettingsError(f"{file.name}: {name} must be one of {', '.join(names)}, with a quoted path")
    return {name: (ROOT / value).resolve() for name, value in values.items()}
