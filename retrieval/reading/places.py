"""Gather what each view saw at each place of a plate where a character may stand."""

from dataclasses import dataclass, field

import numpy as np

from retrieval.arrays import Floats
from retrieval.reading.columns import Columns
from retrieval.reading.layout import Layout
from retrieval.reading.readings import UNREAD, align
from retrieval.reading.views import StripView

_REACH = 0.75  # in pitches: how far from a place the recogniser may put its character


@dataclass(eq=False)
class CharacterPlace:
    """Where the locator or the recogniser saw a character, however faintly."""

    position: float  # along the strip
    box: int = -1  # its number in the layout, if the locator saw it
    seen: list[Floats] = field(
        default_factory=list
    )  # each view's (alphabet,) probabilities; the rest is blank
    is_on_plate: bool = True  # or else beyond its ends, where the locator reports no box
    other: int = UNREAD  # which glyph the alphabet's last symbol is, if a view could tell


def gather(layout: Layout, views: list[tuple[StripView, Columns]]) -> list[CharacterPlace]:
    """The places in reading order: the layout's boxes, and each further character that a view shows."""
    places = [CharacterPlace(position, box) for box, position in enumerate(layout.positions.tolist())]
    runs: list[dict[CharacterPlace, int]] = []
    for view, columns in views:
        runs.append(_pair(places, view, columns, layout.pitch))
        places = sorted(dict.fromkeys([*places, *runs[-1]]), key=lambda place: place.position)
    positions = np.array([place.position for place in places])
    for place, is_on_plate in zip(places, layout.is_on_plate(positions), strict=True):
        place.is_on_plate = bool(is_on_plate)
    for (view, columns), run_of in zip(views, runs, strict=True):
        _fill_in(places, run_of, view, columns, layout.pitch)
    return places


def _pair(
    places: list[CharacterPlace], view: StripView, columns: Columns, pitch: float
) -> dict[CharacterPlace, int]:
    """Give each of a view's peaks to a place, in order, or else to a new one."""
    if not columns.peaks:
        return {}
    positions = view.on_strip(np.array([columns.position(run) for run in columns.peaks]))
    seen = np.array([columns.merged(run) for run in columns.peaks])
    partners = np.full(len(seen), -1)
    if places:
        distances = np.abs(positions[:, None] - [place.position for place in places]) / pitch
        before = np.array([np.max(place.seen, axis=0) if place.seen else 0 * seen[0] for place in places])
        # Near is better, the more so for a strong peak, and so is a symbol that an earlier view saw there.
        gains = seen.sum(axis=1, keepdims=True) * (2 - distances**2) + seen @ before.T - 0.3 * distances**2
        partners = align(np.where(distances < _REACH, gains, -1)[None], np.array([len(places)]))[0]
    run_of = {}
    for number, partner in enumerate(partners.tolist()):
        place = places[partner] if partner >= 0 else CharacterPlace(float(positions[number]))
        place.seen.append(seen[number])
        place.other = max(place.other, int(columns.others[columns.peaks[number]].max()))
        run_of[place] = number
    return run_of


def _fill_in(
    places: list[CharacterPlace],
    run_of: dict[CharacterPlace, int],
    view: StripView,
    columns: Columns,
    pitch: float,
) -> None:
    """Where a view has no peak, its blank columns still tell which symbols it found less unlikely."""
    count = len(columns.presence)
    positions = view.on_strip((np.arange(count) + 0.5) / count)
    is_free = np.ones(count, bool)
    for run in columns.peaks:
        is_free[run] = False
    for place in places:
        if place not in run_of and view.start <= place.position <= view.end:
            near = np.abs(positions - place.position) < pitch / 2
            place.seen.append(columns.probabilities[near & is_free].max(axis=0, initial=0))
