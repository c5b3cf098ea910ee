"""Share a gallery's plates out over pages."""

from collections.abc import Mapping
from typing import NamedTuple

from retrieval.labels import plain

PHOTOS_A_PAGE = 72


class Group(NamedTuple):
    plate: str | None
    photos: list[int]  # those on this page
    total: int


def holds(plate: str | None, wanted: str) -> bool:
    return plain(wanted.strip()) in (plate or "")


def paginate(groups: Mapping[str | None, list[int]], wanted: str = "") -> list[list[Group]]:
    """The plates that hold `wanted`, in order, on at least one page. Only a plate that fills one is split."""
    plates = [plate for plate in groups if holds(plate, wanted)]
    pages: list[list[Group]] = [[]]
    room = PHOTOS_A_PAGE
    for plate in sorted(plates, key=lambda plate: (plate is None, plate)):
        photos = groups[plate]
        for start in range(0, len(photos), PHOTOS_A_PAGE):
            part = photos[start : start + PHOTOS_A_PAGE]
            if len(part) > room:
                pages.append([])
                room = PHOTOS_A_PAGE
            pages[-1].append(Group(plate, part, len(photos)))
            room -= len(part)
    return pages
