"""Place visits along a line of time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from retrieval.sightings.table import PlateRow, Visit

_TICKS = 3
_SHORTEST = timedelta(minutes=10)


@dataclass(frozen=True)
class Timeline:
    start: datetime
    length: timedelta

    @classmethod
    def of(cls, rows: Iterable[PlateRow]) -> "Timeline | None":
        """From the rows' first time to their last. None if they have no times."""
        if not (times := [time for row in rows for time in (row.first_seen, row.last_seen) if time]):
            return None
        start, end = datetime.fromisoformat(min(times)), datetime.fromisoformat(max(times))
        return cls(start, max(end - start, _SHORTEST))

    @property
    def ticks(self) -> list[str]:
        """Evenly spaced times, from the start to the end."""
        form = "%Y-%m-%d" if self.length > timedelta(days=_TICKS) else "%m-%d %H:%M"
        return [format(self.start + self.length * tick / (_TICKS - 1), form) for tick in range(_TICKS)]

    def marks(self, visits: Iterable[Visit]) -> dict[tuple[float, float], Visit]:
        """By its start and end in hundredths of the line, one visit for each distinct place."""
        return {
            (self._place(each.start), self._place(each.end)): each
            for each in visits
            if each.start and each.end
        }

    def _place(self, time: str) -> float:
        return round(100 * (datetime.fromisoformat(time) - self.start) / self.length, 1)
