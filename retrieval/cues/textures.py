"""What the HOG and LBP cues share.

By default each compares the two aligned plates where the query shows one, and else the aligned photos. With
the region `photo` it is the classic method's cosine of two whole photos' descriptors.
"""

from collections.abc import Callable

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Pixels, join_rows, unit
from retrieval.choices import Region
from retrieval.cues.cue import Options, Pair, Search
from retrieval.cues.pictures import BOXES, CELL, photo_comparison, plate_comparison
from retrieval.cues.text import counterparts
from retrieval.features.regions import extent
from retrieval.features.texture import small_grey
from retrieval.index.tables import Table

_UNRELATED = 0.4  # a little above two different plates' similarity, for a photo that shows none
_WORST_CHARACTER = 0.4  # its weight; the others have had their say in the whole plate's similarity
_WIDTHS = (12, 24)  # pixels: a plate shows nothing of its characters at the first, and enough at the second


class TextureComparison:
    def __init__(
        self,
        name: str,
        length: int,
        describe: Callable[[Pixels], Pixels],
        draw: Callable[[Array, int], Pixels],
    ) -> None:
        """`describe` gives a whole photo's descriptor. `draw` takes a grey picture and a cell's side."""
        self._name, self._draw, self._column = name, draw, ("hog", "lbp").index(name)
        dtype = np.dtype([(name, "u1", length)])
        self._table = Table(
            f"photo_{name}", dtype, lambda photo: describe(small_grey(photo.thumbnail)).view(dtype), version=2
        )
        self.tables = (self._table, BOXES)

    def score(self, search: Search, photos: Integers, options: Options) -> Floats:
        if options.region is Region.PHOTO:
            others = join_rows(search.index.rows(self._table, photos.tolist()))
            return np.asarray(unit(others[self._name]) @ unit(search.query.rows(self._table)[self._name][0]))
        trust, scores = picture_trust(search), np.zeros(len(photos))
        if trust > 0:
            scores += trust * self._on_plates(search, photos)
        if trust < 1:
            scores += (1 - trust) * search.cached(photo_comparison).compare(photos).whole[:, self._column]
        return scores

    def draw(self, search: Search, photo: int, options: Options) -> Pair:
        (plate,) = counterparts(search, np.array([photo])).tolist()
        if options.region is Region.PHOTO:
            ours, theirs = map(small_grey, (search.query.thumbnail, search.index.photo(photo).thumbnail))
            return self._draw(ours, 2 * CELL), self._draw(theirs, 2 * CELL)
        on_plates = plate >= 0 and picture_trust(search) >= 0.5
        comparison = search.cached(plate_comparison if on_plates else photo_comparison)
        own, other = comparison.aligned(plate if on_plates else photo)
        return self._draw(own, CELL), self._draw(other, CELL)

    def _on_plates(self, search: Search, photos: Integers) -> Floats:
        plates, scores = counterparts(search, photos), np.full(len(photos), _UNRELATED)
        similarities = search.cached(plate_comparison).compare(plates[plates >= 0])
        whole, characters = similarities.whole[:, self._column], similarities.characters[..., self._column]
        worst = np.minimum(characters.min(axis=1, initial=1), whole)
        scores[plates >= 0] = whole + _WORST_CHARACTER * (worst - whole)
        return scores


def picture_trust(search: Search) -> float:
    """From 0 to 1: how far the picture of the query's plate can tell one plate from another."""
    if search.plate is None:
        return 0
    width = extent(search.query.plates[search.plate].corners)[0]
    return search.plate_trust * float(np.interp(width, _WIDTHS, (0, 1)))
