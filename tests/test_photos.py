"""Every kind of photo gives the same answer, and every broken file one line."""

import io
import os
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

import retrieval
from retrieval import Verdict, photos
from retrieval.errors import PhotoError
from retrieval.headers import FORMATS, MAX_PIXELS
from retrieval.photos import load_photo
from tests.support import FIXTURES, PLATES, crop, encode, photo, write_files

PLATE = PLATES[0]
HEIC = FIXTURES / "sideways.heic"  # a drawn photo of PLATE, stored on its side as a phone stores it


def exif_of(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif


def turned(image, orientation, kind="JPEG"):
    """A file that shows `image` once its EXIF orientation is obeyed."""
    stored = image.copy()
    stored.info["exif"] = exif_of({6: 8, 8: 6}.get(orientation, orientation)).tobytes()
    return encode(np.asarray(ImageOps.exif_transpose(stored)), kind, exif=exif_of(orientation))


def difference(first, second):
    assert first.shape == second.shape
    return np.abs(first.astype(int) - second).mean()


def deep_grey(image, bits=16):
    return Image.fromarray(np.asarray(image.convert("L"), np.uint16) << (bits - 8))


def deep_colour(image):
    return cv2.imencode(".png", np.asarray(image, np.uint16)[..., ::-1] * 257)[1].tobytes()


KINDS = {
    "progressive JPEG": lambda image: encode(image, progressive=True),
    "grey JPEG": lambda image: encode(image.convert("L")),
    "CMYK JPEG": lambda image: encode(image.convert("CMYK")),
    "multi-picture JPEG": lambda image: encode(
        image, "MPO", save_all=True, append_images=[Image.new("RGB", (64, 64))], quality=90
    ),
    "PNG with alpha": lambda image: encode(image.convert("RGBA"), "PNG"),
    "grey PNG with alpha": lambda image: encode(image.convert("LA"), "PNG"),
    "palette PNG": lambda image: encode(image.quantize(), "PNG"),
    "16-bit grey PNG": lambda image: encode(deep_grey(image), "PNG"),
    "16-bit colour PNG": deep_colour,
    "12 bits in a 16-bit TIFF": lambda image: encode(deep_grey(image, 12), "TIFF"),
    "WebP": lambda image: encode(image, "WEBP", quality=90),
    "BMP": lambda image: encode(image, "BMP"),
    "TIFF": lambda image: encode(image, "TIFF", compression="tiff_lzw"),
    "GIF": lambda image: encode(image, "GIF"),
    "AVIF": lambda image: encode(image, "AVIF", speed=10, quality=85),
    "HEIC": lambda _: HEIC.read_bytes(),
    "sideways JPEG": lambda image: turned(image, 6),
    "mirrored JPEG": lambda image: turned(image, 2),
    "48 megapixels": lambda image: encode(cv2.resize(np.asarray(image), (6928, 6928))),
}


@pytest.fixture(scope="module")
def scene():
    return Image.fromarray(photo(PLATE, 100))


@pytest.fixture(scope="module")
def line_up(tmp_path_factory):
    """One photo of each of four plates, so that the top result has no equal."""
    folder = write_files(tmp_path_factory.mktemp("line-up"), {f"{p}.jpg": photo(p) for p in PLATES[:4]})
    retrieval.build(folder, folder / "index")
    return retrieval.Gallery.open(folder / "index")


@pytest.mark.parametrize("kind", ["clean JPEG", *KINDS])
def test_each_kind_gives_the_same_reading_and_top_result(line_up, scene, kind):
    answer = line_up.search(KINDS.get(kind, encode)(scene))
    assert (answer.text, answer.results[0].path, answer.results[0].match) == (PLATE, f"{PLATE}.jpg", True)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("HEIC", "48 megapixels")])
def test_each_kind_decodes_to_the_same_brightness(scene, kind):
    pixels = load_photo(KINDS[kind](scene)).pixels
    assert (pixels.dtype, pixels.shape) == (np.uint8, (480, 480, 3))
    assert difference(photos.to_grey(pixels), np.asarray(scene.convert("L"))) < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_all_orientations_come_out_upright(kind):
    upright = crop(PLATE)
    for orientation in range(1, 9):
        loaded = load_photo(turned(Image.fromarray(upright), orientation, kind))
        assert loaded.size == (160, 56), orientation
        assert difference(loaded.pixels, upright) < 6, orientation


def test_all_orientations_give_the_same_readings_outlines_and_thumbnails(tmp_path):
    upright = np.pad(crop(PLATE), ((10, 60), (10, 70), (0, 0)), mode="edge")
    files = {f"{number}.jpg": turned(Image.fromarray(upright), number) for number in range(1, 9)}
    retrieval.build(write_files(tmp_path / "photos", files), tmp_path / "index")
    gallery = retrieval.Gallery.open(tmp_path / "index")
    expected = retrieval.read_plates(encode(upright))[0]
    assert len(gallery) == 8
    for number in range(8):
        plate = gallery.as_query(number).plates[0]
        assert plate.text == PLATE
        assert np.abs(plate.corners - expected.corners).max() < 6
        assert difference(load_photo(gallery.thumbnail(number)).pixels, upright) < 6


def test_a_reduced_photo_has_its_outline_in_full_size_pixels(scene):
    small = retrieval.read_plates(encode(scene))[0]
    large = retrieval.read_plates(turned(scene.resize((3360, 3360)), 6))[0]
    assert np.abs(large.corners / 7 - small.corners).max() < 10


def test_a_tag_of_the_wrong_type_does_not_hide_the_orientation():
    tags = struct.pack("<HHII", 274, 3, 1, 6) + struct.pack("<HHI4s", 282, 2, 4, b"abc")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4)
    assert load_photo(encode(crop(PLATE), exif=exif, dpi=(72, 72))).size == (56, 160)


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparent_pixels_are_white(mode):
    options = {"transparency": 0} if mode == "P" else {}
    assert (load_photo(encode(Image.new(mode, (9, 9)), "PNG", **options)).pixels == 255).all()


@pytest.mark.parametrize("ink", [255, 0])
def test_light_and_dark_text_on_a_transparent_ground_are_both_read(ink):
    alpha = cv2.putText(np.zeros((90, 400), np.uint8), PLATE, (30, 65), cv2.FONT_HERSHEY_SIMPLEX, 2, 255, 5)
    data = encode(np.dstack([np.full((90, 400, 3), ink, np.uint8), alpha]), "PNG")
    assert load_photo(data).pixels[0, 0].tolist() == [255 - ink] * 3
    assert retrieval.read_plates(data)[0].text == PLATE


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("garbage", [b"garbage!" * 9, b"II*\0\xff", b"MM\0*\0\0\0\x08\xff\xff"])
def test_broken_exif_harms_no_pixel(kind, garbage):
    broken = encode(crop(PLATE), kind, exif=b"Exif\0\0" + garbage, dpi=(72, 72))
    assert difference(load_photo(broken).pixels, load_photo(encode(crop(PLATE), kind)).pixels) == 0


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


@pytest.mark.parametrize("place", [33, -12], ids=["before the pixels", "after them"])
@pytest.mark.parametrize(
    "chunk",
    [
        png_chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(b" " * 3_000_000)),
        png_chunk(b"iCCP", b"profile\0\0" + zlib.compress(bytes(3_000_000))),
        png_chunk(b"tEXt", b"Comment\0text")[:-1] + b"?",
    ],
    ids=["large XMP", "large profile", "wrong checksum"],
)
def test_large_or_broken_png_metadata_harms_no_pixel(chunk, place):
    data = turned(Image.fromarray(crop(PLATE)), 6, "PNG")
    assert difference(load_photo(data[:place] + chunk + data[place:]).pixels, crop(PLATE)) == 0


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_blocks": 1}], ids=str)
def test_a_jpeg_may_lack_its_end_marker_but_no_pixel(options):
    data = encode(crop(PLATE), **options)
    for missing in (1, 2):
        assert difference(load_photo(data[:-missing]).pixels, load_photo(data).pixels) == 0
    last_scan = data.rindex(b"\xff\xda")
    for length in range(last_scan + 20, len(data) - 20, 3):
        with pytest.raises(PhotoError, match="cut off"):
            load_photo(data[:length])


@pytest.mark.parametrize(("kind", "mode"), [("PNG", "RGB"), ("PNG", "P"), ("TIFF", "L"), ("HEIF", "RGB")])
def test_reducing_in_strips_equals_reducing_at_once(scene, kind, mode):
    options = {"enc_params": {"preset": "ultrafast"}} if kind == "HEIF" else {}
    data = encode(scene.resize((3301, 271)).convert(mode), kind, **options)
    whole = Image.open(io.BytesIO(data)).convert("RGB").reduce(2)
    assert difference(load_photo(data).pixels, np.asarray(whole)) == 0


def test_bytes_in_any_container_are_one_photo(tmp_path):
    data, written = encode(crop(PLATE)), io.BytesIO()
    written.write(data)
    with (write_files(tmp_path, {"a.jpg": data}) / "a.jpg").open("rb") as file:
        sources = (bytearray(data), memoryview(data), io.BytesIO(data), written, file)
        assert {load_photo(source).digest for source in sources} == {load_photo(data).digest}
    with pytest.raises(PhotoError, match="closed file"):
        load_photo(file)


@pytest.mark.parametrize("source", [None, crop(PLATE), io.StringIO("text")], ids=["None", "array", "text"])
def test_any_other_object_is_refused_by_its_type(source):
    with pytest.raises(PhotoError, match=f"a binary file, not {type(source).__name__}"):
        load_photo(source)


def test_the_content_decides_and_not_the_extension(tmp_path):
    files = {"a.JPG": encode(crop(PLATE), "PNG"), "b.png": encode(crop(PLATE)), "c.jpeg": HEIC.read_bytes()}
    write_files(tmp_path, files)
    assert [retrieval.read_plates(tmp_path / name)[0].text for name in files] == [PLATE] * 3


def refusal(path):
    with pytest.raises(PhotoError) as caught:
        load_photo(path)
    message = str(caught.value)
    assert message.startswith(f"{path}: ")
    assert "\n" not in message
    return message.removeprefix(f"{path}: ")


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"<html>Not found</html>", "not an image"), (b"%!PS", "not an image")],
)
def test_a_file_that_is_no_photo_gets_one_line(tmp_path, data, cause):
    assert cause in refusal(write_files(tmp_path, {"a.jpg": data}) / "a.jpg")


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    assert "No such file" in refusal(tmp_path / "a.jpg")
    assert "a folder" in refusal(tmp_path)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="Windows has no pipes among its files")
def test_a_pipe_is_not_called_an_empty_file(tmp_path):
    os.mkfifo(tmp_path / "a.jpg")
    assert "a pipe" in refusal(tmp_path / "a.jpg")


@pytest.mark.parametrize("kind", FORMATS)
def test_a_cut_off_file_gets_one_line(tmp_path, kind):
    data = HEIC.read_bytes() if kind == "HEIF" else encode(crop(PLATE), kind)
    for length in (10, 100, len(data) // 2):
        assert "cut off" in refusal(write_files(tmp_path, {"a.jpg": data[:length]}) / "a.jpg")


@pytest.mark.parametrize("side", [int(MAX_PIXELS**0.5) + 1, 100_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    data = bytearray(encode(crop(PLATE), "PNG"))  # its pixels would be far too few, were they decoded
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    assert "megapixels" in refusal(write_files(tmp_path, {"a.png": bytes(data)}) / "a.png")


def test_too_many_bytes_are_refused_unread(tmp_path, monkeypatch):
    path = write_files(tmp_path, {"a.jpg": crop(PLATE)}) / "a.jpg"
    monkeypatch.setattr(photos, "MAX_BYTES", 100)
    monkeypatch.setattr(type(path), "read_bytes", None)
    assert "larger than the limit" in refusal(path)


@pytest.mark.parametrize(
    ("size", "colour"),
    [
        ((1, 1), "white"),
        ((300, 200), "black"),
        ((300, 200), "white"),
        ((3000, 9), "grey"),
        ((1, 5000), "red"),
    ],
)
def test_a_blank_image_has_no_plate_and_no_match(line_up, size, colour):
    query = line_up.describe(encode(Image.new("RGB", size, colour), "PNG"))
    for settings in (retrieval.DEFAULT, retrieval.CLASSIC):
        answer = query.search(settings)
        assert answer.verdict is Verdict.NO_PLATE
        assert "no plate found" in answer.verdict.message.lower()
        assert not any(result.match or result.likely for result in answer.results)
        assert np.isfinite(answer.final.scores).all()


def test_the_first_frame_of_an_animation_is_the_photo():
    frames = [Image.new("RGB", (9, 9), colour) for colour in ("red", "blue")]
    buffer = io.BytesIO()
    frames[0].save(buffer, "GIF", save_all=True, append_images=frames[1:])
    assert load_photo(buffer.getvalue()).pixels[0, 0].tolist() == [255, 0, 0]
