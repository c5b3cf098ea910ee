"""The time and the camera of each gallery photo, and the photos within limits on those."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

import numpy as np

from retrieval.arrays import Array, Integers, Mask
from retrieval.errors import SettingsError
from retrieval.index.store import Index

Moment = datetime | date | str
"""By the cameras' own clocks. Text is a day or a time in it: `2024-05-17`, `2024-05-17 08:30`."""

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?")
_CAMERAS_NAMED = 12


class Captures:
    """The times and cameras of an index's photos. `index.cached(Captures)` gives them."""

    def __init__(self, index: Index) -> None:
        self.times: Array = np.array([time or "NaT" for time in index.facts("time")], "datetime64[s]")
        self.cameras: list[str] = sorted(filter(None, set(index.facts("camera"))))
        numbers = {name: number for number, name in enumerate(self.cameras)}
        self.camera_of: Integers = np.array([numbers.get(name, -1) for name in index.facts("camera")], int)

    @property
    def span(self) -> tuple[datetime, datetime] | None:
        """The first and the last capture time, if any photo has one."""
        known = self.times[~np.isnat(self.times)]
        return (known.min().item(), known.max().item()) if len(known) else None

    @property
    def undated(self) -> int:
        """How many photos have no time."""
        return int(np.isnat(self.times).sum())

    def summary(self, photos: Integers) -> tuple[str | None, str | None, tuple[str, ...]]:
        """The first time, the last time and the cameras of some photos."""
        times = np.sort(self.times[photos][~np.isnat(self.times[photos])])
        first, last = (str(times[0]), str(times[-1])) if len(times) else (None, None)
        return (
            first,
            last,
            tuple(self.cameras[n] for n in np.unique(self.camera_of[photos]).tolist() if n >= 0),
        )

    def within(self, since: Moment | None, until: Moment | None, cameras: Iterable[str] | str) -> Mask:
        """The photos within the limits. `until` includes the whole day or minute that it names."""
        allowed = np.ones(len(self.times), bool)
        first, end = _parse(since) if since else None, _end_of(_parse(until)) if until else None
        if (since or until) and not self.span:
            raise SettingsError("no photo of this gallery has a capture time, so none fits a limit on time")
        if first is not None and end is not None and first >= end:
            raise SettingsError(f"the start, {since}, lies after the end, {until}")
        if first is not None:
            allowed &= self.times >= first
        if end is not None:
            allowed &= self.times < end
        if names := [cameras] if isinstance(cameras, str) else list(cameras):
            allowed &= np.isin(self.camera_of, [number for name in names for number in self._named(name)])
        return allowed

    def _named(self, name: str) -> list[int]:
        """The numbers of the cameras with this name. `north` and `gate` both name `north/gate`."""
        part = "/" + name.replace("\\", "/").strip("/").casefold() + "/"
        if found := [number for number, each in enumerate(self.cameras) if part in f"/{each.casefold()}/"]:
            return found
        more = ", ..." if len(self.cameras) > _CAMERAS_NAMED else ""
        known = ", ".join(self.cameras[:_CAMERAS_NAMED]) + more or "none"
        raise SettingsError(f"no camera is named {name!r}; this gallery has {known}")


def _end_of(moment: "np.datetime64") -> "np.datetime64":
    """The start of the next day, minute or second."""
    unit: Any = np.datetime_data(moment.dtype)
    end: np.datetime64 = moment + np.timedelta64(1, unit)
    return end


def _parse(moment: Moment) -> "np.datetime64":
    """A moment in the unit that it was given in: days, minutes or seconds."""
    if isinstance(moment, datetime):
        return np.datetime64(moment.replace(tzinfo=None), "s")
    try:
        if _MOMENT.fullmatch(text := str(moment).strip()):
            return np.datetime64(text)
    except ValueError:
        pass
    raise SettingsError(f"{moment!r} is no time; write 2024-05-17, or 2024-05-17 08:30")
