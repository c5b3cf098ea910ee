"""The kinds of photo that plate readers tend to get wrong, each drawn here and read by the bundled reader."""

import numpy as np
import pytest
from PIL import Image

import retrieval
from retrieval.reading import choose_reader
from tests.reading import scenes
from tests.reading.scenes import american, car, cropped, lettered, long_plate, pixels_of, plate
from tests.support import encode

USUAL = long_plate("KX 482 TR", band=True)


def white_on_clear():
    """A logo's file: white letters on nothing."""
    return lettered(Image.new("RGBA", (300, 80)), "KX 482 TR", (10, 14, 290, 66), (255, 255, 255, 255))


KINDS = {
    "long digits": ("0582111416", lambda: car(long_plate("05821 114 16"))),
    "digits on white": ("482917", lambda: car(american(("482 917", (20, 52, 300, 132))), 130, scenes.WHITE)),
    "sticker below": (
        "59Z748291",
        lambda: lettered(
            car(plate((190, 140), ("59-Z7", (28, 14, 162, 62)), ("482.91", (14, 78, 176, 126))), 100),
            "V21",
            (290, 388, 350, 412),
        ),
    ),
    "letters only": ("GOFISHN", lambda: car(american(("GOFISHN", (16, 52, 304, 132))), 130)),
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
