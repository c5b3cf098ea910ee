"""Label a folder's photos as `--labels` says: from label files, or from their paths."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from retrieval.choices import LabelSource
from retrieval.errors import LabelError
from retrieval.folders import LABEL_SUFFIXES, find_photos
from retrieval.labels.agreement import Readings, confirmed_labels
from retrieval.labels.files import LabelFiles
from retrieval.labels.names import label_photos
from retrieval.labels.values import Labels


def files_beside(
    folder: Path,
    names: Sequence[str],
    photos: Sequence[str],
    is_trusted: bool,
    expected: Collection[str] = (),
) -> LabelFiles:
    """The label files with these names in the photos' own folder."""
    return LabelFiles({name: folder / name for name in names}, photos, is_trusted, expected)


def files_at(path: Path, folder: Path, photos: Sequence[str]) -> LabelFiles:
    """The label file, or the folder of them, that the user names for the photos in `folder`."""
    inside = Path(os.path.abspath(path)).is_relative_to(os.path.abspath(folder))  # noqa: PTH100 - links stay
    own = Path(os.path.relpath(path, folder)) if inside else Path("" if path.is_dir() else path.name)
    if not path.is_dir():
        return LabelFiles({own.as_posix(): path}, photos, True, [own.as_posix()])
    names = find_photos(path, LABEL_SUFFIXES)
    return LabelFiles({(own / name).as_posix(): path / name for name in names}, photos, True)


def require_labels(files: LabelFiles, where: object) -> None:
    """Raise a `LabelError` with the cause if none of the files gives a plate."""
    if not files:
        raise LabelError(
            files.problems[0] if files.problems else f"{where}: no file here gives a photo's plate"
        )


def choose_labels(
    paths: Sequence[str],
    source: LabelSource,
    files: LabelFiles,
    readings: Readings,
    earlier: Mapping[str, str],
    earlier_files: Sequence[str],
) -> Labels:
    """Label the photos by the label files or by their paths, whichever label more of them.

    While a label file cannot be read, the photos keep the `earlier` labels that `earlier_files` gave them.
    """
    found, names = files.labels(lambda labels: confirmed_labels(labels, readings))
    if files.is_incomplete and earlier:
        found, names = {**earlier, **found}, list(dict.fromkeys([*earlier_files, *names]))
    from_files = Labels(tuple(map(found.get, paths)), LabelSource.FILES, tuple(names))
    options = [label_photos(paths, source, readings)]
    options = [from_files, *options] if any(from_files.values) else options
    return max(options, key=lambda labels: sum(map(bool, labels.values)))
