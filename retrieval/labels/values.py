"""A gallery's labels, and the form in which two labels are compared."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from retrieval.choices import LabelSource

_SOURCE_NAMES = {
    LabelSource.FOLDER: "folder names",
    LabelSource.NAME: "file names",
    LabelSource.CCPD: "CCPD's file names",
}
_NO_PLATE = re.compile(
    r"((CAR|VEHICLE)?(LICEN[CS]E|NUMBER|NUM|REGISTRATION)?(PLATES?)?|LPR?|PLACA|PLAQUE|KENNZEICHEN|车牌"
    r"|BUS|VAN|TRUCK|MOTOR(CYCLE|BIKE)|BIKE|PERSON|OBJECT|TEXT|CLASS\d*"  # the names of classes
    r"|NA|NAN|NULL|NONE|UNKNOWN|UNREADABLE|ILLEGIBLE|NOPLATE|YES|NO|TRUE|FALSE|.)"  # and of empty cells
)
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f]")
_EXAMPLES = 3


@dataclass(frozen=True)
class Labels:
    """The plate that each photo of a gallery is said to show."""

    values: tuple[str | None, ...]  # one for each photo
    source: LabelSource  # never AUTO: where the labels did come from
    files: tuple[str, ...] = ()  # the tables, and the kinds of other label files, that gave them

    def describe(self) -> str:
        """Say where the labels came from, in words for the user."""
        named = list(filter(None, self.values))
        if not named:
            return "No labels: no label file, folder or file name gives the plates."
        files = self.files if len(self.files) <= 2 else (self.files[0], f"{len(self.files) - 1} other files")
        where = _SOURCE_NAMES.get(self.source, " and ".join(files))
        count = len(set(map(plain, set(named))))
        plates = "1 plate" if count == 1 else f"{count} plates"
        return f"Labels from {where}: {plates} on {len(named)} of {len(self.values)} photos."

    def examples(self, paths: Sequence[str]) -> dict[str, str]:
        """A few different labels by their photos' paths, for the user to check."""
        one_each = {value: path for path, value in zip(paths, self.values, strict=True) if value}
        return {one_each[value]: value for value in list(one_each)[:_EXAMPLES]}


def plain(label: str) -> str:
    """A label in capitals and without separators, so that `ab-123` and `AB 123` are one plate.

    Symbols stay, because a zip with an undeclared encoding shows a province's character as two of them.
    """
    return "".join(sign for sign in label.upper() if not is_separator(sign)) or label


def is_separator(sign: str) -> bool:
    """Whether a character is punctuation or a space."""
    return unicodedata.category(sign)[0] in "PZ"


def as_label(text: str) -> str | None:
    """A label file's text, unless it is a class such as `licence` or stands for an empty cell."""
    text = _CONTROLS.sub(" ", text)
    letters = "".join(filter(str.isalnum, text)).upper()
    return None if _NO_PLATE.fullmatch(letters) else unicodedata.normalize("NFC", " ".join(text.split()))
