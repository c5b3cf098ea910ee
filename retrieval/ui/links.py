"""A search as the parameters of a link, and back."""

from collections.abc import Mapping
from contextlib import suppress

from retrieval.errors import SettingsError
from retrieval.settings import Settings
from retrieval.ui.subjects import Kind, Subject

_LINKED = (Kind.EXAMPLE, Kind.QUERY, Kind.PHOTO, Kind.TEXT)


def to_parameters(settings: Settings, subject: Subject | None) -> dict[str, str]:
    """Every setting is spelt out, so that a link keeps its meaning when a default changes."""
    values = {name: str(value).lower() for name, value in settings.model_dump(mode="json").items()}
    if subject and subject.kind in _LINKED and subject.name.isprintable():
        return {subject.kind.value: subject.name} | values
    return values


def read_settings(parameters: Mapping[str, str], default: Settings) -> Settings:
    """A missing or mangled value keeps its default, and spoils no other."""
    settings = default
    for name in Settings.model_fields.keys() & parameters.keys():
        with suppress(SettingsError):
            settings = settings.replace(**{name: parameters[name]})
    return settings


def read_subject(parameters: Mapping[str, str]) -> Subject | None:
    return next((Subject(kind, parameters[kind]) for kind in _LINKED if parameters.get(kind)), None)
