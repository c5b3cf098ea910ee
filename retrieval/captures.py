"""When and where a file was captured. Times are those of the camera's own clock, without a zone.

A file's own date says when it was last copied, so it is never used. Nor is a GPS position ever read.
"""

import re
from datetime import datetime

from PIL import ExifTags, Image

from retrieval.headers import open_image

_DAY = r"(?<!\d)((?:19|20)\d\d)[-_.:/]?(\d\d)[-_.:/]?(\d\d)"
_MOMENTS = (
    re.compile(_DAY + r"(?:[-_ T/]+| at )(\d\d?)[-_.:h](\d\d)(?:[-_.:m](\d\d))?(?!\d)(?:\s?([AP])M\b)?"),
    re.compile(_DAY + r"[-_ T]?(\d\d)(\d\d)(\d\d)(?:\d{3})?(?!\d)()"),
)
_DATE_FOLDER = re.compile(r"(19|20)\d\d([-_. ]?\d\d?){0,2}|(\d\d?[-_.]){2}\d{2,4}")
_EARLIEST = 1990  # an earlier time is that of a clock that was never set
_TAKEN = (ExifTags.Base.DateTimeOriginal, ExifTags.Base.DateTimeDigitized)


def photo_time(data: bytes, path: str) -> datetime | None:
    """EXIF's time of capture, or else the time in the path, or else EXIF's time of the last change."""
    tags = _exif(data)
    places = (*(tags.get(tag) for tag in _TAKEN), path, tags.get(ExifTags.Base.DateTime))
    return next(filter(None, (time_in(str(place)) for place in places)), None)


def time_in(text: str) -> datetime | None:
    """A date that starts with its year and a time of day, as in `20240517_083000` or `2024-05-17 08.30`."""
    for found in (found for pattern in _MOMENTS for found in pattern.finditer(text)):
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
        if found[7]:
            hour = hour % 12 + 12 * (found[7] == "P")
        try:
            if year >= _EARLIEST:
                return datetime(year, month, day, hour, minute, second)
        except ValueError:
            continue
    return None


def camera_in(folders: list[str]) -> str | None:
    """A file's sub-folders as one name, without those that are dates: `2024-05-17` or `2024/05/17`."""
    kept: list[str] = []
    is_date = False
    for folder in folders:
        is_date = bool(_DATE_FOLDER.fullmatch(folder) or (is_date and re.fullmatch(r"\d\d", folder)))
        kept += [] if is_date else [folder]
    return "/".join(kept) or None


def _exif(data: bytes) -> dict[int, object]:
    try:
        with open_image(data) as image:
            exif = Image.Image.getexif(image)  # PNG's own method would decode the pixels
            return {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
    except Exception:  # Pillow raises many kinds on broken files, which decoding reports later
        return {}
