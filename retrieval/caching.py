"""Values that are derived from an object, and live as long as it does."""

from collections.abc import Callable, Hashable
from typing import Any, Self, TypeVar, TypeVarTuple

Value = TypeVar("Value")
Arguments = TypeVarTuple("Arguments")


class Caching:
    """A base for objects that others derive look-ups from, without it having to know of them."""

    def __init__(self) -> None:
        self._cache: dict[Hashable, Any] = {}

    def cached(self, derive: Callable[[Self, *Arguments], Value], *arguments: *Arguments) -> Value:
        """`derive(self, *arguments)`, computed once. Threads that race compute equal values."""
        key = (derive, arguments)
        if key not in self._cache:
            self._cache[key] = derive(self, *arguments)
        value: Value = self._cache[key]
        return value
