"""Follow plates from frame to frame, by their place and their text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Generic, TypeVar

import numpy as np

from retrieval.reading import Plate
from retrieval.reading.plates import CLEAR
from retrieval.reading.pooling import pool
from retrieval.reading.readings import fold

Picture = TypeVar("Picture")

_POOLED = 15  # a track's best sightings; more would not change the vote
_AVERAGED = 5  # the best of those, whose mean probability says whether it is a plate
_LOST = 2000  # milliseconds out of view that end a pass
_LONGEST = 120_000  # milliseconds after which a parked car starts a new pass, well within a visit's gap
_RECENT = 1200  # milliseconds for which a plate's last place says where it is
_REACH = 1.5  # how far a plate may have moved meanwhile, in its own widths
# The share of its characters that a sighting must have in common with a track: within that reach, and beyond.
_ALIKE_NEAR, _ALIKE_FAR = 0.5, 0.7
_KEPT, _APART = 3, 500  # the frames kept of a pass, and the least milliseconds between them


@dataclass(frozen=True, eq=False)
class Sighting:
    """One plate in one frame."""

    milliseconds: int
    plate: Plate
    is_whole: bool  # it does not run out of the frame
    is_pinned: bool = False  # its frame is kept ahead of better ones

    @property
    def width(self) -> float:
        return float(np.linalg.norm(self.plate.corners[1] - self.plate.corners[0]))

    @property
    def rank(self) -> tuple[bool, float, float]:
        """A key to sort by: a whole plate is best, then a clear one, and then a large one."""
        return self.is_whole, round(self.plate.quality, 1), self.width

    @property
    def is_clear(self) -> bool:
        return self.is_whole and self.plate.confidence >= CLEAR


class Track(Generic[Picture]):
    """One plate's pass through the view. It holds the same few sightings and frames however long it lasts."""

    def __init__(self, first: Sighting) -> None:
        self.first = self.last = first
        self.count = 0
        self.kept: list[tuple[Sighting, Picture]] = []  # the best first
        self._best: list[Sighting] = []

    def add(self, sighting: Sighting, picture: Picture) -> bool:
        """Continue the track, and return whether the sighting's frame is among those to keep so far."""
        self.last, self.count = sighting, self.count + 1
        self._best = sorted([*self._best, sighting], key=lambda each: each.rank, reverse=True)[:_POOLED]
        offered, self.kept = [*self.kept, (sighting, picture)], []
        for each, frame in sorted(offered, key=lambda pair: (pair[0].is_pinned, pair[0].rank), reverse=True):
            is_apart = all(abs(each.milliseconds - other.milliseconds) >= _APART for other, _ in self.kept)
            if each.is_pinned or (is_apart and len(self.kept) < _KEPT):
                self.kept.append((each, frame))
        return any(each is sighting for each, _ in self.kept)

    def fit(self, sighting: Sighting) -> float:
        """Above 0 if the sighting may continue this track, and the higher the better it fits."""
        best, last = self._best[0], self.last
        moved = np.linalg.norm(sighting.plate.corners.mean(axis=0) - last.plate.corners.mean(axis=0))
        nearness = 1 - float(moved) / (_REACH * max(sighting.width, last.width, 1))
        alike = max(_likeness(each.plate, sighting.plate) for each in (best, last))
        if nearness > 0 and sighting.milliseconds - last.milliseconds <= _RECENT:
            are_read = all(each.is_whole and each.plate.is_read for each in (best, sighting))
            return (alike + nearness) * (alike >= _ALIKE_NEAR or not are_read)
        return alike * (alike >= (1 if best.is_clear and sighting.is_clear else _ALIKE_FAR))

    def pooled(self) -> Plate | None:
        """The plate as its best sightings together read it, or None if they do not make a legible plate."""
        best = self._best[0]
        plates = [each.plate for each in self._best if each.is_whole == best.is_whole and each.plate.text]
        if not plates or (self.count == 1 and not best.is_clear):
            return None
        probability = float(np.mean([each.plate.probability for each in self._best[:_AVERAGED]]))
        plate = Plate(pool([each.reading for each in plates]), best.plate.corners, probability)
        return plate if plate.is_read else None

    def forget(self) -> None:
        """Let go of the frames and sightings of a track that has ended."""
        self.kept, self._best = [], []


def assign(tracks: list[Track[Picture]], sightings: list[Sighting]) -> Iterator[Track[Picture]]:
    """A track for each of one frame's sightings: the best fits first, and new tracks join `tracks`."""
    pairs = [(track.fit(each), track, each) for track in tracks for each in sightings]
    chosen: dict[Sighting, Track[Picture]] = {}
    for fit, track, sighting in sorted(pairs, key=lambda pair: -pair[0]):
        if fit > 0 and sighting not in chosen and track not in chosen.values():
            chosen[sighting] = track
    for sighting in sightings:
        if sighting not in chosen:
            tracks.append(chosen.setdefault(sighting, Track(sighting)))
        yield chosen[sighting]


def is_over(track: Track[Picture], milliseconds: int) -> bool:
    """Whether a track's pass has ended by this time."""
    return (
        milliseconds - track.last.milliseconds > _LOST or milliseconds - track.first.milliseconds >= _LONGEST
    )


def as_seen(pooled: Plate, seen: Plate) -> Plate:
    """A pass's reading, at the plate's place in one frame."""
    boxes = seen.boxes if len(seen.text) == len(pooled.text) else None
    return replace(pooled, corners=seen.corners, boxes=boxes)


def _likeness(first: Plate, second: Plate) -> float:
    codes = (fold(plate.reading.characters["codes"][:, 0]).tolist() for plate in (first, second))
    return SequenceMatcher(None, *codes).ratio() if first.text and second.text else 0.0
