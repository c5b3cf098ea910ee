"""Drawn characters and plates, and the command line as a process."""

from functools import partial

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from retrieval.characters import Model, Samples, learn_from_plates
from tools.demo import draw_plate_crop, random_plate

CLASSES = "0123478AEHKX"


def _draw(character, size=32, slant=0.0, weight=0, margin=4):
    """One grey character, dark on white."""
    image = Image.new("L", (2 * size, 2 * size))
    font = ImageFont.load_default(size)
    ImageDraw.Draw(image).text((size, size), character, 255, font, anchor="mm", stroke_width=weight)
    image = image.rotate(slant, Image.Resampling.BICUBIC)
    return 255 - np.pad(np.asarray(image.crop(image.getbbox())), margin)


@pytest.fixture(scope="session")
def draw():
    return _draw


@pytest.fixture(scope="session")
def run(cli):
    return partial(cli, "characters")


@pytest.fixture(scope="session")
def pairs():
    """Six different drawings of each class, as (picture, label)."""
    styles = [(24, -6, 0), (28, 5, 1), (30, -2, 1), (36, 2, 0), (40, -4, 2), (44, 6, 1)]
    return [(_draw(character, *style), character) for character in CLASSES for style in styles]


@pytest.fixture(scope="session")
def model(pairs):
    return Model(Samples.of(pairs))


@pytest.fixture(scope="session")
def plates():
    """Drawn plates in three colour schemes, as (picture, text)."""
    rng = np.random.default_rng(0)
    return [(draw_plate_crop(text, rng), text) for text in [random_plate(rng) for _ in range(40)]]


@pytest.fixture(scope="session")
def plate_model(plates):
    return learn_from_plates(plates).model


@pytest.fixture
def folder(tmp_path, pairs):
    """A folder for each of three classes; the drawn X stands in for a Chinese character."""
    names = {"A": "A", "7": "7", "X": "京"}
    for number, (picture, label) in enumerate(pairs):
        if label in names:
            (tmp_path / "set" / names[label]).mkdir(parents=True, exist_ok=True)
            Image.fromarray(picture).save(tmp_path / "set" / names[label] / f"{number}.png")
    return tmp_path / "set"
