"""Decide what an update describes, what it copies from the old index, and what it leaves in place."""

from collections.abc import Sequence
from typing import NamedTuple

from retrieval.index.description import Description
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.index.survey import Files, Survey
from retrieval.index.tables import Table

_OUTGROWN = 0.5  # the vocabulary is renewed once this share of new photos has joined those it was learnt for
_LARGE_SEGMENT = 2000  # photos; a smaller one is rewritten, or its lists set up, in a fraction of a second
_MOST_APPENDED = 0.1  # as a share of the first segment; more are merged into it


class Run(NamedTuple):
    """Photos that follow one another in an old segment, and do so in the new one."""

    segment: Segment
    photos: range


class Plan:
    """Its answers follow `found`, which gains the videos' frames and loses the photos that do not decode."""

    def __init__(
        self, found: Survey, old: Index | None, indexed: Files, reader: str, tables: Sequence[Table]
    ) -> None:
        """`indexed` holds the files of `old`, in the order of its photos. `reader` is an identity."""
        self.found, self.old, self.indexed, self.reader, self.tables = found, old, indexed, reader, tables
        self.is_renewal = old is None or old.is_outdated(reader, tables)
        self.outdated = set(indexed if old is None or self.is_renewal else old.manifest.outdated)
        self._numbers = {digest: photo for photo, digest in enumerate(indexed)}

    def stored(self, digest: str) -> Description | None:
        """A photo as the old index holds it."""
        return self.old.photo(self._numbers[digest]) if self.old and digest in self._numbers else None

    def to_read(self) -> list[str]:
        """The photos that are new or outdated, and at hand."""
        photos = self.found.photos.keys()
        return sorted(((photos - self.indexed.keys()) | (self.outdated & photos)) - self.found.out_of_reach)

    def added_since(self) -> int:
        """How many photos will have been added since the old vocabulary was learnt."""
        earlier = self.old.manifest.added_since if self.old else 0
        return earlier + len(self.found.photos.keys() - self.indexed.keys())

    def keeps_vocabulary(self) -> bool:
        """New words need every photo's keypoints, so they wait until all photos are at hand."""
        if self.old is None:
            return False
        is_outgrown = self.added_since() > _OUTGROWN * self.old.manifest.vocabulary_photos
        return bool(self.found.out_of_reach) or not (self.is_renewal or is_outgrown)

    def unmoved(self, old: Index) -> list[str]:
        """The digests of a large first segment that can stay as it is, with the other photos behind it."""
        first, digests = old.segments[0], old.segments[0].digests
        is_whole = all(map(self.found.photos.__contains__, digests)) and self.outdated.isdisjoint(digests)
        has_room = len(self.found.photos) <= (1 + _MOST_APPENDED) * len(first)
        has_lists = all(first.stored_lists(table) for table in self.tables if table.inverted)
        return digests if is_whole and has_room and has_lists and is_large(len(first)) else []

    def with_runs(self, old: Index, digests: list[str]) -> list[str | Run]:
        """These photos, with those whose rows can be copied from `old` joined into runs."""
        to_read = set(self.to_read())
        parts: list[str | Run] = []
        for digest in digests:
            if digest in to_read:
                parts.append(digest)
                continue
            segment, photo = old.locate(self._numbers[digest])
            last = parts[-1] if parts else None
            if isinstance(last, Run) and last.segment is segment and last.photos.stop == photo:
                parts[-1] = Run(segment, range(last.photos.start, photo + 1))
            else:
                parts.append(Run(segment, range(photo, photo + 1)))
        return parts


def is_large(photos: int) -> bool:
    """Whether a segment stores its inverted lists, and is left in place when a few photos join it."""
    return photos >= _LARGE_SEGMENT
