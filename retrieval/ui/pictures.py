"""Pictures travel inside the page, so that no visitor's photo ever has an address on the server."""

from base64 import b64encode

from retrieval.arrays import Pixels
from retrieval.photos import encode_webp, fit

_LONGEST_SIDE = 560


def webp_address(data: bytes) -> str:
    return f"data:image/webp;base64,{b64encode(data).decode()}"


def picture_address(pixels: Pixels, whole: bool = False) -> str:
    """A large picture is reduced, unless it is wanted `whole`."""
    small = fit(pixels, _LONGEST_SIDE) if max(pixels.shape) > _LONGEST_SIDE and not whole else pixels
    return webp_address(encode_webp(small, quality=85))
