"""Label a folder of queries in whichever way fits a gallery's own labels."""

from collections.abc import Sequence
from pathlib import Path

from retrieval.choices import LabelSource
from retrieval.folders import LABEL_SUFFIXES, find_photos
from retrieval.labels.choice import files_beside
from retrieval.labels.names import label_photos
from retrieval.labels.values import Labels, plain


def label_queries(folder: Path, names: Sequence[str], gallery: Labels) -> tuple[Labels, list[str]]:
    """The labels from label files, folders or file names, whichever give most of the gallery's plates.

    The second value has a line for each problem with a label file.
    """
    files = files_beside(folder, find_photos(folder, LABEL_SUFFIXES), names, is_trusted=False)
    known = {plain(value) for value in set(gallery.values) if value}
    found, where = files.labels(lambda labels: {label for label in labels.values() if plain(label) in known})
    paths = [f"{folder.resolve().name}/{name}" for name in names]  # it may be a single plate's folder
    sources = (gallery.source, LabelSource.FOLDER, LabelSource.NAME, LabelSource.CCPD)
    options = [Labels(tuple(map(found.get, names)), LabelSource.FILES, tuple(where))]
    options += [label_photos(paths, source) for source in sources]
    best = max(options, key=lambda labels: sum(plain(value or "") in known for value in labels.values))
    return best, files.problems
