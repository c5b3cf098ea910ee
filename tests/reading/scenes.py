"""Draw awkward plates and photos for the reader's tests, in Pillow's own font and with plain strokes."""

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tools.demo.lettering import text_mask

WHITE, YELLOW, BLUE, INK = (240, 240, 236), (236, 194, 40), (20, 60, 170), (20, 20, 24)

# Glyphs that Pillow's font lacks, as polylines in a 10 x 10 square.
STROKES = {
    "무": [[(2, 0), (8, 0), (8, 4), (2, 4), (2, 0)], [(0, 6), (10, 6)], [(5, 6), (5, 10)]],
    "가": [[(0, 1), (5, 1), (4, 5), (0, 8)], [(8, 0), (8, 10)], [(8, 4), (10, 4)]],
    "吉": [[(0, 2), (10, 2)], [(5, 0), (5, 4.5)], [(1, 4.5), (9, 4.5)],
          [(2, 10), (2, 6.7), (8, 6.7), (8, 10)], [(2, 9.5), (8, 9.5)]],
}  # fmt: skip


def write(image, text, box, colour=INK):
    """Write a line in the middle of a box: left, top, right, bottom."""
    left, top, right, bottom = box
    mask = Image.fromarray(text_mask(text, bottom - top, right - left))
    image.paste(colour, ((left + right - mask.width) // 2, top), mask)


def stroke(image, glyph, box):
    left, top, right, bottom = box
    for line in STROKES[glyph]:
        points = [(left + x * (right - left) / 10, top + y * (bottom - top) / 10) for x, y in line]
        ImageDraw.Draw(image).line(points, INK, max((bottom - top) // 9, 2), joint="curve")


def plate(size, *fields, ground=WHITE, band=False):
    """A plate with a rim. A field is a text and its box."""
    image = Image.new("RGB", size, ground)
    draw = ImageDraw.Draw(image)
    if band:
        draw.rectangle((0, 0, size[0] // 11, size[1]), BLUE)
        write(image, "D", (10, size[1] - 42, size[0] // 11 - 6, size[1] - 14), WHITE)
    draw.rounded_rectangle((2, 2, size[0] - 3, size[1] - 3), 8, outline=INK, width=3)
    for text, box in fields:
        (stroke if text in STROKES else write)(image, text, box)
    return image


def long_plate(text, band=False):
    return plate((520, 112), (text, (62 if band else 22, 20, 498, 92)), band=band)


def american(*fields):
    return plate((320, 160), ("NEW STATE", (90, 16, 230, 34)), *fields)


def with_crest(before, after):
    """A European plate whose two groups are parted by a coat of arms."""
    edge = 62 + 52 * len(before)
    image = plate((520, 112), (before, (62, 20, edge, 92)), (after, (edge + 56, 20, 500, 92)), band=True)
    shield = [(10, 32), (46, 32), (46, 62), (28, 80), (10, 62)]
    ImageDraw.Draw(image).polygon([(edge + x, y) for x, y in shield], (190, 40, 40))
    return image


def russian(region):
    fields = [("K", (22, 38, 72, 94)), ("482", (80, 18, 250, 94)), ("TX", (258, 38, 366, 94))]
    image = plate((520, 112), *fields, (region, (392, 14, 504, 68)), ("RUS", (394, 80, 450, 99)))
    draw = ImageDraw.Draw(image)
    draw.line((380, 2, 380, 110), INK, 3)
    for row, colour in enumerate([(255, 255, 255), BLUE, (200, 30, 30)]):
        draw.rectangle((460, 79 + 7 * row, 498, 86 + 7 * row), colour)
    return image


def korean(syllable):
    return plate(
        (520, 112), ("247", (24, 20, 184, 92)), (syllable, (198, 26, 252, 86)), ("5831", (284, 20, 498, 92))
    )


def swedish():
    """SJÖBÅT7, with its dots and its ring drawn on."""
    image = plate(
        (520, 112),
        *((sign, (66 + 62 * n, 30, 120 + 62 * n, 96)) for n, sign in enumerate("SJOBAT7")),
        band=True,
    )
    draw = ImageDraw.Draw(image)
    for x in (207, 227):
        draw.ellipse((x - 6, 13, x + 6, 25), INK)
    draw.ellipse((331, 11, 351, 31), outline=INK, width=5)
    return image


def cropped(image, width=260):
    """A plate by itself, with a thin margin."""
    framed = Image.new("RGB", (image.width + 16, image.height + 16), (80, 80, 84))
    framed.paste(image, (8, 8))
    return framed.resize((width, width * framed.height // framed.width), Image.Resampling.LANCZOS)


def car(image=None, width=170, paint=(124, 136, 150)):
    """The back of a car, 640 x 480, with a plate of this width."""
    photo = Image.new("RGB", (640, 480), (170, 182, 188))
    draw = ImageDraw.Draw(photo)
    draw.rectangle((0, 230, 640, 480), (84, 84, 88))
    for left in (120, 450):
        draw.rounded_rectangle((left, 400, left + 70, 462), 10, (16, 16, 16))
    draw.rounded_rectangle((90, 44, 550, 420), 44, paint)
    draw.rounded_rectangle((134, 74, 506, 168), 20, (34, 44, 54))
    draw.rounded_rectangle((82, 384, 558, 430), 14, (42, 42, 44))
    for left in (100, 498):
        draw.rounded_rectangle((left, 244, left + 42, 330), 8, (170, 28, 28))
    if image:
        small = image.resize((width, width * image.height // image.width), Image.Resampling.LANCZOS)
        photo.paste(small, (320 - width // 2, 372 - small.height))
    return photo


def lettered(photo, text, box, colour=WHITE):
    write(photo, text, box, colour)
    return photo


def under_shop_signs(photo):
    street = Image.new("RGB", (1280, 900), (84, 84, 88))
    street.paste(photo, (320, 400))
    ImageDraw.Draw(street).rectangle((0, 0, 1280, 260), (20, 30, 96))
    signs = [
        "BAKERY 7",
        "OPEN 24 HOURS",
        "TEL 555-0172",
        "SALE 40 OFF",
        "UNIT 19C",
        "CASH POINT",
        "EST 1974",
        "3 FOR 2",
    ]
    for number, sign in enumerate(signs):
        left, top = 30 + 420 * (number % 3), 28 + 80 * (number // 3)
        write(street, sign, (left, top, left + 360, top + 42), WHITE)
    return street


def pixels_of(image):
    """RGB pixels, softened a little as by a lens."""
    return cv2.GaussianBlur(np.asarray(image), (0, 0), 0.5)
