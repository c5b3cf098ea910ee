"""The k-nearest-neighbour classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from retrieval.arrays import Floats, Integers, Pixels, unit
from retrieval.characters.descriptors import describe, learn_projection
from retrieval.characters.glyphs import light_ink, refuse_blank, to_glyph
from retrieval.characters.matrices import draw_matrix, to_matrix
from retrieval.characters.neighbours import NeighbourSearch
from retrieval.characters.samples import Samples
from retrieval.errors import LabelError, SettingsError

DEFAULT_K = 5
_SHARPNESS = 8  # a vote is the distance to the power of minus this, so that a large k does no harm
_USUAL_SHARE = 0.95  # of characters like the samples, this many are not called far
_PROBES = 300  # samples that measure the usual distance; 15 of them lie beyond it
_REVERSAL = 0.7  # the less likely polarity wins only with less than this share of the other's distance


class Features(StrEnum):
    HOG = "hog"  # gradient histograms of the glyph; nearer neighbours count for more
    CLASSIC = "classic"  # the published 32×32 binary pixels; plain majority, ties to the nearest


@dataclass(frozen=True, eq=False)
class Neighbour:
    label: str
    distance: float
    sample: int  # its index in the model's samples
    picture: Pixels  # small and grey, dark on light for `hog`: what the feature set saw of it


@dataclass(frozen=True, eq=False)
class Prediction:
    label: str
    votes: dict[str, float]  # each label's share of the vote, the winner first; they sum to 1
    neighbours: list[Neighbour]  # nearest first
    is_far: bool = False  # whether even the nearest lies beyond the model's `far_distance`


class Model:
    """Samples, ready to be searched with one feature set. It never changes, so threads can share it."""

    def __init__(self, samples: Samples, features: Features = Features.HOG) -> None:
        names, classes = np.unique(samples.labels, return_inverse=True)
        if len(names) < 2:
            found = f"all {len(samples)} are of the class {names[0]}" if len(names) else "there are none"
            raise LabelError(f"k-NN needs samples of at least two classes, and {found}")
        self.samples = samples
        self.features = Features(features)
        self.classes: list[str] = names.tolist()
        if self.features is Features.CLASSIC:
            self._vectors = self.vectors_of(samples)
        else:
            descriptors = describe(samples.glyphs)
            self._centre, self._projection = learn_projection(descriptors, classes)
            self._vectors = self._project(descriptors)
        self._search = NeighbourSearch(self._vectors)

    def classify(self, pictures: Sequence[Pixels], k: int | None = None) -> list[Prediction]:
        """Read pictures of one character each, grey or RGB. A blank one raises `PhotoError`."""
        k = self.check_k(k)
        for number, picture in enumerate(pictures, 1):
            refuse_blank(picture, f"character {number}")
        if not pictures:
            return []
        if self.features is Features.CLASSIC:
            found = self.nearest(np.array([to_matrix(each).ravel() for each in pictures], np.float32), k)
        else:
            found = self._nearest_in_either_polarity(pictures, k)
        return [self._predict(indices, distances) for indices, distances in zip(*found, strict=True)]

    @cached_property
    def far_distance(self) -> float:
        """The distance that only one sample in twenty exceeds to its nearest of another plate or font."""
        groups = self.samples.groups if np.ptp(self.samples.groups) else np.arange(len(self.samples))
        probes = np.unique(np.linspace(0, len(groups) - 1, _PROBES).astype(int))
        largest_group = int(np.unique(groups, return_counts=True)[1].max())
        indices, distances = self.nearest(self._vectors[probes], largest_group + 1)
        others = np.where(groups[indices] != groups[probes, None], distances, np.inf)
        return float(np.quantile(others.min(axis=1), _USUAL_SHARE))

    def nearest_distances(self, characters: Sequence[Pixels]) -> Floats:
        """(n,): for `hog`, the distance from each of a cut's characters to the nearest sample."""
        glyphs = np.array([to_glyph(255 - character) for character in characters])
        return self.nearest(self._project(describe(glyphs)), 1)[1][:, 0]

    def check_k(self, k: int | None) -> int:
        """Return `k` if this model allows it; for None, the default or all samples if those are fewer."""
        if k is None:
            return min(DEFAULT_K, len(self.samples))
        if not 1 <= k <= len(self.samples):
            raise SettingsError(f"k is {k}, but must be from 1 to the number of samples, {len(self.samples)}")
        return k

    def vectors_of(self, samples: Samples) -> Floats:
        """(n, dimensions): where samples lie in the space that this model searches."""
        if self.features is Features.CLASSIC:
            return samples.matrices.reshape(len(samples), -1).astype(np.float32)
        return self._project(describe(samples.glyphs))

    def nearest(self, vectors: Floats, k: int) -> tuple[Integers, Floats]:
        """Sample indices and Euclidean distances, each (n, k). Ties go to the earlier sample."""
        return self._search.nearest(vectors, min(k, len(self.samples)))

    def vote(self, indices: Integers, distances: Floats) -> dict[str, float]:
        """Share one vote among the labels of neighbours (k,), the winner first. Ties go to the nearest."""
        if self.features is Features.CLASSIC:
            weights = [1.0] * len(indices)
        else:
            weights = [(distance + 0.01) ** -_SHARPNESS for distance in distances.tolist()]
        tally: dict[str, float] = {}
        for label, weight in zip(self.samples.labels[indices].tolist(), weights, strict=True):
            tally[label] = tally.get(label, 0) + weight
        total = sum(weights)
        return {label: weight / total for label, weight in sorted(tally.items(), key=lambda item: -item[1])}

    def _project(self, descriptors: Floats) -> Floats:
        return unit((descriptors - self._centre) @ self._projection)

    def _nearest_in_either_polarity(self, pictures: Sequence[Pixels], k: int) -> tuple[Integers, Floats]:
        """Where a tight crop leaves doubt about which shade is the ink, let the samples decide."""
        guesses = [light_ink(picture) for picture in pictures]
        doubtful = np.flatnonzero([not certain for _, certain in guesses])
        greys = [grey for grey, _ in guesses] + [255 - guesses[number][0] for number in doubtful]
        glyphs = np.array([to_glyph(grey) for grey in greys])
        indices, distances = self.nearest(self._project(describe(glyphs)), k)
        rows = np.arange(len(pictures))
        better = np.flatnonzero(distances[len(pictures) :, 0] < _REVERSAL * distances[doubtful, 0])
        rows[doubtful[better]] = len(pictures) + better
        return indices[rows], distances[rows]

    def _predict(self, indices: Integers, distances: Floats) -> Prediction:
        votes = self.vote(indices, distances)
        neighbours = [
            Neighbour(str(self.samples.labels[index]), distance, index, self._picture(index))
            for index, distance in zip(indices.tolist(), distances.tolist(), strict=True)
        ]
        return Prediction(next(iter(votes)), votes, neighbours, neighbours[0].distance > self.far_distance)

    def _picture(self, index: int) -> Pixels:
        if self.features is Features.CLASSIC:
            return draw_matrix(self.samples.matrices[index])
        return np.asarray(255 - self.samples.glyphs[index])
