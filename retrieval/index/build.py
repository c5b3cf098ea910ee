"""Build an index, or bring one up to date with its photo folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from retrieval.choices import LabelSource
from retrieval.errors import FolderError, StorageError
from retrieval.index.folder import exclusive, sweep
from retrieval.index.manifest import NAME, Manifest, NewerFormatError, read_manifest
from retrieval.index.source import open_source
from retrieval.index.store import Index
from retrieval.index.survey import Files, survey
from retrieval.index.tables import FILE, Table
from retrieval.index.update import Update
from retrieval.labels import label_photos
from retrieval.progress import Progress
from retrieval.reading import PlateReader

_FEWEST_SURVIVORS = 0.1  # a folder that holds less of the index's photos is probably the wrong one
_IF_RIGHT = "so nothing was changed; if this is the right folder, run `index` with --replace"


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
    tables: Sequence[Table],
    labels: LabelSource | None,
    replace: bool,
    progress: Progress,
) -> BuildReport:
    """`folder` may be a zip. `labels` of None keeps the index's choice.

    `replace` allows dropping nearly all of the index's photos, and drops those that are out of reach.
    """
    with open_source(folder) as source, exclusive(index):
        manifest, old = _open_old(index)
        indexed = _files_of(old) if old else {}
        before = set(indexed) or _salvage_digests(index)
        found = survey(source, indexed, progress)
        if not replace:
            found.keep_out_of_reach(source.folder, indexed)
            _refuse_to_empty(folder, index, before, found.photos)
        labels = labels or (manifest.labels if manifest else LabelSource.AUTO)
        new_vocabulary = Update(source, found, old, indexed, reader, tables, progress).write(index, labels)
    return BuildReport(
        photos=len(found.photos),
        added=len(found.photos.keys() - indexed.keys()),
        removed=len(before - found.photos.keys()),
        copies=sum(len(files) - 1 for files in found.photos.values()),
        new_vocabulary=new_vocabulary,
        labels=label_photos([files[0].path for files in found.photos.values()], labels).describe(),
        skipped=tuple(found.skipped[path] for path in sorted(found.skipped)),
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
    return {digest: index.files(photo) for photo, digest in enumerate(digests)}


def _salvage_digests(index: Path) -> set[str]:
    """The photos that a damaged index held, as far as its tables of digests still tell."""
    digests: set[bytes] = set()
    for path in index.glob(f"generation-*/{FILE.name}.*"):
        digests.update(np.fromfile(path, FILE.dtype, path.stat().st_size // FILE.dtype.itemsize)["digest"])
    return {digest.decode("latin-1") for digest in digests}


def _refuse_to_empty(folder: Path, index: Path, before: set[str], found: Files) -> None:
    """Photos are recognised by content alone: any camera's folder has an `IMG_0001.jpg`."""
    if not before and (index / NAME).exists():
        raise FolderError(f"{index}: too damaged to tell whether it is the index of {folder}, {_IF_RIGHT}")
    if (survivors := len(before & found.keys())) < _FEWEST_SURVIVORS * len(before):
        raise FolderError(
            f"{folder}: holds only {survivors} of the index's {len(before)} photos, {_IF_RIGHT}"
        )
