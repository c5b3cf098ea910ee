"""Run the networks over labelled plates, and keep what the fits need."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from retrieval.arrays import Pixels
from retrieval.photos import load_photo
from retrieval.reading.attempts import attempts
from retrieval.reading.decoding import Posterior
from retrieval.reading.evidence import PlaceEvidence
from retrieval.reading.formats import ALPHABET, known_formats
from retrieval.reading.locator import Location
from retrieval.reading.probability import features
from retrieval.reading.reader import MOST_PLATES, Reader
from retrieval.reading.readings import UNREAD, Reading, as_on_plates
from retrieval.reading.weights import CharacterWeights
from tools.plates.chance import Chance
from tools.plates.scenes import Scene, close_scene
from tools.plates.subjects import Placed
from tools.reader.characters import Example
from tools.reader.photos import NO_PLATE, Labelled

_MOST_UNREAD = 3  # a plate of unread glyphs alone would teach that every faint box is one


@dataclass(frozen=True)
class Region:
    """A region that the locator proposed."""

    located: float
    evidence: PlaceEvidence | None  # after one view
    is_plate: bool

    def features(self, weights: CharacterWeights) -> dict[str, float]:
        if self.evidence is None:
            return features(self.located, Reading.certain(""), 0)
        posterior = Posterior.of(*self.evidence.likelihoods(weights), known_formats())
        return features(self.located, posterior.reading(np.full(len(posterior.best), UNREAD)), posterior.fit)


@dataclass
class Observations:
    examples: list[Example] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)

    def add_photo(self, reader: Reader, photo: Labelled, lacks_mark: bool) -> None:
        """Without a box, the locator's first region is taken for the plate, and the others are left out."""
        loaded = load_photo(photo.path)
        pixels, scale = loaded.pixels, loaded.size[0] / loaded.pixels.shape[1]
        only_first = photo.box is None and photo.label != NO_PLATE
        for location in reader.locator.locate(pixels)[: 1 if only_first else MOST_PLATES]:
            label = photo.label if photo.is_at(location.corners * scale) else None
            self._add(reader, pixels, location, label, lacks_mark)

    def add_other_scripts(self, reader: Reader, count: int) -> None:
        """Drawn plates with glyphs outside the alphabet, which the labelled photos lack."""
        for scene, plate, label in islice(other_scripts(Chance(0)), count):
            self._add(
                reader, scene.pixels, reader.locator.look_closely(scene.pixels, plate.corners), label, False
            )

    def _add(
        self, reader: Reader, pixels: Pixels, location: Location, label: str | None, lacks_mark: bool
    ) -> None:
        steps = attempts(reader.recogniser, reader.weights.characters, pixels, location)
        first = next(steps, None)
        self.regions.append(
            Region(location.probability, first.evidence if first else None, label is not None)
        )
        if label and first:
            self.examples.append(Example.of([first, *steps][-1].evidence, label, lacks_mark))


def other_scripts(chance: Chance) -> Iterator[tuple[Scene, Placed, str]]:
    """Endless sharp, upright drawn plates, with labels that have `?` for a glyph outside the alphabet."""
    while True:
        scene = close_scene(chance)
        for plate in scene.plates:
            label = "".join(
                sign if ord(sign) in ALPHABET else chr(UNREAD) for sign in map(as_on_plates, plate.text)
            )
            along = plate.corners[1] - plate.corners[0]
            is_sharp_and_upright = scene.resolution > 0.5 and along[0] > abs(along[1])
            if 0 < label.count(chr(UNREAD)) <= _MOST_UNREAD and is_sharp_and_upright:
                yield scene, plate, label
