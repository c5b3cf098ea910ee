"""Keep the server within the 650 MB that a small host, such as Community Cloud, is sure to give."""

from functools import cache

from retrieval import memory, workers
from retrieval.errors import PhotoError
from retrieval.headers import Header
from retrieval.photos import read_header

_WORKING_BYTES = 240_000_000  # for decoders and networks together, beside what the page itself holds
_WORKERS = 2
# A phone's largest photo is taken even where it needs more, as a HEIC of 10 bits does. It is decoded alone.
_PHONE_FORMATS, _PHONE_PIXELS, _PHONE_BYTES = ("JPEG", "HEIF"), 51_000_000, 390_000_000


@cache
def limit_memory() -> None:
    """Set the process's limits from inside it, since a host may offer no way to set its environment."""
    memory.return_freed_memory()
    memory.BUDGET.capacity = _WORKING_BYTES
    workers.most_workers = _WORKERS


def check_upload(data: bytes, name: str) -> Header:
    """Refuse, from its header, a file that is no photo or whose decoding would take too much memory."""
    header = read_header(data, name)
    most = _WORKING_BYTES / header.bytes_per_pixel
    if header.format in _PHONE_FORMATS:
        most = max(most, min(_PHONE_PIXELS, _PHONE_BYTES / header.bytes_per_pixel))
    if header.pixels > most:
        raise PhotoError(
            f"{name}: {header.pixels / 1e6:.1f} megapixels, more than the page's limit of {most // 1e6:.0f} "
            f"for this kind of {header.format}; scale it down, or save it as a plain JPEG"
        )
    return header
