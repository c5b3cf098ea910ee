"""How often the reader agrees with the labels."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.index.store import Index
from retrieval.labels import Labels
from retrieval.labels.agreement import reads_as
from retrieval.reading.plates import PLATE_LIKE


@dataclass(frozen=True)
class Disagreement:
    """A misreading, or a wrong label."""

    path: str
    label: str
    reading: str | None  # the photo's likeliest plate


@dataclass(frozen=True)
class ReadingScores:
    """A photo is read right if one of its plates equals its label. Each photo's own reading counts."""

    photos: int  # with a label
    disagreements: list[Disagreement]

    @classmethod
    def of(cls, photos: Iterable[tuple[str, str, Sequence[str]]]) -> "ReadingScores":
        """Each photo is given as its path, its label and its plates."""
        labelled = sorted(photos)
        wrong = [
            Disagreement(path, label, next(iter(texts), None) or None)
            for path, label, texts in labelled
            if not any(reads_as(text, label) for text in texts)
        ]
        return cls(len(labelled), wrong)

    @classmethod
    def of_gallery(cls, index: Index, labels: Labels) -> "ReadingScores":
        plates = index.cached(GalleryPlates)
        texts: list[list[str]] = [[] for _ in index.paths]
        for photo, text, probability in zip(plates.owners, plates.texts, plates.probabilities, strict=True):
            texts[photo] += [text] if probability >= PLATE_LIKE else []
        photos = zip(index.paths, labels.values, texts, strict=True)
        return cls.of((path, label, own) for path, label, own in photos if label)

    @property
    def accuracy(self) -> float:
        return 1 - len(self.disagreements) / self.photos

    def describe(self) -> str:
        right = self.photos - len(self.disagreements)
        return f"Reading accuracy {self.accuracy:.3f}: {right} of {self.photos} photos read as their label."

    def to_dict(self) -> dict[str, Any]:
        return {"accuracy": self.accuracy, **asdict(self)}
