"""Build an index, or bring one up to date with its photo folder."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from retrieval.choices import LabelSource
from retrieval.errors import FolderError, PhotoError, StorageError
from retrieval.features.sift import find_keypoints
from retrieval.index.describe import Draft
from retrieval.index.manifest import DESCRIPTORS, NAME, Manifest, NewerFormatError, read_manifest
from retrieval.index.records import Record
from retrieval.index.snapshot import Snapshot
from retrieval.index.source import Source, open_source
from retrieval.index.survey import Survey, survey
from retrieval.index.vocabulary import Vocabularies
from retrieval.index.writer import Generation, exclusive, sweep
from retrieval.labels import label_photos
from retrieval.photos import load_photo
from retrieval.progress import Progress
from retrieval.reading import PlateReader
from retrieval.workers import in_parallel

_SAMPLE_PHOTOS = 2000  # the vocabulary is learnt from this many photos at most
_OUTGROWN = 0.5  # it is renewed once this share of new photos has joined those it was learnt for
_FEWEST_SURVIVORS = 0.1  # a folder that holds less of the index's photos is probably the wrong one


@dataclass(frozen=True)
class BuildReport:
    photos: int  # in the index now; byte copies count once
    added: int
    removed: int
    copies: int
    new_vocabulary: bool
    labels: str  # where the labels come from, in words
    skipped: tuple[str, ...]  # one line each, naming the file and the cause


def build_index(
    folder: Path,
    index: Path,
    reader: PlateReader,
    labels: LabelSource | None,
    progress: Progress,
    replace: bool,
) -> BuildReport:
    """`folder` may be a zip. `labels` of None keeps the index's choice.

    `replace` allows dropping nearly all of the index's photos.
    """
    with open_source(folder) as source, exclusive(index):
        manifest, old = _open_old(index)
        found = survey(source.folder, source.paths, old, progress, stamped=not source.is_unpacked)
        before = {old.digest(photo) for photo in range(len(old))} if old else set()
        if not replace:
            _refuse_to_empty(folder, before, found)
        labels = labels or (manifest.labels if manifest else LabelSource.AUTO)
        reusable = old and (old.manifest.reader, old.manifest.descriptors) == (reader.identity, DESCRIPTORS)
        renewed = _Update(source, found, reader, old if reusable else None, progress).write(index, labels)
    return BuildReport(
        photos=len(found.paths),
        added=len(found.paths.keys() - before),
        removed=len(before - found.paths.keys()),
        copies=sum(len(names) - 1 for names in found.paths.values()),
        new_vocabulary=renewed,
        labels=label_photos([names[0] for names in found.paths.values()], labels).describe(),
        skipped=tuple(found.unreadable[path] for path in sorted(found.unreadable)),
    )


def _open_old(index: Path) -> tuple[Manifest | None, Snapshot | None]:
    """As much of the index as is sound, cleared of what a killed writer left."""
    manifest = old = None
    try:
        manifest = read_manifest(index)
        old = Snapshot.open(index, thorough=True)
    except NewerFormatError:
        raise
    except StorageError:
        pass  # the build makes anew whatever is missing or damaged
    if manifest or not (index / NAME).exists():
        sweep(index, manifest.generation if manifest else 0)
    return manifest, old


def _refuse_to_empty(folder: Path, before: set[str], found: Survey) -> None:
    """Photos are recognised by content alone: any camera's folder has an `IMG_0001.jpg`."""
    survivors = len(before & found.paths.keys())
    if survivors < _FEWEST_SURVIVORS * len(before):
        raise FolderError(
            f"{folder}: holds only {survivors} of the index's {len(before)} photos, so nothing was changed; "
            "if this is the right folder, run `index` with --replace"
        )


@dataclass
class _Update:
    """Photos go through in the order of their digests, which is as good as a random one."""

    source: Source
    found: Survey  # loses the photos that turn out not to decode
    reader: PlateReader
    old: Snapshot | None
    progress: Progress

    def write(self, index: Path, labels: LabelSource) -> bool:
        """Commit a new generation unless nothing has changed. Returns whether the vocabulary is new."""
        old, found = self.old, self.found
        drafts = self._draft(self._new_digests()[:_SAMPLE_PHOTOS], "Reading photos")
        if not found.paths:
            raise self._unreadable()
        if old and old.manifest.labels == labels and found.matches(old):
            return False
        added = len(self._new_digests()) + (old.manifest.added_since if old else 0)
        kept = old if old and added <= _OUTGROWN * old.manifest.vocabulary_photos else None
        vocabularies = kept.vocabularies if kept else self._learn(drafts)
        with Generation(index) as generation:
            self._fill(generation, drafts, vocabularies, kept)
            contents = Manifest(
                reader=self.reader.identity,
                generation=generation.number,
                labels=labels,
                vocabulary_photos=kept.manifest.vocabulary_photos if kept else len(found.paths),
                added_since=added if kept else 0,
                files={},
            )
            generation.commit(vocabularies, contents)
        return kept is None

    def _fill(
        self,
        generation: Generation,
        drafts: dict[str, Draft],
        vocabularies: Vocabularies,
        kept: Snapshot | None,
    ) -> None:
        """Add every photo. `kept` is the old index if its vocabularies stay, so that its records can too."""

        def record_of(digest: str) -> Record | None:
            if kept and (photo := kept.find(digest)) is not None:
                return kept.record(photo)
            draft = drafts.pop(digest, None) or self._describe(digest)
            return draft.finish(vocabularies) if draft else None

        digests = sorted(self.found.paths)
        for done, (digest, record) in enumerate(
            zip(digests, in_parallel(record_of, digests), strict=True), 1
        ):
            if record is not None:
                generation.add(record, self.found.paths[digest], self.found.stamps_of(digest))
            self.progress("Writing the index", done, len(digests))
        if not self.found.paths:
            raise self._unreadable()

    def _unreadable(self) -> FolderError:
        cause = min(self.found.unreadable.values())
        return FolderError(f"{self.source.name}: no photo can be read ({cause}), so nothing was changed")

    def _new_digests(self) -> list[str]:
        return sorted(digest for digest in self.found.paths if not self.old or self.old.find(digest) is None)

    def _learn(self, drafts: dict[str, Draft]) -> Vocabularies:
        """Learn from a sample of the whole gallery. `drafts` gains the photos that this describes."""
        sample = sorted(self.found.paths)[:_SAMPLE_PHOTOS]
        drafts |= self._draft([digest for digest in sample if digest not in drafts], "Sampling photos")
        self.progress("Learning the vocabulary", 0, 1)
        descriptors = [drafts[digest].keypoints.descriptors for digest in sample if digest in drafts]
        if not descriptors:
            raise self._unreadable()
        vocabularies = Vocabularies.learn(
            np.concatenate(descriptors), len(descriptors) / len(self.found.paths)
        )
        self.progress("Learning the vocabulary", 1, 1)
        return vocabularies

    def _draft(self, digests: list[str], step: str) -> dict[str, Draft]:
        drafts = {}
        for done, (digest, draft) in enumerate(
            zip(digests, in_parallel(self._describe, digests), strict=True), 1
        ):
            if draft:
                drafts[digest] = draft
            self.progress(step, done, len(digests))
        return drafts

    def _describe(self, digest: str) -> Draft | None:
        """Describe a new photo. An indexed one keeps its readings, and only its keypoints are found again."""
        path = self.found.paths[digest][0]
        try:
            photo = load_photo(self.source.folder / path, path)
            if photo.digest != digest:
                raise PhotoError(f"{path}: changed while it was being indexed")
        except PhotoError as error:
            self.found.reject(digest, str(error))
            return None
        if self.old and (known := self.old.find(digest)) is not None:
            return Draft(self.old.record(known), find_keypoints(photo.pixels))
        return Draft.of(photo, self.reader)
