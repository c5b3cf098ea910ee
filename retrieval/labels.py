"""Tell which plate each photo is filed under. Only evaluation and the right/wrong marks use this."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from retrieval.choices import LabelSource

_DEVICE = (
    r"DCIM|IMG|DSC[A-Z]?|PXL|DJI|GOPR|CIMG|SAM|MVIMG|VID|PICT?|IMAGES?|PHOTOS?|PICTURES?|FOTOS?|"
    r"SCREEN ?SHOTS?|SCAN|FRAME|CAM(ERA)?|CH(ANNEL)?|CAPTURE|SNAP(SHOT)?|BATCH|FOLDER|PART|SET|DAY|WEEK|"
    r"CARS?|VEHICLES?|PLATES?|TEST|TRAIN|QUERY|UPLOADS?|LANE|GATE"
)
_MONTH = r"(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC)[A-Z]*"
_NOT_A_PLATE = re.compile(
    rf"({_DEVICE})[\d\W_]*"  # IMG0001, Camera 2
    r"|1\d\d[A-Z_]{5}|1\d\d[A-Z]+[\d_]+|P\d{7}"  # 100CANON, 101ND750, P1010001
    rf"|[\d\W_]*{_MONTH}\W*(19|20)\d\d|(19|20)\d\d\W*({_MONTH}|Q[1-4])"  # May 2024
    r"|(19|20)\d\d([\W_]\d\d?){1,2}\b.*|(\d\d?[\W_]){2}\d{2,4}\b.*"  # 2024-05-17 trip, 17.05.24
    r"|(19|20)\d\d((0\d|1[0-2])([0-3]\d.*)?)?|0\d*|\d{1,4}|\d{9,}"  # 20240517, counters, epoch times
)
_WORD = re.compile(r"[A-Z][a-z]{2}|[a-z]{4}")  # Paris 2023, export2


@dataclass(frozen=True)
class Labels:
    values: tuple[str | None, ...]  # one for each photo
    source: LabelSource  # never AUTO: where the labels did come from

    def describe(self) -> str:
        """Say where the labels came from, in words for the user."""
        named = [plain(value) for value in self.values if value]
        if not named:
            return "No labels: neither folders nor file names are used as plates."
        where = "folder names" if self.source is LabelSource.FOLDER else "file names"
        plates = "1 plate" if len(set(named)) == 1 else f"{len(set(named))} plates"
        return f"Labels from {where}: {plates} on {len(named)} of {len(self.values)} photos."


def label_photos(paths: Sequence[str], source: LabelSource = LabelSource.AUTO) -> Labels:
    """Label photos by their relative paths.

    AUTO takes the sub-folder's name, or else the file name up to its first underscore, and keeps only
    names that look like plates. Any other source is taken at its word.
    """
    if source is LabelSource.NONE:
        return Labels((None,) * len(paths), source)
    if source is not LabelSource.AUTO:
        return Labels(tuple(name or None for name in _names(paths, source)), source)
    for candidate in (LabelSource.FOLDER, LabelSource.NAME):
        values = _names(paths, candidate)
        plates = set(filter(_looks_like_plate, set(values)))
        one_wrapping_folder = candidate is LabelSource.FOLDER and len(plates) == 1
        if 2 * sum(name in plates for name in values) >= len(values) > 0 and not one_wrapping_folder:
            plates |= _written_like(plates, set(values))
            return Labels(tuple(name if name in plates else None for name in values), candidate)
    return label_photos(paths, LabelSource.NONE)


def plain(label: str) -> str:
    """What counts when labels are compared: `ab-123` and `AB 123` are one plate.

    Symbols stay, because a zip with an undeclared encoding shows a province's character as two of them.
    """
    return "".join(sign for sign in label.upper() if unicodedata.category(sign)[0] not in "PZ") or label


def _names(paths: Sequence[str], source: LabelSource) -> list[str]:
    """Each photo's folder or file-name prefix. Path objects would take a second for a large gallery."""
    parts = (unicodedata.normalize("NFC", path).rpartition("/") for path in paths)
    if source is LabelSource.FOLDER:
        return [folder.rpartition("/")[2] for folder, _, _ in parts]
    return [file.rsplit(".", 1)[0].partition("_")[0] for _, _, file in parts]


def _looks_like_plate(name: str) -> bool:
    """Letters and digits together. Digits alone are more often a date or a counter."""
    mixed = {"A", "9"} <= set(_shape(name))
    other = _NOT_A_PLATE.fullmatch(name.upper()) or _WORD.search(name)
    return mixed and 4 <= len(plain(name)) <= 10 and not other


def _written_like(plates: set[str], names: set[str]) -> set[str]:
    """Where most names are plates, so are `MAY2019` beside `KTX4821`, a word in capitals and a number."""
    shapes = set(map(_shape, plates))
    return {
        name
        for name in names
        if (_shape(name) in shapes and not _WORD.search(name))
        or (re.fullmatch(r"[A-Z]{4,8}|\d{5,8}", name) and not _NOT_A_PLATE.fullmatch(name))
    }


def _shape(name: str) -> str:
    """`KT-482` is `AA-999`."""
    return "".join("9" if sign.isdigit() else "A" if sign.isalpha() else sign for sign in name)
