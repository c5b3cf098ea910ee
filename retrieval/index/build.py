"""Build an index, or bring one up to date with its photo folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from retrieval.errors import FolderError, StorageError
from retrieval.index.catalogue import Catalogue
from retrieval.index.corrections import read_corrections
from retrieval.index.drafts import Drafts
from retrieval.index.facts import Facts, LabelChoice, labels_in
from retrieval.index.folder import exclusive, sweep
from retrieval.index.frames import Frames
from retrieval.index.manifest import NAME, Manifest, NewerFormatError, read_manifest
from retrieval.index.plan import Plan
from retrieval.index.source import open_source
from retrieval.index.store import Index
from retrieval.index.survey import Files, Survey, survey
from retrieval.index.tables import FILE, Table
from retrieval.index.update import update
from retrieval.progress import Progress
from retrieval.reading import PlateReader
from retrieval.videos.files import DIGEST_DIGITS

_FEWEST_SURVIVORS = 0.1  # a folder that holds less of the index's photos is probably the wrong one
_IF_RIGHT = "so nothing was changed; if this is the right folder, run `index` with --replace"


@dataclass(frozen=True)
class BuildReport:
    photos: int  # in the index now; byte copies count once, and each kept frame of a video
    added: int
    removed: int
    copies: int
    new_vocabulary: bool
    labels: str  # where the labels come from, in words
    skipped: tuple[str, ...]  # one line each, naming the file and the cause
    label_examples: dict[str, str]  # a few labels by their photos' paths, to check
    videos: int
    timed: int  # photos with a capture time


def build_index(
    folder: Path,
    index: Path,
    reader: PlateReader,
    tables: Sequence[Table],
    labels: LabelChoice | None,
    times: bool | None,
    replace: bool,
    progress: Progress,
) -> BuildReport:
    """`folder` may be a zip. `labels` or `times` of None keeps the index's choice.

    `replace` allows dropping nearly all of the index's photos, and drops those that are out of reach.
    """
    with (
        open_source(folder) as source,
        exclusive(index),
        TemporaryDirectory(prefix="plate-search-") as scratch,
    ):
        manifest, old = _open_old(index)
        facts, indexed = Facts(source, manifest, labels, times), _files_of(old) if old else {}
        before = set(indexed) or _salvage_digests(index)
        has_times = not facts.keeps_times or bool(manifest and manifest.times)
        found = survey(source, indexed, has_times, not replace, progress)
        if not replace:
            _refuse_to_empty(folder, index, before, found)
        pinned = {place.photo for each in read_corrections(index) for place in (*each.plates, *each.into)}
        frames = Frames(source, reader, Path(scratch), pinned)
        plan = Plan(found, old, indexed, reader.identity, tables)
        new_vocabulary = update(index, plan, Drafts(source, frames, plan, reader, progress), facts, progress)
        manifest = read_manifest(index)
    written = Catalogue.of(found.photos[digest] for digest in sorted(found.photos))
    labelled = labels_in(written, manifest)
    return BuildReport(
        photos=len(found.photos),
        added=len(found.photos.keys() - indexed.keys()),
        removed=len(before - found.photos.keys()),
        copies=sum(len(files) - 1 for files in found.photos.values()),
        new_vocabulary=new_vocabulary,
        labels=labelled.describe(),
        skipped=(*(found.skipped[path] for path in sorted(found.skipped)), *facts.problems),
        label_examples=labelled.examples(written.paths),
        videos=len({files[0].path for files in found.photos.values() if files[0].offset is not None}),
        timed=sum(map(bool, written.facts("time"))),
    )


def _open_old(index: Path) -> tuple[Manifest | None, Index | None]:
    """As much of the index as is sound, cleared of what a killed writer left."""
    manifest = old = None
    try:
        manifest = read_manifest(index)
        old = Index.open(index, thorough=True)
    except NewerFormatError:
        raise
    except StorageError:
        pass  # the build makes anew whatever is missing or damaged
    if old or not (index / NAME).exists():
        sweep(index, manifest)
    return manifest, old


def _files_of(index: Index) -> Files:
    digests = (digest for segment in index.segments for digest in segment.digests)
    return dict(zip(digests, chain.from_iterable(index.catalogues), strict=True))


def _salvage_digests(index: Path) -> set[str]:
    """The photos that a damaged index held, as far as its tables of digests still tell."""
    digests: set[bytes] = set()
    for path in index.glob(f"generation-*/{FILE.name}.*"):
        digests.update(np.fromfile(path, FILE.dtype, path.stat().st_size // FILE.dtype.itemsize)["digest"])
    return {digest.decode("latin-1") for digest in digests}


def _refuse_to_empty(folder: Path, index: Path, before: set[str], found: Survey) -> None:
    """Photos are recognised by content alone: any camera's folder has an `IMG_0001.jpg`."""
    if not before and (index / NAME).exists():
        raise FolderError(f"{index}: too damaged to tell whether it is the index of {folder}, {_IF_RIGHT}")
    survivors = sum(digest in found.photos or digest[:DIGEST_DIGITS] in found.videos for digest in before)
    if survivors < _FEWEST_SURVIVORS * len(before):
        raise FolderError(
            f"{folder}: holds only {survivors} of the index's {len(before)} photos, {_IF_RIGHT}"
        )
