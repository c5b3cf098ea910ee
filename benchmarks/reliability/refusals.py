"""Give the command line bad photos, zips, folders and indexes, and time its refusals."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from benchmarks.reliability.trial import FIRST_PHOTOS, Photos, Row, run_capped
from retrieval import build
from retrieval.archives import MAX_ENTRIES, Limits
from retrieval.headers import MAX_PIXELS
from retrieval.photos import MAX_BYTES


def bad_photos(work: Path) -> Iterator[tuple[str, Path, str]]:
    """Each case's name, its file, and words that its refusal must hold."""
    path = work / "photo.jpg"
    for name, data, cause in (("Empty file", b"", "empty"), ("Not an image", b"<html>", "not an image")):
        path.write_bytes(data)
        yield name, path, cause
    Image.effect_noise((8000, 6000), 8).convert("RGB").save(path)
    path.write_bytes(path.read_bytes()[:-1000])
    yield "Cut-off 48-megapixel JPEG", path, "cut off"
    Image.new("RGB", (1, 1)).save(path, "PNG")
    png = bytearray(path.read_bytes())
    png[16:24] = struct.pack(">II", 10_000, MAX_PIXELS // 10_000 + 1)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    path.write_bytes(png)
    yield "Too many pixels", path, "megapixels"
    with path.open("wb") as file:
        file.truncate(20 * MAX_BYTES)
    yield "Too many bytes", path, "larger than"


def bad_zips(work: Path) -> Iterator[tuple[str, Path, str]]:
    path, limits = work / "photos.zip", Limits()
    for name, names, size, cause in (
        ("Zip of too many photos", [f"{n}.jpg" for n in range(limits.files + 1)], 0, "photos, more"),
        ("Zip of too many entries", [f"{n}.txt" for n in range(MAX_ENTRIES + 1)], 0, "files and folders"),
        ("Zip that unpacks too large", ["a.jpg"], limits.unpacked_bytes + 1, "unpacks to more"),
        ("Zip that leads outside", ["../a.jpg"], 0, "leads outside"),
    ):
        with zipfile.ZipFile(path, "w") as archive:
            for entry in names:
                archive.writestr(entry, b"")
            archive.infolist()[0].file_size = size
        yield name, path, cause
    path.write_bytes(path.read_bytes()[:-30])
    yield "Cut-off zip", path, "cut off"


def refusals(photos: Photos, work: Path) -> Iterator[Row]:
    folder, index = photos.copy(0, FIRST_PHOTOS, work / "photos"), work / "index"
    build(folder, index)
    for name, path, cause in bad_photos(work):
        yield refusal(name, cause, "search", path, "--index", index)
    for name, path, cause in bad_zips(work):
        yield refusal(name, cause, "index", path, "--index", index)
    yield refusal("Mistyped folder", "no such folder", "index", work / "typo", "--index", index)
    yield refusal("Not an index", "not an index", "index", folder, "--index", folder)
    next(index.glob("generation-*/thumbnail.table")).write_bytes(b"")
    yield refusal("Damaged index", "damaged", "search", "--text", "A1", "--index", index)


def refusal(name: str, cause: str, *words: str | Path) -> Row:
    seconds, process = run_capped(*words)
    lines = process.stderr.splitlines()
    clear = process.returncode == 1 and len(lines) == 1 and cause in lines[0]
    measured = f"{seconds:.2f} s" if clear else f"no clear refusal: {lines[-1:]}"
    return Row(name, measured, "refused within 2 s", clear and seconds < 2)
