"""Which uploads the page takes. `python -m benchmarks.memory` measures what they cost."""

import platform

import pytest
from PIL import Image

from benchmarks.pictures import heic
from retrieval.errors import PhotoError
from retrieval.headers import Header
from retrieval.photos import read_header
from retrieval.ui import limits
from tests.support import FIXTURES, encode, run_python

SMALL = Image.new("RGB", (64, 64))


@pytest.mark.parametrize(
    ("data", "megapixels"),
    [
        (encode(SMALL), 120),
        (encode(SMALL, progressive=True), 77),
        (encode(SMALL, progressive=True, subsampling=0), 39),
        ((FIXTURES / "sideways.heic").read_bytes(), 52),
        (heic(SMALL, bits=10), 31),
        (encode(Image.new("I;16", (64, 64)), "PNG"), 15),
        (encode(SMALL, "PNG"), 60),
        (encode(SMALL, "TIFF"), 21),
        (encode(SMALL, "AVIF"), 20),
        (encode(SMALL, "WEBP"), 14),
    ],
    ids=[
        "JPEG",
        "progressive",
        "progressive 4:4:4",
        "HEIC",
        "deep HEIC",
        "deep PNG",
        "PNG",
        "TIFF",
        "AVIF",
        "WebP",
    ],
)
def test_each_format_has_its_limit(monkeypatch, data, megapixels):
    small = read_header(data, "a")

    def check(millions):
        header = Header(small.format, millions * 10**6, small.bytes_per_pixel)
        monkeypatch.setattr(limits, "read_header", lambda *_: header)
        return limits.check_upload(data, "a")

    assert check(megapixels).format == small.format
    if megapixels < 120:
        with pytest.raises(PhotoError, match=f"the page's limit of {megapixels} for"):
            check(megapixels + 1)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc keeps freed memory")
def test_freed_memory_goes_back_to_the_system():
    script = """if True:
        import psutil
        from retrieval.ui.limits import limit_memory
        limit_memory()
        bytearray(30_000_000)  # after which glibc would keep blocks up to this size
        before = psutil.Process().memory_info().rss
        blocks = [b"x" * 10_000_000 for _ in range(10)]
        del blocks[:-1]
        print((psutil.Process().memory_info().rss - before) / 1e6)"""
    assert float(run_python("-c", script).stdout) < 20
