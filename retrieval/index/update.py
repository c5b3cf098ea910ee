"""Describe the photos that need it, and write the index's next generation."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from retrieval.errors import FolderError, PhotoError
from retrieval.features.sift import find_keypoints
from retrieval.features.vocabulary import Vocabularies
from retrieval.index.catalogue import Catalogue
from retrieval.index.describe import as_draft, describe_photo
from retrieval.index.description import Description
from retrieval.index.facts import Facts
from retrieval.index.frames import Frames
from retrieval.index.manifest import FORMAT, Manifest
from retrieval.index.source import Source
from retrieval.index.store import Index
from retrieval.index.survey import Files, Survey
from retrieval.index.tables import Table
from retrieval.index.writer import Generation
from retrieval.photos import load_photo
from retrieval.progress import Progress
from retrieval.reading import PlateReader
from retrieval.workers import in_parallel

_SAMPLE_PHOTOS = 2000  # the vocabulary is learnt from this many photos at most
_OUTGROWN = 0.5  # it is renewed once this share of new photos has joined those it was learnt for
_LARGE_SEGMENT = 2000  # photos; a smaller segment is rewritten in under a second
_MOST_APPENDED = 0.1  # as a share of the first segment; more are merged into it


class Update:
    """One run of `index`. Photos go through in the order of their digests, which is as good as random."""

    def __init__(
        self,
        source: Source,
        frames: Frames,
        found: Survey,
        old: Index | None,
        indexed: Files,
        reader: PlateReader,
        tables: Sequence[Table],
        progress: Progress,
    ) -> None:
        """`indexed` holds the files of `old`. `found` loses the photos that turn out not to decode."""
        self._source, self._found, self._old, self._indexed = source, found, old, indexed
        self._reader, self._tables, self._progress = reader, tables, progress
        self._frames = frames
        self._numbers = {digest: photo for photo, digest in enumerate(indexed)}
        self._is_renewal = old is None or old.is_outdated(reader.identity, tables)
        self._outdated = set(indexed if old is None or self._is_renewal else old.manifest.outdated)
        self._drafts: dict[str, Description] = {}  # described, and waiting for the vocabularies
        self._texts: dict[str, list[str]] = {}  # the legible plates of the photos that this run has read

    def write(self, index: Path, facts: Facts) -> bool:
        """Commit a new generation unless nothing has changed. Returns whether the vocabulary is new."""
        self._frames.add_to(self._found, self._indexed, self._outdated, self._progress)
        self._draft(self._to_read()[:_SAMPLE_PHOTOS], "Reading photos")
        self._require_photos()
        if self._is_unchanged(facts):
            return False
        added = len(self._found.photos.keys() - self._indexed.keys())
        added += self._old.manifest.added_since if self._old else 0
        kept = self._old if self._keeps_vocabulary(added) else None
        vocabularies = kept.vocabularies if kept else self._learn()
        unmoved = self._unmoved(kept) if kept else []
        with Generation(index, self._tables) as generation:
            written = self._fill(generation, sorted(self._found.photos.keys() - set(unmoved)), vocabularies)
            self._require_photos()
            choices = facts.add_to(self._found.photos, self._indexed, self._readings)
            files = Catalogue.of(self._found.photos[digest] for digest in (*unmoved, *written))
            manifest = Manifest(
                reader=self._reader.identity,
                **choices,
                vocabulary_photos=kept.manifest.vocabulary_photos if kept else len(written),
                added_since=added if kept else 0,
                outdated=sorted(self._outdated & self._found.out_of_reach),
                catalogue=generation.store_catalogue(files),
                vocabularies=generation.store_vocabularies(vocabularies),
                segments=(kept.manifest.segments[:1] if kept and unmoved else []) + generation.segments(),
            )
            generation.commit(generation.complete(manifest, self._progress))
        return kept is None

    def _to_read(self) -> list[str]:
        """The photos that are new or outdated, and at hand."""
        photos = self._found.photos.keys() - self._found.out_of_reach
        return sorted(photos - (self._indexed.keys() - self._outdated))

    def _is_unchanged(self, facts: Facts) -> bool:
        if not self._old or self._is_renewal or self._to_read():
            return False
        manifest, choices = (
            self._old.manifest,
            facts.add_to(self._found.photos, self._indexed, self._readings),
        )
        is_same = manifest == manifest.model_copy(update=choices | {"format": FORMAT})
        return is_same and self._indexed == self._found.photos

    def _readings(self, digest: str) -> list[str]:
        stored = None if digest in self._texts else self._stored(digest)
        return _legible(stored) if stored else self._texts.get(digest, [])

    def _keeps_vocabulary(self, added: int) -> bool:
        """New words need every photo's keypoints, so they wait until all photos are at hand."""
        if self._old is None:
            return False
        is_outgrown = added > _OUTGROWN * self._old.manifest.vocabulary_photos
        return bool(self._found.out_of_reach) or not (self._is_renewal or is_outgrown)

    def _unmoved(self, old: Index) -> list[str]:
        """The digests of a large first segment that can stay as it is, with the other photos behind it."""
        digests = old.segments[0].digests
        is_whole = self._found.photos.keys() >= set(digests) and self._outdated.isdisjoint(digests)
        has_room = len(self._found.photos) <= (1 + _MOST_APPENDED) * len(digests)
        return digests if is_whole and has_room and len(digests) >= _LARGE_SEGMENT else []

    def _fill(self, generation: Generation, digests: list[str], vocabularies: Vocabularies) -> list[str]:
        """Add the photos, and return the digests of those that could be read."""
        reusable = self._old is not None and self._old.vocabularies is vocabularies
        to_read = set(self._to_read())

        def finish(digest: str) -> Description | None:
            if reusable and digest not in to_read:
                photo = self._stored(digest)
            else:
                photo = self._drafts.pop(digest, None) or self._describe(digest)
            if photo:
                photo.vocabularies = vocabularies
                for table in self._tables:
                    photo.rows(table)
            return photo

        for done, photo in enumerate(in_parallel(finish, digests), 1):
            if photo:
                generation.add(photo)
            self._progress("Writing the index", done, len(digests))
        return [digest for digest in digests if digest in self._found.photos]

    def _learn(self) -> Vocabularies:
        """Learn from a sample of the whole gallery."""
        sample = sorted(self._found.photos)[:_SAMPLE_PHOTOS]
        self._draft([digest for digest in sample if digest not in self._drafts], "Sampling photos")
        self._progress("Learning the vocabulary", 0, 1)
        drafts = [self._drafts[digest] for digest in sample if digest in self._drafts]
        if not drafts:
            raise self._unreadable()
        descriptors = np.concatenate([draft.keypoints.descriptors for draft in drafts])
        vocabularies = Vocabularies.learn(descriptors, len(drafts) / len(self._found.photos))
        self._progress("Learning the vocabulary", 1, 1)
        return vocabularies

    def _draft(self, digests: list[str], step: str) -> None:
        for done, draft in enumerate(in_parallel(self._describe, digests), 1):
            if draft:
                self._drafts[draft.digest] = draft
            self._progress(step, done, len(digests))

    def _describe(self, digest: str) -> Description | None:
        """A draft. An indexed photo that is up to date keeps its readings; only its keypoints are new."""
        file = self._found.photos[digest][0]
        try:
            if file.offset is None:
                photo, reader = load_photo(self._source.folder / file.path, file.path), self._reader
            else:
                photo, reader = self._frames.load(digest, file.path)
            if photo.digest != digest:
                raise PhotoError(f"{file.path}: changed while it was being indexed")
        except PhotoError as error:
            self._found.reject(digest, str(error))
            return None
        if digest not in self._outdated and (known := self._stored(digest)):
            known.keypoints = find_keypoints(photo.pixels)
            return as_draft(known, self._tables)
        described = describe_photo(photo, reader)
        self._texts[digest] = _legible(described)
        return as_draft(described, self._tables)

    def _stored(self, digest: str) -> Description | None:
        return self._old.photo(self._numbers[digest]) if self._old and digest in self._numbers else None

    def _require_photos(self) -> None:
        if not self._found.photos:
            raise self._unreadable()

    def _unreadable(self) -> FolderError:
        cause = min(self._found.skipped.values())
        return FolderError(f"{self._source.name}: no photo can be read ({cause}), so nothing was changed")


def _legible(photo: Description) -> list[str]:
    return [plate.text for plate in photo.plates if plate.is_read]
