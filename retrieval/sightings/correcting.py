"""Turn what the owner says of a row of the table into a correction."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

import numpy as np

from retrieval.arrays import Integers
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.errors import SettingsError
from retrieval.index.corrections import Correction, Kind, add_correction, remove_correction
from retrieval.index.store import Index
from retrieval.labels.agreement import comparable, reads_as
from retrieval.labels.lookup import path_key
from retrieval.search.grouping import groups_of
from retrieval.search.typed import tidy
from retrieval.sightings.places import places_of

Corrected = TypeVar("Corrected")

ANY = "?"
"""In place of a row's name: each given photo's likeliest line, whether or not it was read."""

_ANCHORS = 5  # plates of the row that is joined: enough to find it again when some of its photos have gone


class Corrector(Generic[Corrected]):
    """Corrects a gallery. Each method saves its correction, and returns the gallery with it in force.

    `plate` names a row of the table of plates. `photos` limits a correction to some of that row's paths.
    """

    def __init__(self, index: Index, reopen: Callable[[], Corrected]) -> None:
        self._index, self._groups, self._reopen = index, index.cached(groups_of), reopen

    def retype(self, plate: str, text: str, photos: Iterable[str] = ()) -> Corrected:
        """Give the plates another text. They join the row that has it, if there is one."""
        if "*" in tidy(text):
            raise SettingsError("type the whole plate, without *")
        spaced = " ".join(tidy(part) for part in re.split(r"[\s-]+", text) if re.search(r"[^\W_]|\?", part))
        plates, was, whole = _choose(self._index, plate, photos)
        own = self._groups.of_plate[plates] if whole else ()
        into = next((group for group in _named_like(self._index, spaced) if group not in own), None)
        return self._save("retype", plates, into, was=was, text=spaced, whole=whole)

    def no_plate(self, plate: str, photos: Iterable[str] = ()) -> Corrected:
        """Mark the plates as other text."""
        plates, was, whole = _choose(self._index, plate, photos)
        return self._save("no plate", plates, None, was=was, whole=whole)

    def merge(self, plate: str, into: str) -> Corrected:
        """Move a row's plates into the row `into`, whose text they take."""
        (plates, was, _), target = _choose(self._index, plate, ()), group_named(self._index, into)
        if self._groups.of_plate[plates[0]] == target:
            raise SettingsError(f"{plate} and {into} are one row already")
        return self._save(
            "merge", plates, target, was=was, text=self._groups.reading(target).spaced, whole=True
        )

    def part(self, plate: str, photos: Iterable[str]) -> Corrected:
        """Give some of a row's photos a row of their own."""
        plates, was, _ = _choose(self._index, plate, photos)
        if len(plates) == self._groups.sizes[group_named(self._index, plate)]:
            raise SettingsError(f"choose some of the photos of {plate} to part from the others, and not all")
        return self._save("part", plates, None, was=was)

    def undo(self, number: int | None = None) -> Corrected:
        """Take back the correction with this number, or the last one."""
        remove_correction(self._index.folder, number)
        return self._reopen()

    def _save(self, kind: Kind, plates: Integers, into: int | None, **fields: Any) -> Corrected:
        anchors = plates[:0] if into is None else self._groups.members(into)[:_ANCHORS]
        own, joined = places_of(self._index, plates), places_of(self._index, anchors)
        add_correction(self._index.folder, Correction(kind=kind, plates=own, into=joined, **fields))
        return self._reopen()


def group_named(index: Index, name: str) -> int:
    """The row with this name, or the only one that reads as this typed plate."""
    names = index.cached(groups_of).names
    if name in names:
        return names[name]
    if len(found := _named_like(index, name)) == 1:
        return found[0]
    choices = ", ".join(other for other, group in names.items() if group in found)
    raise SettingsError(f"{name} could be any of {choices}" if found else f"no row of `plates` reads {name}")


def _named_like(index: Index, text: str) -> list[int]:
    """The rows that read as this text or, if none does, as this text with a province."""
    groups, wanted = index.cached(groups_of), comparable(text)
    found = [group for group in groups.names.values() if comparable(groups.texts[group]).endswith(wanted)]
    exact = [group for group in found if comparable(groups.texts[group]) == wanted]
    return exact or [group for group in found if reads_as(groups.texts[group], text)]


def _photos_named(index: Index, path: str) -> list[int]:
    """The photo with this path, or a video's frames. It may be written as any system's shell completes it."""
    for spelling in (str, path_key):  # as it is written first, since a.jpg may lie beside A.jpg
        wanted, names = spelling(path), enumerate(map(spelling, index.paths))
        if found := [photo for photo, name in names if name == wanted or name.startswith(f"{wanted}#t=")]:
            return found
    return []


def _choose(index: Index, name: str, paths: Iterable[str]) -> tuple[Integers, str, bool]:
    """A row's plates in some photos, or in all if none is given; their reading; and whether that is all."""
    gallery, groups = index.cached(GalleryPlates), index.cached(groups_of)
    paths = [paths] if isinstance(paths, str) else list(paths)
    members: Integers
    if name == ANY and paths:
        members, was = np.flatnonzero(gallery.is_first), ""
    else:
        group = group_named(index, name)
        members, was = groups.members(group), groups.texts[group]
    if not paths:
        return members, was, True
    chosen = np.zeros(len(members), bool)
    for path in paths:
        photos = _photos_named(index, path)
        if not (shown := np.isin(gallery.owners[members], photos)).any():
            raise SettingsError(
                f"{path}: {f'shows no plate {name}' if photos else 'no such photo in the index'}"
            )
        chosen |= shown
    return members[chosen], was, False
