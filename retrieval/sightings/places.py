"""Name a gallery's plates by photo and place, as corrections do, and find them again by that."""

from collections.abc import Iterable

import numpy as np

from retrieval.arrays import Floats, Integers
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.index.corrections import Place
from retrieval.index.store import Index

_LEAST_OVERLAP = 0.5  # of the smaller box: one reader outlines the text, and another the whole plate


def places_of(index: Index, plates: Integers) -> tuple[Place, ...]:
    """Each gallery plate's photo, and its box in shares of that photo."""
    gallery = index.cached(GalleryPlates)
    boxes = _boxes(gallery, plates).astype(float).round(4).tolist()
    return tuple(
        Place(photo=index.photo(photo).digest, box=box, path=_valid_unicode(index.paths[photo]))
        for photo, box in zip(gallery.owners[plates].tolist(), boxes, strict=True)
    )


def plates_at(index: Index, places: Iterable[Place]) -> Integers:
    """The plate that best fills each place. One whose photo has gone, or has no plate there, gives none."""
    gallery = index.cached(GalleryPlates)
    found = [(photo, place.box) for place in places if (photo := index.find(place.photo)) is not None]
    found = [(photo, box) for photo, box in found if gallery.counts[photo]]
    if not found:
        return np.zeros(0, int)
    plates = gallery.of_photos(np.array([photo for photo, _ in found]))
    boxes, wanted = (
        _boxes(gallery, plates.ravel()).reshape(*plates.shape, 4),
        np.array([[box] for _, box in found]),
    )
    sides = np.minimum(boxes[..., 2:], wanted[..., 2:]) - np.maximum(boxes[..., :2], wanted[..., :2])
    shared, areas = sides.clip(0).prod(axis=-1), (_area(boxes), _area(wanted))
    fits = shared / np.maximum(*areas) * (shared >= _LEAST_OVERLAP * np.minimum(*areas))
    return np.asarray(plates[np.arange(len(plates)), fits.argmax(axis=1)][fits.max(axis=1) > 0])


def _valid_unicode(path: str) -> str:
    """A path with `?` for the bytes that are not UTF-8, which JSON cannot hold."""
    return path.encode(errors="replace").decode()


def _boxes(gallery: GalleryPlates, plates: Integers) -> Floats:
    corners = gallery.rows(plates)["corners"]
    return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)


def _area(boxes: Floats) -> Floats:
    return np.asarray((boxes[..., 2:] - boxes[..., :2]).prod(axis=-1) + 1e-9)
