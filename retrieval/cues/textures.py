"""What the HOG and LBP cues share: comparing a descriptor on the plates, or on the whole photos."""

from collections.abc import Callable

import numpy as np

from retrieval.arrays import Array, Floats, Integers, Pixels, unit
from retrieval.choices import Region
from retrieval.cues.cue import Options, Pair, Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.text import counterparts, text_scores
from retrieval.features.texture import PHOTO_TEXTURE, PLATE_TEXTURE, Texture
from retrieval.index.tables import Table


class TextureComparison:
    def __init__(
        self,
        name: str,
        describe: Callable[[Texture, Pixels], Array],
        draw: Callable[[Texture, Pixels], Pixels],
        unrelated: float,
    ) -> None:
        """`unrelated` is the usual cosine of two different plates."""
        self._name, self._draw, self._unrelated = name, draw, unrelated
        on_photo, on_plate = (
            np.dtype([(name, "u1", texture.lengths[name])]) for texture in (PHOTO_TEXTURE, PLATE_TEXTURE)
        )
        self.tables = (
            Table(
                f"photo_{name}",
                on_photo,
                lambda photo: np.array([(describe(PHOTO_TEXTURE, photo.thumbnail),)], on_photo),
            ),
            Table(
                f"plate_{name}",
                on_plate,
                lambda photo: np.array(
                    [(describe(PLATE_TEXTURE, picture),) for picture in photo.plate_pictures], on_plate
                ),
            ),
        )

    def score(self, search: Search, photos: Integers, options: Options) -> Floats:
        (on_photo, on_plate), text = self.tables, search.cached(text_scores)
        described = [search.index.photo(photo) for photo in photos.tolist()]
        whole = self._cosines(
            search.query.rows(on_photo)[0], [photo.rows(on_photo)[0] for photo in described]
        )
        theirs = counterparts(search.index, text.cosines, photos)
        if (
            options.region is Region.PHOTO
            or text.plate is None
            or not (has_plate := np.flatnonzero(theirs >= 0)).size
        ):
            return whole
        places = theirs - search.index.cached(GalleryPlates).starts[photos]
        plates = np.full(len(photos), self._unrelated)
        others = [described[row].rows(on_plate)[places[row]] for row in has_plate]
        plates[has_plate] = self._cosines(search.query.rows(on_plate)[text.plate], others)
        # The less the query's plate can be trusted, the more the whole photo stands in.
        return np.asarray(whole + text.trust * (plates - whole))

    def draw(self, search: Search, photo: int, options: Options) -> Pair:
        plates = plate_pictures(search, photo)
        if plates and options.region is Region.PLATE and search.cached(text_scores).trust >= 0.5:
            return self._draw(PLATE_TEXTURE, plates[0]), self._draw(PLATE_TEXTURE, plates[1])
        ours, theirs = search.query.thumbnail, search.index.photo(photo).thumbnail
        return self._draw(PHOTO_TEXTURE, ours), self._draw(PHOTO_TEXTURE, theirs)

    def _cosines(self, row: Array, others: list[Array]) -> Floats:
        return np.asarray(unit(np.stack([other[self._name] for other in others])) @ unit(row[self._name]))


def plate_pictures(search: Search, photo: int) -> Pair | None:
    """The query's plate and its counterpart in a photo, straightened; None unless both have one."""
    text = search.cached(text_scores)
    (theirs,) = counterparts(search.index, text.cosines, np.array([photo]))
    if text.plate is None or theirs < 0:
        return None
    place = theirs - search.index.cached(GalleryPlates).starts[photo]
    return search.query.plate_pictures[text.plate], search.index.photo(photo).plate_pictures[place]
