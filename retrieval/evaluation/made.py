"""Made queries: altered copies of a gallery's own photos, which give any gallery hard queries."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from retrieval.arrays import Pixels
from retrieval.choices import LabelSource, Stage
from retrieval.errors import PhotoError
from retrieval.evaluation.alterations import Alterations, alter
from retrieval.evaluation.report import Evaluation
from retrieval.index.describe import at_most
from retrieval.index.description import Description
from retrieval.index.store import Index
from retrieval.labels import Labels
from retrieval.photos import Photo, load_photo
from retrieval.progress import Progress, silent

PREVIEW_SIDE = 800
"""The size at which a query's photo is kept, to be shown and altered."""

STRENGTHS = (0.0, 0.25, 0.5, 0.75, 1.0)


def altered_copy(source: Description, pixels: Pixels, alterations: Alterations, plate: int = 0) -> Photo:
    """`pixels` show the source at any size. The copy keeps the source's digest, and so never finds it."""
    scale = pixels.shape[1] / source.size[0]
    corners = source.plates[plate].corners * scale if source.plates else None
    altered = alter(pixels, corners, alterations, source.digest)
    return Photo(altered, (altered.shape[1], altered.shape[0]), source.digest)


def original(index: Index, photo: int, folder: Path | None) -> Pixels | None:
    """A gallery photo from its own file in the folder that was indexed, unless that has changed or gone."""
    with suppress(PhotoError):
        if folder and (loaded := load_photo(folder / index.paths[photo])).digest == index.photo(photo).digest:
            return at_most(loaded.pixels, PREVIEW_SIDE)
    return None


@dataclass(frozen=True)
class StandIns(Labels):
    """The groups of read plates, in the place of labels."""

    @classmethod
    def of(cls, groups: Mapping[str | None, Sequence[int]], photos: int) -> "StandIns":
        """A photo of several plates is filed under the one that has the most photos."""
        named = sorted((members for name, members in groups.items() if name), key=len)
        numbers = {photo: str(number) for number, members in enumerate(named) for photo in members}
        return cls(tuple(map(numbers.get, range(photos))), LabelSource.NONE)

    def describe(self) -> str:
        return (
            f"There are no labels, so the {len(set(self.values) - {None})} groups of read plates stand in "
            "for them, and a photo that was grouped wrongly is scored wrongly."
        )


def strength_curves(
    evaluate: Callable[[Alterations], Evaluation], progress: Progress = silent
) -> dict[str, dict[Stage, list[float]]]:
    """For each alteration and stage, the mAP at each of `STRENGTHS`."""
    names = list(Alterations.model_fields)
    cases = {pair: Alterations.model_validate(dict([pair])) for pair in product(names, STRENGTHS)}
    distinct, outcomes = dict.fromkeys(cases.values()), {}
    for done, alterations in enumerate(distinct):
        progress("Trying each strength", done, len(distinct))
        outcomes[alterations] = evaluate(alterations).stages
    return {
        name: {
            stage: [outcomes[cases[name, strength]][stage].means()["mAP"] for strength in STRENGTHS]
            for stage in Stage
        }
        for name in names
    }
