"""The methods that a visitor can compare, on Search and on Tune."""

from retrieval.errors import SettingsError
from retrieval.evaluation.methods import Method, methods
from retrieval.ui.visitor import Visitor


def methods_of(visitor: Visitor) -> dict[str, Method]:
    """All show as many results as the visitor has asked for, so that their figures are at one k."""
    return {
        name: Method(title, settings.replace(results=visitor.settings.results))
        for name, (title, settings) in methods(visitor.settings, visitor.default).items()
    }


def method_named(visitor: Visitor, name: str) -> Method:
    if name not in (listed := methods_of(visitor)):
        raise SettingsError(f"{name}: there is no such method.")
    return listed[name]
