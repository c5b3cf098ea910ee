"""A plate found in a photo."""

from dataclasses import dataclass, replace

from retrieval.arrays import Floats
from retrieval.reading.readings import Reading

PLATE_LIKE = 0.5  # the probability from which a line counts as a plate and not as other text
FAINT = 0.1  # from this probability a line may still be a plate, if it reads as a surer one does
LEGIBLE = 0.5  # the confidence from which a plate counts as read
CLEAR = 0.88  # the confidence from which a reading that matches nothing is believed all the same


@dataclass(frozen=True, eq=False)
class Plate:
    """A region of a photo and what was read in it. The reading of an illegible plate may be empty."""

    reading: Reading
    corners: Floats  # (4, 2) x and y in the photo, clockwise from the top left of the upright plate
    probability: float = 1.0  # that this is a plate, and not other text
    boxes: Floats | None = None  # (length, 4, 2) each character's corners, likewise; None if not known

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
    def is_legible(self) -> bool:
        return self.confidence >= LEGIBLE

    @property
    def is_read(self) -> bool:
        """Whether this is a plate, read well enough to be matched."""
        return self.is_plate and self.is_legible

    def scaled(self, factors: Floats) -> "Plate":
        """The plate in a copy of the photo whose width and height are multiplied by `factors`."""
        boxes = None if self.boxes is None else self.boxes * factors
        return replace(self, corners=self.corners * factors, boxes=boxes)

    def to_dict(self) -> dict[str, object]:
        """The plate as `read --json` prints it."""
        return {
            "text": self.text,
            "confidence": round(self.confidence, 4),
            "corners": self.corners.astype(float).round(1).tolist(),
            "is_plate": self.is_plate,
        }
