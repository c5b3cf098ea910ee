"""What each step of the method makes of one query, in a form that can be drawn."""

from dataclasses import dataclass

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Integers, Pixels
from retrieval.cues.appearance import BOF, word_weights
from retrieval.features.light import lift
from retrieval.features.sift import GRID, Keypoints
from retrieval.index.description import Description
from retrieval.index.segment import Segment
from retrieval.photos import resize
from retrieval.query import Query
from retrieval.reading import Reading

PLACE = "Its words, from common to rare"

_SAMPLE = 24  # photos are numbered by digest, so the first few are as good as a random sample
_WORDS = 4
_PATCHES = 7
_PATCH_SHARE = 0.1  # of a photo's longer side: about what a usual keypoint's descriptor covers
_PATCH_SIDE = 48
_FAINTEST = 0.005  # a lower probability would be shown as 0%


@dataclass(frozen=True, eq=False)
class Word:
    number: int
    place: Floats  # (2,) x and y of one of its keypoints in the query, as shares of the longer side
    patch: Pixels  # around that keypoint
    others: list[Pixels]  # from gallery photos, one each


def alternatives(reading: Reading) -> list[list[tuple[str, float]]]:
    """For each place, the characters that it may be and their probabilities, the likeliest first."""
    return [
        [
            (chr(code), probability)
            for rank, (code, probability) in enumerate(zip(codes, probabilities, strict=True))
            if rank == 0 or probability >= _FAINTEST
        ]
        for codes, probabilities in zip(
            reading.characters["codes"].tolist(), reading.characters["probabilities"].tolist(), strict=True
        )
    ]


def visual_words(query: Query) -> list[Word]:
    """The query's BoF words that the most photos of a sample of the gallery share."""
    first, own = query.index.segments[0], _typical_places(query.description)
    sample = {
        photo: places
        for photo, places in enumerate(first.cached(_sample_places))
        if photo != first.find(query.description.digest)
    }
    holders = {word: [photo for photo, places in sample.items() if word in places] for word in own}
    return [
        Word(
            word,
            own[word] / GRID,
            _patch(query.preview, own[word]),
            [_patch(first.photo(photo).thumbnail, sample[photo][word]) for photo in holders[word][:_PATCHES]],
        )
        for word in sorted(holders, key=lambda word: -len(holders[word]))[:_WORDS]
    ]


def histogram(query: Query) -> list[dict[str, object]]:
    """A row for each word of the query's bag of features, with the weight that the search gives it."""
    rows, weights = query.description.rows(BOF), query.index.segments[0].cached(word_weights)
    words = sorted(zip(weights[rows["word"]].tolist(), rows.tolist(), strict=True))
    return [
        {
            PLACE: place,
            "Word": word,
            "Count": count,
            "IDF": round(idf, 3),
            "Count × IDF": round(count * idf, 3),
        }
        for place, (idf, (word, count)) in enumerate(words, 1)
    ]


def residuals(query: Query) -> list[dict[str, object]]:
    """A row for each descriptor, with its place and its VLAD word's in the words' principal plane."""
    vocabulary, descriptors = query.index.vocabularies.vlad, query.description.keypoints.descriptors
    words, centre = vocabulary.assign(descriptors)[:, 0], vocabulary.words.mean(axis=0)
    plane = np.linalg.svd(vocabulary.words - centre)[2][:2].T
    points, centres = (descriptors - centre) @ plane, (vocabulary.words[words] - centre) @ plane
    return [
        {"Word": word, "x": x, "y": y, "Word x": word_x, "Word y": word_y}
        for word, (x, y, word_x, word_y) in zip(
            words.tolist(), np.hstack([points, centres]).astype(float).round(1).tolist(), strict=True
        )
    ]


def _sample_places(segment: Segment) -> list[dict[int, Array]]:
    """The index keeps no keypoints, so they are found again in the thumbnails."""
    return [_typical_places(segment.photo(photo)) for photo in range(min(len(segment), _SAMPLE))]


def _typical_places(photo: Description) -> dict[int, Array]:
    """For each of a photo's BoF words, the position of the keypoint that is nearest to it."""
    keypoints: Keypoints = photo.keypoints
    words: Integers = photo.vocabularies.bof.assign(keypoints.descriptors)[:, 0]
    distances = np.linalg.norm(keypoints.descriptors - photo.vocabularies.bof.words[words], axis=1)
    return {int(words[point]): keypoints.positions[point] for point in np.argsort(-distances)}


def _patch(pixels: Pixels, position: Array) -> Pixels:
    longer = max(pixels.shape[:2])
    side, centre = max(round(_PATCH_SHARE * longer), 1), (position * (longer / GRID)).tolist()
    patch = np.asarray(cv2.getRectSubPix(lift(pixels), (side, side), centre), np.uint8)
    return resize(patch, _PATCH_SIDE, _PATCH_SIDE)
