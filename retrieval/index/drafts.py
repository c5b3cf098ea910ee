"""Describe an update's photos. Those that a vocabulary is learnt from wait for it as drafts."""

import numpy as np

from retrieval.errors import FolderError, PhotoError
from retrieval.features.sift import find_keypoints
from retrieval.features.vocabulary import Vocabularies
from retrieval.index.describe import as_draft, describe_photo
from retrieval.index.description import Description
from retrieval.index.frames import Frames
from retrieval.index.plan import Plan
from retrieval.index.source import Source
from retrieval.photos import Photo, load_photo
from retrieval.progress import Progress
from retrieval.reading import PlateReader
from retrieval.workers import in_parallel

_SAMPLE_PHOTOS = 2000  # the vocabulary is learnt from this many photos at most


class Drafts:
    """Photos go through in the order of their digests, so the first ones are as good as a random sample."""

    def __init__(
        self, source: Source, frames: Frames, plan: Plan, reader: PlateReader, progress: Progress
    ) -> None:
        self._source, self._frames, self._plan, self._found = source, frames, plan, plan.found
        self._reader, self._progress = reader, progress
        self._waiting: dict[str, Description] = {}
        self._texts: dict[str, list[str]] = {}  # the legible plates of the photos that this run has read

    def begin(self) -> None:
        """Read the videos and the first photos, which tells how many of them decode."""
        self._frames.add_to(self._found, self._plan.indexed, self._plan.outdated, self._progress)
        self._draft(self._plan.to_read()[:_SAMPLE_PHOTOS], "Reading photos")
        self.require_photos()

    def learn(self) -> Vocabularies:
        """Learn from a sample of the whole gallery."""
        sample = sorted(self._found.photos)[:_SAMPLE_PHOTOS]
        self._draft([digest for digest in sample if digest not in self._waiting], "Sampling photos")
        self._progress("Learning the vocabulary", 0, 1)
        drafts = [self._waiting[digest] for digest in sample if digest in self._waiting]
        if not drafts:
            raise self._unreadable()
        descriptors = np.concatenate([draft.keypoints.descriptors for draft in drafts])
        vocabularies = Vocabularies.learn(descriptors, len(drafts) / len(self._found.photos))
        self._progress("Learning the vocabulary", 1, 1)
        return vocabularies

    def finish(self, digest: str, vocabularies: Vocabularies) -> Description | None:
        """A photo with its rows in every table, or None if it does not decode."""
        if photo := self._waiting.pop(digest, None) or self._describe(digest):
            photo.vocabularies = vocabularies
            for table in self._plan.tables:
                photo.rows(table)
        return photo

    def readings(self, digest: str) -> list[str]:
        """A photo's legible plates."""
        stored = None if digest in self._texts else self._plan.stored(digest)
        return _legible(stored) if stored else self._texts.get(digest, [])

    def require_photos(self) -> None:
        if not self._found.photos:
            raise self._unreadable()

    def _draft(self, digests: list[str], step: str) -> None:
        for done, draft in enumerate(in_parallel(self._describe, digests), 1):
            if draft:
                self._waiting[draft.digest] = draft
            self._progress(step, done, len(digests))

    def _describe(self, digest: str) -> Description | None:
        """An indexed photo that is up to date keeps its readings; only its keypoints are found again."""
        try:
            photo, reader = self._load(digest)
        except PhotoError as error:
            self._found.reject(digest, str(error))
            return None
        if digest not in self._plan.outdated and (description := self._plan.stored(digest)):
            description.keypoints = find_keypoints(photo.pixels)
        else:
            description = describe_photo(photo, reader)
            self._texts[digest] = _legible(description)
        return as_draft(description, self._plan.tables)

    def _load(self, digest: str) -> tuple[Photo, PlateReader]:
        file = self._found.photos[digest][0]
        if file.offset is None:
            photo, reader = load_photo(self._source.folder / file.path, file.path), self._reader
        else:
            photo, reader = self._frames.load(digest, file.path)
        if photo.digest != digest:
            raise PhotoError(f"{file.path}: changed while it was being indexed")
        return photo, reader

    def _unreadable(self) -> FolderError:
        cause = min(self._found.skipped.values())
        return FolderError(f"{self._source.name}: no photo can be read ({cause}), so nothing was changed")


def _legible(photo: Description) -> list[str]:
    return [plate.text for plate in photo.plates if plate.is_read]
