"""Read and write folders of labelled characters."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from retrieval.arrays import Pixels
from retrieval.characters.glyphs import refuse_blank
from retrieval.characters.matrices import MATRIX_SUFFIX, draw_matrix, format_matrix, read_matrix
from retrieval.characters.samples import Samples
from retrieval.characters.tables import TABLE_NAME, class_key, class_name, format_table, read_table
from retrieval.errors import FolderError, LabelError, PhotoError
from retrieval.folders import PHOTO_SUFFIXES, find_photos
from retrieval.photos import load_photo, to_grey
from retrieval.progress import Progress, silent

_LAYOUTS = "use a folder for each class, or files named <class>_<id>"


def load_character(path: Path) -> Pixels:
    """Open a photo or a text matrix of one character, in grey. A blank one raises `PhotoError`."""
    if path.suffix.lower() == MATRIX_SUFFIX:
        return refuse_blank(draw_matrix(read_matrix(path)), str(path))
    return refuse_blank(to_grey(load_photo(path).pixels), str(path))


def read_samples(
    folder: Path,
    table: Path | None = None,
    on_skip: Callable[[PhotoError], None] | None = None,
    progress: Progress = silent,
) -> Samples:
    """Read `<class>/<file>` and `<class>_<id>` files, renaming classes by `table` or the folder's own.

    An unreadable or blank file goes to `on_skip`; without that, it raises.
    """
    labels = _label_files(folder, table)

    def pairs() -> Iterator[tuple[Pixels, str]]:
        for done, (name, label) in enumerate(labels.items(), 1):
            try:
                yield load_character(folder / name), label
            except PhotoError as error:
                if on_skip is None:
                    raise
                on_skip(error)
            progress("Reading characters", done, len(labels))

    return Samples.of(pairs())


def write_matrices(samples: Samples, folder: Path) -> None:
    """Write `<class number>_<id>.txt` files and their table into a new or empty folder."""
    labels = samples.labels.tolist()
    numbers = {label: number for number, label in enumerate(sorted(set(labels)))}
    written: Counter[str] = Counter()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise FolderError(f"{folder}: not empty; name a new folder for the matrices")
        (folder / TABLE_NAME).write_text(format_table(list(numbers)), encoding="utf-8")
        for label, matrix in zip(labels, samples.matrices, strict=True):
            path = folder / f"{numbers[label]}_{written[label]}{MATRIX_SUFFIX}"
            path.write_text(format_matrix(matrix), encoding="utf-8")
            written[label] += 1
    except OSError as error:
        raise FolderError(f"{folder}: cannot write the matrices ({error.strerror})") from None


def _label_files(folder: Path, table: Path | None) -> dict[str, str]:
    """Each sample's label by its relative path."""
    paths = [PurePosixPath(name) for name in find_photos(folder, PHOTO_SUFFIXES | {MATRIX_SUFFIX})]
    # A text file at the top that names no class is a note, such as README.txt.
    paths = [path for path in paths if _class_of(path) or path.suffix.lower() != MATRIX_SUFFIX]
    if not paths:
        raise FolderError(f"{folder}: no character photos or text matrices; {_LAYOUTS}")
    classes = {str(path): _class_of(path) for path in paths}
    if nameless := [name for name, label in classes.items() if not label]:
        raise LabelError(f"{folder / nameless[0]}: its path names no class; {_LAYOUTS}")
    if table is None and (folder / TABLE_NAME).is_file():
        table = folder / TABLE_NAME
    return _rename(classes, table) if table else classes


def _class_of(path: PurePosixPath) -> str:
    if len(path.parts) > 1:
        return class_name(path.parent.name)
    return class_name(path.stem.partition("_")[0]) if "_" in path.stem else ""


def _rename(classes: dict[str, str], table: Path) -> dict[str, str]:
    characters = read_table(table)
    for name, label in classes.items():
        if class_key(label) not in characters:
            raise LabelError(f"{table}: the table has no entry for {label!r}, the class of {name}")
    return {name: characters[class_key(label)] for name, label in classes.items()}
