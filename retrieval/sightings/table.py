"""The table of plates: one row for each group of plates, with when and where it was seen."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from retrieval.arrays import Array, Integers, Mask
from retrieval.choices import SortColumn
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.index.store import Index
from retrieval.search.grouping import groups_of
from retrieval.sightings.captures import Captures
from retrieval.sightings.paint import clashes, plate_paints
from retrieval.spreadsheets import write_csv

VISIT_GAP = np.timedelta64(5, "m")
"""A photo that follows another of its plate by no more than this belongs to the same visit."""


@dataclass(frozen=True, slots=True)
class PlateRow:
    """One plate of the gallery."""

    plate: str  # as all of its photos together read it
    photos: int
    visits: int | None  # None, like the times, if no photo of it has a capture time
    first_seen: str | None
    last_seen: str | None
    cameras: tuple[str, ...]
    different_vehicles: str | None  # two colours that it was seen on, and that no one vehicle has
    corrected: bool
    name: str  # what corrections call it: the plate, with a number if another row reads alike
    group: int = field(repr=False)

    @property
    def note(self) -> str:
        """`different_vehicles` and `corrected`, in words for a table."""
        flag = self.different_vehicles and f"on different vehicles: {self.different_vehicles}"
        return "; ".join(filter(None, (flag, "corrected" * self.corrected)))

    def to_dict(self) -> dict[str, Any]:
        """The row as `plates --json` prints it."""
        return {column: getattr(self, column) for column in COLUMNS}


COLUMNS = tuple(column.name for column in fields(PlateRow) if column.name != "group")


@dataclass(frozen=True)
class Visit:
    """Photos of one plate that follow each other within `VISIT_GAP`."""

    start: str | None  # None for the photos that have no time, which come last
    end: str | None
    cameras: tuple[str, ...]
    photos: tuple[int, ...]  # by number, in the order of their times


def plate_rows(index: Index, allowed: Mask | None) -> list[PlateRow]:
    """The legible plates of the `allowed` photos, in alphabetical order."""
    groups, gallery, captures = index.cached(groups_of), index.cached(GalleryPlates), index.cached(Captures)
    plates = np.flatnonzero((groups.of_plate >= 0) & (True if allowed is None else allowed[gallery.owners]))
    owners, photos = _pairs(groups.of_plate[plates], gallery.owners[plates], len(index))
    counts = np.bincount(owners, minlength=len(groups)).tolist()
    visits, firsts, lasts = _times(owners, captures.times[photos], len(groups))
    cameras: list[tuple[str, ...]] = [()] * len(groups)
    places = _pairs(owners, captures.camera_of[photos] + 1, len(captures.cameras) + 1)
    for group, camera in zip(*(column.tolist() for column in places), strict=True):
        cameras[group] += (captures.cameras[camera - 1],) if camera else ()
    colours = clashes(index.cached(plate_paints)[plates], groups.of_plate[plates], len(groups))
    changed = set(groups.of_plate[list(index.edits.touched)].tolist())
    rows = [
        PlateRow(
            groups.texts[n],
            counts[n],
            visits[n],
            firsts[n],
            lasts[n],
            cameras[n],
            colours[n],
            n in changed,
            name,
            n,
        )
        for name, n in groups.names.items()
        if counts[n]
    ]
    return sorted(rows, key=lambda row: row.name)


def sort_rows(rows: list[PlateRow], column: SortColumn, descending: bool) -> list[PlateRow]:
    """The rows in the order of a column. Those without a value there come last either way."""
    known = [row for row in rows if getattr(row, column) not in (None, ())]
    rest = [row for row in rows if getattr(row, column) in (None, ())]
    return sorted(known, key=lambda row: getattr(row, column), reverse=descending) + rest


def to_csv(rows: list[PlateRow]) -> bytes:
    """The table as a CSV file, with its times written as spreadsheets read them."""

    def cell(column: str, value: Any) -> object:
        if column == "cameras":
            return "; ".join(value)
        return value.replace("T", " ") if value and column.endswith("_seen") else value

    return write_csv(COLUMNS, ([cell(*each) for each in row.to_dict().items()] for row in rows))


def visits_of(index: Index, group: int, allowed: Mask | None) -> list[Visit]:
    """One group's visits in the `allowed` photos, the earliest first."""
    captures, photos = index.cached(Captures), np.array(index.cached(groups_of).photos(group))
    photos = photos if allowed is None else photos[allowed[photos]]
    photos = photos[
        np.lexsort(([index.facts("offset")[photo] or 0 for photo in photos], captures.times[photos]))
    ]
    times = captures.times[photos]
    breaks = np.flatnonzero((np.diff(times) > VISIT_GAP) | np.diff(np.isnat(times))) + 1
    return [
        Visit(*captures.summary(some), tuple(some.tolist())) for some in np.split(photos, breaks) if len(some)
    ]


def _pairs(firsts: Integers, seconds: Integers, limit: int) -> tuple[Integers, Integers]:
    """The different pairs, in order. `seconds` lie below `limit`."""
    return np.divmod(np.unique(firsts.astype(np.int64) * limit + seconds), limit)


def _times(
    owners: Integers, times: Array, count: int
) -> tuple[list[int | None], list[str | None], list[str | None]]:
    """Each group's number of visits, its first time and its last."""
    order = np.lexsort((times, owners))
    order = order[~np.isnat(times[order])]
    owners, times = owners[order], times[order]
    is_first, is_last = np.diff(owners, prepend=-1) > 0, np.diff(owners, append=count) > 0
    starts_visit = is_first | (np.diff(times, prepend=times[:1]) > VISIT_GAP)
    visits, firsts, lasts = np.full((3, count), None)
    visits[owners[is_first]] = np.bincount(owners[starts_visit], minlength=count)[owners[is_first]]
    firsts[owners[is_first]], lasts[owners[is_last]] = times[is_first].astype(str), times[is_last].astype(str)
    return visits.tolist(), firsts.tolist(), lasts.tolist()
