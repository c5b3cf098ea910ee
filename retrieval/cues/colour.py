"""The colour cue: which hues lie where, from the top of the photo to its bottom."""

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Integers, join_rows, median, unit
from retrieval.choices import Stage
from retrieval.cues.cue import Cue, Options, Search
from retrieval.features.light import lift
from retrieval.index.description import Description
from retrieval.index.segment import Segment
from retrieval.index.tables import Table
from retrieval.photos import resize

_SIDE = 48
_STRIPES = 6
_LEVELS = np.linspace(-1, 1, 5, dtype=np.float32)  # of each of Lab's two colour axes
_VIVID = 20  # Lab units; a stronger colour counts little more
_MIDDLE = np.exp(-0.5 * ((np.arange(_SIDE, dtype=np.float32) - _SIDE / 2) / (0.2 * _SIDE)) ** 2)
_SAMPLE = 200  # photos are numbered by digest, so the first few are as good as a random sample
_ROW = np.dtype([("histogram", "u1", _STRIPES * len(_LEVELS) ** 2)])


def _describe(photo: Description) -> Array:
    """Lightness is left out and the median colour taken for grey, since both change from day to night."""
    chroma = cv2.cvtColor(lift(resize(photo.thumbnail, _SIDE, _SIDE)), cv2.COLOR_RGB2LAB)[..., 1:]
    chroma = np.tanh((chroma - median(chroma.reshape(-1, 2).T.astype(np.float32))) / _VIVID)
    votes = np.exp(-8 * (chroma[..., None] - _LEVELS) ** 2)
    votes /= votes.sum(axis=-1, keepdims=True)
    # The vehicle is in the middle, and the road at the sides.
    green_red, blue_yellow = votes[:, :, 0] * _MIDDLE[:, None], votes[:, :, 1]
    histograms = green_red.reshape(_STRIPES, -1, len(_LEVELS)).mT @ blue_yellow.reshape(
        _STRIPES, -1, len(_LEVELS)
    )
    return np.asarray(np.sqrt(histograms / histograms[0].sum()) * 255).astype(np.uint8).ravel().view(_ROW)


COLOURS = Table("colours", _ROW, _describe)


def _usual(segment: Segment) -> Floats:
    rows = [segment.rows(photo, COLOURS) for photo in range(min(len(segment), _SAMPLE))]
    return np.asarray(join_rows(rows)["histogram"].mean(axis=0))


def _score(search: Search, photos: Integers, options: Options) -> Floats:
    """The cosine of the two photos' departures from the gallery's usual colours."""
    usual = search.index.segments[0].cached(_usual)
    others = join_rows(search.index.rows(COLOURS, photos.tolist()))
    return np.asarray(
        unit(others["histogram"] - usual) @ unit(search.query.rows(COLOURS)["histogram"][0] - usual)
    )


CUE = Cue(
    name="colour",
    title="Colour",
    stage=Stage.RERANK,
    help="How much similar colours count.",
    score=_score,
    tables=(COLOURS,),
    weight=0.15,
    setting="colour_weight",
)
