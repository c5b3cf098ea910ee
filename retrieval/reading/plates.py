"""A plate found in a photo."""

from dataclasses import dataclass

from retrieval.arrays import Floats
from retrieval.reading.readings import Reading

PLATE_LIKE = 0.5  # the probability from which a line counts as a plate and not as other text
LEGIBLE = 0.5  # the confidence from which a plate counts as read
CLEAR = 0.88  # the confidence from which a reading that matches nothing is believed all the same


@dataclass(frozen=True, eq=False)
class Plate:
    reading: Reading
    corners: Floats  # (4, 2) x and y, clockwise from the top left
    probability: float = 1.0  # that this is a plate, and not other text

    @property
    def text(self) -> str:
        return self.reading.text

    @property
    def confidence(self) -> float:
        return self.reading.confidence

    @property
    def is_plate(self) -> bool:
        return self.probability >= PLATE_LIKE

    @property
    def quality(self) -> float:
        return self.probability * self.confidence

    @property
    def is_read(self) -> bool:
        """Whether this is a plate, read well enough to be matched."""
        return self.is_plate and self.confidence >= LEGIBLE

    def to_dict(self) -> dict[str, object]:
        """The plate as `read --json` prints it."""
        return {
            "text": self.text,
            "confidence": round(self.confidence, 4),
            "corners": self.corners.astype(float).round(1).tolist(),
            "is_plate": self.is_plate,
        }
