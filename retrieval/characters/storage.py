"""The model file: a compressed NumPy archive of the samples, with a version."""

import os
import uuid
from pathlib import Path

import numpy as np

from retrieval.arrays import Array
from retrieval.characters.glyphs import GLYPH_SIDE
from retrieval.characters.matrices import MATRIX_SIDE
from retrieval.characters.model import Features, Model
from retrieval.characters.samples import Samples
from retrieval.errors import StorageError

VERSION = 1
_REMEDY = "make one with `plate-search characters train`"
_ZIP_SIGNATURE = b"PK\x03\x04"
_FIRST_MEMBER = b"plate_search_characters.npy"
_NAME_OFFSET = 30  # where a zip keeps the name of its first member


def save_model(model: Model, path: Path) -> None:
    """Write the whole file or nothing. It replaces another model, but no other file."""
    check_destination(path)
    samples = model.samples
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                np.savez_compressed(
                    file,
                    plate_search_characters=VERSION,
                    features=model.features.value,
                    labels=samples.labels,
                    glyphs=samples.glyphs,
                    matrices=np.packbits(samples.matrices, axis=2),
                    groups=samples.groups,
                )
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"{path}: cannot write the model ({error.strerror})") from None


def check_destination(path: Path) -> None:
    """Raise `StorageError` if writing a model here would destroy something else."""
    if os.path.lexists(path) and not _is_model(path):
        raise StorageError(f"{path}: exists and is not a character model; choose another name, or move it")


def load_model(path: Path, features: Features | None = None) -> Model:
    """Open a model, with the feature set that it was saved with unless `features` names another."""
    if not os.path.lexists(path):
        raise StorageError(f"{path}: no such file; {_REMEDY}")
    if not _is_model(path):
        raise StorageError(f"{path}: not a character model; {_REMEDY}")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            if (version := int(archive["plate_search_characters"])) > VERSION:
                raise StorageError(
                    f"{path}: a version {version} model, newer than this release reads ({VERSION}); "
                    f"upgrade Plate Search, or {_REMEDY}"
                )
            return Model(_samples(dict(archive)), features or Features(str(archive["features"])))
    except StorageError:
        raise
    except Exception:  # zipfile, zlib and NumPy each raise their own kinds on broken data
        raise StorageError(f"{path}: the model is cut off or damaged; {_REMEDY}") from None


def _is_model(path: Path) -> bool:
    """Judge by the first bytes, so that a model cut off or damaged further on can still be replaced."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(_NAME_OFFSET + len(_FIRST_MEMBER))
    except OSError as error:
        raise StorageError(f"{path}: {error.strerror}") from None
    return head.startswith(_ZIP_SIGNATURE) and head.endswith(_FIRST_MEMBER)


def _samples(arrays: dict[str, Array]) -> Samples:
    count = len(arrays["labels"])
    layout = {
        "labels": ((count,), np.str_),
        "glyphs": ((count, GLYPH_SIDE, GLYPH_SIDE), np.uint8),
        "matrices": ((count, MATRIX_SIDE, MATRIX_SIDE // 8), np.uint8),
        "groups": ((count,), np.int32),
    }
    if any((arrays[name].shape, arrays[name].dtype.type) != form for name, form in layout.items()):
        raise ValueError("the arrays do not fit together")
    matrices = np.unpackbits(arrays["matrices"], axis=2).astype(bool)
    return Samples(arrays["labels"], arrays["glyphs"], matrices, arrays["groups"])
