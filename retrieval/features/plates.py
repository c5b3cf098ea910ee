"""A plate found in a photo."""

from dataclasses import dataclass

from retrieval.arrays import Floats
from retrieval.features.lines import Line
from retrieval.features.reading import Reading

PLATE_LIKE = 0.5  # the likeness from which a line counts as a plate and not as other text
LEGIBLE = 0.5  # the confidence from which a plate counts as read
CLEAR = 0.88  # the confidence from which a reading that matches nothing is believed all the same


@dataclass(frozen=True, eq=False)
class Plate:
    reading: Reading
    corners: Floats  # (4, 2) x and y, clockwise from the top left
    likeness: float  # 0 to 1: how much the line looks like a plate
    line: Line | None = None  # the recogniser's output, where a single line gave the reading

    @property
    def text(self) -> str:
        return self.reading.text

    @property
    def confidence(self) -> float:
        return self.reading.confidence

    @property
    def quality(self) -> float:
        return self.likeness * self.confidence

    @property
    def is_read(self) -> bool:
        """Whether this is a plate, read well enough to be matched."""
        return self.likeness >= PLATE_LIKE and self.confidence >= LEGIBLE

    def to_dict(self) -> dict[str, object]:
        """The plate as `read --json` prints it."""
        return {
            "text": self.text,
            "confidence": round(self.confidence, 4),
            "corners": self.corners.astype(float).round(1).tolist(),
            "is_plate": self.likeness >= PLATE_LIKE,
        }
