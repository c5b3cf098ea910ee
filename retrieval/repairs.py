"""Mend the bytes of files that Pillow refuses although every pixel is there."""

import re

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"eXIf", b"IEND")  # those that decide the upright pixels
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_JPEG_FILLER = bytes(range(170, 0, -3))  # arbitrary scan data, with no marker in it


def is_png(data: bytes) -> bool:
    return data.startswith(_PNG_SIGNATURE)


def without_metadata(png: bytes) -> bytes:
    """A PNG without its text and its colour profile, which Pillow refuses if they are large or broken."""
    kept, start = bytearray(_PNG_SIGNATURE), len(_PNG_SIGNATURE)
    while (kind := png[start + 4 : start + 8]).isalpha():
        end = start + 12 + int.from_bytes(png[start : start + 4])  # 12 for the length, type and checksum
        if kind in _PNG_CHUNKS:
            kept += png[start:end]
        start = end
    return bytes(kept)


def lacks_end_marker(data: bytes) -> bool:
    """Whether this is a JPEG that does not end as one should."""
    return data.startswith(_JPEG_START) and not data.endswith(_JPEG_END)


def with_two_endings(jpeg: bytes) -> tuple[bytes, bytes]:
    """A JPEG ended at once, and after some filler. They decode alike only if none of its scan is missing."""
    body = jpeg.removesuffix(_JPEG_END[:1])
    restarts = re.findall(rb"\xff([\xd0-\xd7])", body[max(body.rfind(b"\xff\xda"), 0) :])  # in the last scan
    restart = bytes([0xFF, 0xD0 + len(restarts) % 8])  # a decoder that awaits this marker skips all before it
    return body + _JPEG_END, body + _JPEG_FILLER + restart + _JPEG_FILLER + _JPEG_END
