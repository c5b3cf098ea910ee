"""The owner's corrections, as a plain file beside the index's manifest. No update ever writes to it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from retrieval.errors import SettingsError, StorageError

NAME = "corrections.json"
FILE_NAMES = (NAME, DRAFT := "corrections.new", LOCK := "corrections.lock")

Kind = Literal["retype", "no plate", "merge", "part"]

_LOCK_SECONDS = 10


class Place(BaseModel):
    """A plate by its photo's bytes and its place there, which no renaming and no other reader changes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    photo: str = Field(pattern="^[0-9a-f]{32}$")  # the digest
    box: tuple[float, float, float, float]  # left, top, right and bottom, as shares of the photo's sides
    path: str = ""  # for people who read the file


class Correction(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    number: int = 0
    kind: Kind
    was: str = ""  # how the plates read when the correction was made
    text: str = ""  # how they are to read, for `retype` and `merge`
    whole: bool = False  # it also holds for any plate that is grouped with `plates` later
    plates: tuple[Place, ...] = Field(min_length=1)
    into: tuple[Place, ...] = ()  # some plates of the group that they join

    def describe(self) -> str:
        """In words for the user."""
        where = self.plates[0].path if len(self.plates) == 1 else f"{len(self.plates)} photos"
        outcome = {
            "retype": f"reads {self.text}",
            "no plate": "is no plate",
            "merge": f"is merged into {self.text}",
            "part": "is parted from its other photos",
        }
        return f"{self.was or 'An unread plate'} in {where} {outcome[self.kind]}."


class _File(BaseModel):
    format: Literal[1] = 1
    corrections: tuple[Correction, ...]


def read_corrections(index: Path) -> tuple[Correction, ...]:
    """In the order in which they were made. A file that cannot be understood is never ignored."""
    try:
        return _File.model_validate_json((index / NAME).read_text("utf-8-sig", "replace")).corrections
    except FileNotFoundError:
        return ()
    except OSError as error:
        raise StorageError(f"{index / NAME}: {error.strerror}") from None
    except ValidationError as error:
        problem = error.errors()[0]
        cause = ": ".join(filter(None, (".".join(map(str, problem["loc"])), problem["msg"])))
        raise StorageError(
            f"{index / NAME}: cannot be understood ({cause}); mend it, or move it away"
        ) from None


def add_correction(index: Path, correction: Correction) -> None:
    def add(old: tuple[Correction, ...]) -> list[Correction]:
        number = max((each.number for each in old), default=0) + 1
        return [*old, correction.model_copy(update={"number": number})]

    _change(index, add)


def remove_correction(index: Path, number: int | None) -> None:
    """The one with this number, or the last."""

    def remove(old: tuple[Correction, ...]) -> list[Correction]:
        kept = list(old[:-1]) if number is None else [each for each in old if each.number != number]
        if len(kept) == len(old):
            raise SettingsError(f"there is no correction {'to undo' if number is None else number}")
        return kept

    _change(index, remove)


def _change(index: Path, change: Callable[[tuple[Correction, ...]], list[Correction]]) -> None:
    """Replace the file in one rename, so that a kill leaves the old list or the new one."""
    try:
        with FileLock(index / LOCK, timeout=_LOCK_SECONDS):
            lines = ",\n".join(
                each.model_dump_json(exclude_defaults=True) for each in change(read_corrections(index))
            )
            with (index / DRAFT).open("wb") as draft:
                draft.write(f'{{"format": 1, "corrections": [\n{lines}\n]}}\n'.encode())
                draft.flush()
                os.fsync(draft.fileno())
            (index / DRAFT).replace(index / NAME)
    except Timeout:
        raise StorageError(f"{index}: another process is writing the corrections; try again") from None
    except OSError as error:
        raise StorageError(
            f"{index}: cannot save the correction ({error.strerror}); nothing was lost"
        ) from None
