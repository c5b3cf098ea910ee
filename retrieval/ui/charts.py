"""The geometry of the page's charts, which the templates draw as SVG.

A chart library would draw each one afresh in the browser, which takes longer than a slider may.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

_TICK_STEPS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25)
_PARTS = 5  # that an axis is divided into, about


@dataclass(frozen=True)
class Line:
    title: str
    values: Sequence[float]  # from 0 to 1, one for each of the chart's positions
    style: Literal["main", "second"] = "main"


@dataclass(frozen=True)
class Chart:
    across: str  # the title of the horizontal axis
    positions: Sequence[float]
    lines: Sequence[Line]
    current: float | None = None  # the position to mark
    floor: float | None = None  # where the vertical axis starts; by default it fits the lines

    def x(self, position: float) -> float:
        """In percent from the left."""
        first, last = self.positions[0], self.positions[-1]
        return round(100 * (position - first) / ((last - first) or 1), 2)

    def y(self, value: float) -> float:
        """In percent from the top."""
        low, *_, high = self.value_ticks
        return round(100 * (high - value) / (high - low), 2)

    def points(self, line: Line) -> str:
        pairs = zip(self.positions, line.values, strict=True)
        return " ".join(f"{self.x(position)},{self.y(value)}" for position, value in pairs)

    @property
    def position_ticks(self) -> list[float]:
        first, last = self.positions[0], self.positions[-1]
        ticks = [max(first, last * part / _PARTS) for part in range(_PARTS + 1)]
        return sorted({round(tick) for tick in ticks}) if isinstance(last, int) else ticks

    @property
    def value_ticks(self) -> list[float]:
        """Round values that enclose the lines."""
        values = [value for line in self.lines for value in line.values]
        low, high = (min(values), max(values)) if self.floor is None else (self.floor, 1)
        step = next(step for step in _TICK_STEPS if high - low <= step * _PARTS)
        top = max(math.ceil(high / step - 1e-6), 1)
        return [round(step * count, 3) for count in range(min(math.floor(low / step), top - 1), top + 1)]
