"""Keep the server's memory within what a small host, such as Community Cloud, is sure to give."""

from functools import cache

import pillow_heif

from retrieval import memory, workers
from retrieval.errors import PhotoError
from retrieval.headers import Header
from retrieval.photos import read_header
from retrieval.videos.files import LIMITS

_WORKING_BYTES = 240_000_000  # for decoders and networks together, beside what the page itself holds
_REUSED_BYTES = 4_000_000  # it slows a usual search by about a tenth, and 1 MB would by half
_WORKERS = 2
_VIDEO_MINUTES, _VIDEO_MEGAPIXELS = 2, 9  # one video keeps other visitors waiting for under a minute; 4K fits


@cache
def limit_memory() -> None:
    """Set the process's limits from inside it, since a host may offer no way to set its environment."""
    memory.reused_bytes = _REUSED_BYTES
    memory.return_freed_memory()
    memory.BUDGET.capacity = _WORKING_BYTES
    workers.most_workers = pillow_heif.options.DECODE_THREADS = _WORKERS
    LIMITS.minutes, LIMITS.megapixels = _VIDEO_MINUTES, _VIDEO_MEGAPIXELS


def check_upload(data: bytes, name: str) -> Header:
    """Refuse, from its header, a file that is no photo or whose decoding would take too much memory."""
    header = read_header(data, name)
    most = _WORKING_BYTES / header.bytes_per_pixel
    if header.pixels > most:
        raise PhotoError(
            f"{name}: {header.pixels / 1e6:.1f} megapixels, more than the page's limit of {most // 1e6:.0f} "
            f"for this kind of {header.format}; scale it down, or save it as a plain JPEG"
        )
    return header
