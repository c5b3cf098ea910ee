"""The kinds of photo that plate readers tend to get wrong, each drawn here and read by the bundled reader."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import retrieval
from retrieval.reading import choose_reader
from tests.reading import scenes
from tests.reading.scenes import american, car, cropped, lettered, long_plate, pixels_of, plate
from tests.support import encode, photo, write_files

USUAL = long_plate("KX 482 TR", band=True)


def white_on_clear():
    """A logo's file: white letters on nothing."""
    return lettered(Image.new("RGBA", (300, 80)), "KX 482 TR", (10, 14, 290, 66), (255, 255, 255, 255))


def stacked(top, bottom, left):
    return (top, (left, 50, left + 28, 88)), (bottom, (left, 96, left + 28, 134))


KINDS = {
    "long digits": ("0582111416", lambda: car(long_plate("05821 114 16"))),
    "digits on white": ("482917", lambda: car(american(("482 917", (20, 52, 300, 132))), 130, scenes.WHITE)),
    "stacked letters": (
        "4CK7392",
        lambda: cropped(
            american(("4", (18, 50, 66, 134)), *stacked("C", "K", 74), ("7392", (110, 50, 302, 134)))
        ),
    ),
    "stacked prefix": (
        "AU58317",
        lambda: car(american(*stacked("A", "U", 20), ("58317", (58, 50, 302, 134))), 130),
    ),
    "sticker below": (
        "59Z748291",
        lambda: lettered(
            car(plate((190, 140), ("59-Z7", (28, 14, 162, 62)), ("482.91", (14, 78, 176, 126))), 100),
            "V21",
            (290, 388, 350, 412),
        ),
    ),
    "letters only": ("GOFISHN", lambda: car(american(("GOFISHN", (16, 52, 304, 132))), 130)),
    "on its side": ("HN58WKD", lambda: car(long_plate("HN58 WKD")).rotate(90, expand=True)),
    "upside down": ("HN58WKD", lambda: car(long_plate("HN58 WKD")).rotate(180)),
    "letter before a crest": ("W4827KX", lambda: car(scenes.with_crest("W", "4827 KX"))),
    "region, cropped": ("K482TX197", lambda: cropped(scenes.russian("197"))),
    "region": ("K482TX63", lambda: car(scenes.russian("63"), 260)),
    "two characters": ("K7", lambda: cropped(long_plate("K 7"))),
    "three characters": ("RX4", lambda: car(long_plate("RX 4"))),
    "three rows": (
        "KL47Z4821",
        lambda: cropped(
            plate(
                (200, 230),
                ("KL", (20, 16, 180, 72)),
                ("47 Z", (20, 88, 180, 144)),
                ("4821", (20, 160, 180, 216)),
            ),
            100,
        ),
    ),
    "livery": (
        "KX482TR",
        lambda: lettered(car(USUAL, 150, scenes.WHITE), "FLEX 365", (170, 190, 470, 250), scenes.BLUE),
    ),
    "tilted": ("KX482TR", lambda: car(USUAL).rotate(50, Image.Resampling.BICUBIC, fillcolor=(84, 84, 88))),
    "white on clear": ("KX482TR", white_on_clear),
    "ten characters": ("MH47ZX4821", lambda: cropped(long_plate("MH 47 ZX 4821"))),
    "shop signs": ("PD371XN", lambda: scenes.under_shop_signs(car(long_plate("PD 371 XN", band=True), 130))),
    "accents": ("SJÖBÅT7", lambda: car(scenes.swedish())),
    "province over a row": (
        "吉B7K482",
        lambda: cropped(
            plate(
                (440, 220),
                ("吉", (110, 20, 200, 80)),
                ("B", (250, 20, 330, 80)),
                ("7K482", (24, 98, 416, 202)),
                ground=scenes.YELLOW,
            )
        ),
    ),
    "unread glyph": ("247?5831", lambda: car(scenes.korean("무"), 200)),
}


def read(image):
    return choose_reader().read(pixels_of(image))


@pytest.mark.parametrize("kind", KINDS)
def test_the_whole_plate_is_read_and_nothing_else_is_called_one(kind):
    text, draw = KINDS[kind]
    plates = retrieval.read_plates(encode(draw(), "PNG"))
    assert [plate.text for plate in plates if plate.is_plate] == [text]
    assert plates[0].is_read


@pytest.mark.parametrize(
    ("text", "box"), [("GATE 02", (490, 446, 630, 470)), ("ROADCAM B220 V4", (10, 444, 320, 470))]
)
def test_a_cameras_stamp_is_listed_as_text_and_is_no_plate(text, box):
    photo = lettered(car(), text, box)
    lines = retrieval.read_plates(encode(photo))
    assert not any(line.is_plate for line in lines)
    assert any(line.text[:4] == text[:4] for line in lines)


def test_a_seal_parts_the_groups():
    one, other = (
        read(car(scenes.with_crest(*groups), 220))[0] for groups in (("K", "LE 4821"), ("KL", "E 4821"))
    )
    assert one.text == other.text == "KLE4821"
    assert (one.reading.spaced[:4], other.reading.spaced[:4]) == ("K LE", "KL E")


def test_each_characters_box_lies_on_it():
    centres = np.array([(90 + 62 * place, 58) for place in range(6)])
    image = plate(
        (520, 112),
        *((sign, (x - 27, 22, x + 27, 94)) for sign, (x, _) in zip("KT482X", centres, strict=True)),
    )
    (found,) = read(car(image, 260))
    np.testing.assert_allclose(found.boxes.mean(axis=1), centres / 2 + (190, 316), atol=3)


def test_a_blurred_plate_is_found_though_it_is_not_read():
    small = USUAL.resize((13, 5), Image.Resampling.BOX).resize(USUAL.size, Image.Resampling.BICUBIC)
    found = read(car(small, 60))[0]
    assert not found.is_read
    np.testing.assert_allclose(found.corners.mean(axis=0), (320, 366), atol=6)


def test_a_parked_car_among_passing_ones_keeps_its_plate(tmp_path):
    def street(passing):
        photo = Image.new("RGB", (1120, 480), (84, 84, 88))
        photo.paste(car(long_plate(passing, band=True)))
        photo.paste(car(USUAL, paint=(150, 60, 50)).resize((480, 360), Image.Resampling.LANCZOS), (640, 60))
        return pixels_of(photo)

    passing = ("PD 371 XN", "HN 58 WKD", "BR 735 HA", "FA 604 LU", "MC 912 ZE")
    write_files(tmp_path / "photos", {f"{number}.jpg": street(text) for number, text in enumerate(passing)})
    retrieval.build(tmp_path / "photos", tmp_path / "index")
    gallery = retrieval.Gallery.open(tmp_path / "index")
    assert sum(result.match for result in gallery.search_text("KX482TR").results) == len(passing)
    assert sum(result.match for result in gallery.search(encode(cropped(USUAL))).results) == len(passing)
    assert [result.path for result in gallery.search_text("BR735HA").results if result.match] == ["2.jpg"]


def test_a_plate_that_the_locator_hardly_believes_in_is_kept_as_a_faint_line():
    pixels, reader = photo("KT482XM"), choose_reader()
    (found, *_) = reader.locator.locate(pixels)
    blind = SimpleNamespace(locate=lambda _: [replace(found, probability=0.001)])
    (line,) = replace(reader, locator=blind).read(pixels)
    assert (line.text, line.is_plate, line.probability) == ("KT482XM", False, 0.1)
