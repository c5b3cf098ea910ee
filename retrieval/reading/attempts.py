"""Read one located plate: once, and then again in other views for as long as that may settle a doubt."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.reading.columns import Columns
from retrieval.reading.decoding import Posterior
from retrieval.reading.evidence import PlaceEvidence
from retrieval.reading.formats import known_formats
from retrieval.reading.layout import Layout
from retrieval.reading.locator import Location
from retrieval.reading.places import CharacterPlace, gather
from retrieval.reading.ppocr.recogniser import Recogniser
from retrieval.reading.readings import Reading
from retrieval.reading.views import FIRST, SECOND, StripView, close_up
from retrieval.reading.weights import CharacterWeights

_SURE = 0.9  # a place that is decided with this probability is not looked at again


@dataclass(frozen=True, eq=False)
class Attempt:
    """What the views so far say of a plate."""

    layout: Layout
    first: Columns  # of the whole strip
    places: list[CharacterPlace]
    evidence: PlaceEvidence
    posterior: Posterior

    @cached_property
    def result(self) -> tuple[Reading, Floats]:
        """The reading, and the corners in the photo of its characters: (length, 4, 2)."""
        reading = self.posterior.reading(np.array([place.other for place in self.places]))
        positions, numbers = np.array([(place.position, place.box) for place in self.places])[
            self.posterior.best
        ].T
        boxes, gaps = self.layout.characters(positions, numbers.astype(int), self.first.separated(positions))
        return replace(reading, gaps=gaps), boxes

    def next_view(self, tried: list[StripView]) -> StripView | None:
        """Several doubts call for the whole strip again, and the worst that remains for one close-up."""
        certainties = self.posterior.certainties
        doubts = (certainties < _SURE).sum()
        if not doubts or tried[-1] not in (FIRST, SECOND):
            return None
        if doubts > 1 and SECOND not in tried:
            return SECOND
        return close_up(self.places[certainties.argmin()].position, self.layout.pitch)


def attempts(
    recogniser: Recogniser, weights: CharacterWeights, pixels: Pixels, location: Location
) -> Iterator[Attempt]:
    """One attempt after each view. There is none if neither network sees a character."""
    layout = Layout.of(location, pixels.shape[1::-1])
    scores, classes = location.character_scores[layout.order], location.character_classes[layout.order]
    seen: dict[StripView, Columns] = {}
    view: StripView | None = FIRST
    while view:
        seen[view] = recogniser.read(view.picture(pixels, layout))
        if not (places := gather(layout, list(seen.items()))):
            return
        evidence = PlaceEvidence.of(places, scores, classes)
        attempt = Attempt(
            layout,
            seen[FIRST],
            places,
            evidence,
            Posterior.of(*evidence.likelihoods(weights), known_formats()),
        )
        yield attempt
        view = attempt.next_view(list(seen))
