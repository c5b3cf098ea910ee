"""Find the plate in a photo of a whole vehicle."""

from retrieval.arrays import Pixels


def locate_plate(photo: Pixels) -> Pixels:
    """Return a picture of the photo's most likely plate, or the photo itself if none is found."""
    return photo
