"""A view as the parameters of a link, and back."""

from collections.abc import Mapping
from contextlib import suppress

from pydantic import ValidationError

from retrieval.cues import CUES
from retrieval.errors import SettingsError
from retrieval.settings import Settings
from retrieval.ui.queries import Kind, QueryName
from retrieval.ui.view import View, default_of

_SINGLE = [name for name in View.model_fields if name not in ("query", "settings", "baseline")]
_WEIGHTS = {cue.setting for cue in CUES}
_BASELINE = "baseline."


def to_parameters(view: View) -> dict[str, str]:
    """Every setting is spelt out, so that a link keeps its meaning when a default changes."""
    chosen = {name: _as_text(value) for name in _SINGLE if (value := getattr(view, name)) != default_of(name)}
    return {
        "page": view.page.value,
        view.query.kind.value: view.query.name,
        **chosen,
        **settings_parameters(view.settings),
        **(settings_parameters(view.baseline, _BASELINE) if view.baseline else {}),
    }


def settings_parameters(settings: Settings, prefix: str = "") -> dict[str, str]:
    return {prefix + name: _as_text(value) for name, value in settings}


def read_view(parameters: Mapping[str, str], start: View) -> View:
    """A missing or mangled value is left as in `start`, and spoils no other."""
    has_baseline = any(name.startswith(_BASELINE) for name in parameters)
    queries = (QueryName(kind, parameters[kind]) for kind in Kind if parameters.get(kind))
    view = start.replace(
        query=next(queries, start.query),
        settings=_read_settings(parameters, start.settings),
        baseline=_read_settings(parameters, start.settings, _BASELINE) if has_baseline else None,
    )
    for name in parameters.keys() & _SINGLE:
        with suppress(ValidationError):
            view = View.model_validate(vars(view) | {name: parameters[name]})
    return view


def _read_settings(parameters: Mapping[str, str], settings: Settings, prefix: str = "") -> Settings:
    if all(prefix + name in parameters for name in Settings.model_fields.keys() - _WEIGHTS):
        # Such a link was written by the page, which names every cue that it has. A later cue played no part.
        settings = settings.replace(**{name: 0 for name in _WEIGHTS if prefix + name not in parameters})
    for name, value in settings_parameters(settings).items():
        if (given := parameters.get(prefix + name, value)) != value:
            with suppress(SettingsError):
                settings = settings.replace(**{name: given})
    return settings


def _as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
