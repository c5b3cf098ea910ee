"""Labels that lie in the photos' paths: in a folder's name, or in the file's own."""

import re
import unicodedata
from collections.abc import Sequence

from retrieval.choices import LabelSource
from retrieval.labels.agreement import Readings, confirmed_labels
from retrieval.labels.ccpd import ccpd_plate
from retrieval.labels.values import Labels, plain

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


def label_photos(
    paths: Sequence[str], source: LabelSource = LabelSource.AUTO, readings: Readings | None = None
) -> Labels:
    """Label photos by their relative paths.

    AUTO takes CCPD's names, or else the sub-folder's name, or else the file name up to its first underscore.
    It keeps the names that the `readings` confirm or, without readings, those that look like plates.
    Any other source takes every name.
    """
    if source is LabelSource.AUTO:
        return _recognise(paths, readings)
    if source is LabelSource.CCPD:
        return Labels(tuple(map(ccpd_plate, paths)), source)
    if source in (LabelSource.FOLDER, LabelSource.NAME):
        return Labels(tuple(name or None for name in _names(paths, source)), source)
    return Labels((None,) * len(paths), LabelSource.NONE)


def _recognise(paths: Sequence[str], readings: Readings | None) -> Labels:
    from_ccpd = label_photos(paths, LabelSource.CCPD)
    if 2 * sum(map(bool, from_ccpd.values)) >= len(paths) > 0:
        return from_ccpd
    for source in (LabelSource.FOLDER, LabelSource.NAME):
        names = _names(paths, source)
        plates = _by_readings(paths, names, readings) if readings else _by_form(names, source)
        if plates:
            plates |= _written_like(plates, set(names))
            return Labels(tuple(name if name in plates else None for name in names), source)
    return label_photos(paths, LabelSource.NONE)


def _by_readings(paths: Sequence[str], names: list[str], readings: Readings) -> set[str]:
    """The names that the readings confirm and, if there are any, the others that look like plates.

    So a misread or illegible photo keeps its label too.
    """
    if not (confirmed := confirmed_labels(dict(zip(paths, names, strict=True)), readings)):
        return set()
    in_capitals = all(name == name.upper() for name in confirmed)
    others = {name for name in names if name == name.upper() or not in_capitals}
    return confirmed | set(filter(_looks_like_plate, others))


def _by_form(names: list[str], source: LabelSource) -> set[str]:
    """The names that look like plates, if at least half of the photos have such a name."""
    plates = set(filter(_looks_like_plate, set(names)))
    one_wrapping_folder = source is LabelSource.FOLDER and len(plates) == 1
    are_most = 2 * sum(name in plates for name in names) >= len(names)
    return plates if are_most and not one_wrapping_folder else set()


def _names(paths: Sequence[str], source: LabelSource) -> list[str]:
    """Each photo's folder or file-name prefix. Path objects would take a second for a large gallery."""
    parts = (unicodedata.normalize("NFC", path).rpartition("/") for path in paths)
    if source is LabelSource.FOLDER:
        return [folder.rpartition("/")[2] for folder, _, _ in parts]
    return [file.rsplit(".", 1)[0].partition("_")[0] for _, _, file in parts]


def _looks_like_plate(name: str) -> bool:
    """Whether a name has 4 to 10 letters and digits. Digits alone are more often a date or a counter."""
    mixed = {"A", "9"} <= set(_shape(name))
    other = _NOT_A_PLATE.fullmatch(name.upper()) or _WORD.search(name)
    return mixed and 4 <= len(plain(name)) <= 10 and not other


def _written_like(plates: set[str], names: set[str]) -> set[str]:
    """The other names that count among `plates`: `MAY2019` beside `KTX4821`, `HOTROD` and `482913`."""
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
