"""What corrections change in an open index. Its segments and their look-ups stay as they are."""

from dataclasses import dataclass, field

from retrieval.arrays import Array, Integers
from retrieval.index.corrections import Correction
from retrieval.index.description import Description
from retrieval.index.tables import PLATES, set_reading
from retrieval.reading import Reading


@dataclass(frozen=True, eq=False)
class Edits:
    """Plates are numbered through the gallery, photo by photo."""

    corrections: tuple[Correction, ...] = ()
    idle: tuple[int, ...] = ()  # the numbers of those whose plates are not in the index now
    texts: dict[int, str | None] = field(default_factory=dict)  # by plate: as retyped, or None for no plate
    touched: frozenset[int] = frozenset()  # the plates that any correction names
    first_plates: dict[int, int] = field(default_factory=dict)  # of the photos that `texts` changes
    groups: Integers | None = None  # (plates,) each one's group in place of the stored one

    @property
    def in_force(self) -> int:
        return len(self.corrections) - len(self.idle)

    def describe(self) -> str:
        """For an evaluation's note; empty if no correction is in force."""
        count = "1 correction is" if self.in_force == 1 else f"{self.in_force} corrections are"
        return f"{count} in force, so these are not the reader's own figures." if self.in_force else ""

    def describe_one(self, correction: Correction) -> str:
        remark = " Its plates are not in the index now." if correction.number in self.idle else ""
        return f"{correction.number}. {correction.describe()}{remark}"

    def apply(self, rows: Array, plates: list[int]) -> Array:
        """Some plates' rows of PLATES as corrected: a copy if any of them is."""
        places = [place for place, plate in enumerate(plates) if plate in self.texts] if self.texts else []
        rows = rows.copy() if places else rows
        for place in places:
            text = self.texts[plates[place]]
            rows["probability"][place] = text is not None
            if text:
                set_reading(rows[place], Reading.certain(text))
        return rows

    def photo(self, number: int, photo: Description) -> Description:
        """A gallery photo as corrected. What follows from its readings is described again."""
        if (first := self.first_plates.get(number)) is None:
            return photo
        rows = photo.rows(PLATES)
        plates = self.apply(rows, list(range(first, first + len(rows))))
        edited = Description(
            lambda table: plates if table is PLATES else None if table.uses_readings else photo.rows(table)
        )
        edited.vocabularies = photo.vocabularies
        return edited
