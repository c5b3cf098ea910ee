"""How long jobs report on themselves."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the items done and the items in all."""


def silent(step: str, done: int, total: int) -> None:
    """Report nothing."""
