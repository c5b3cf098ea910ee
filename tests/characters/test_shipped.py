"""The shipped model, on lettering that it has not learnt."""

import string

import pytest

from retrieval.characters import load_model, read_plate
from retrieval.locations import DEMO_CHARACTERS
from tools.plates.lettering import PROVINCES


@pytest.fixture(scope="module")
def shipped():
    return load_model(DEMO_CHARACTERS)


def folded(text):
    return text.replace("O", "0").replace("I", "1")


def test_it_knows_every_letter_digit_and_province(shipped):
    assert set(shipped.classes) == set(string.digits + string.ascii_uppercase + PROVINCES)


def test_it_reads_an_unseen_font(shipped, draw):
    alphabet = string.digits + string.ascii_uppercase
    predictions = shipped.classify([draw(character, 60, weight=1) for character in alphabet])
    assert folded("".join(each.label for each in predictions)) == folded(alphabet)


def test_it_reads_the_demos_plates(shipped, plates):
    right = [folded(read_plate(shipped, picture).text) == folded(text) for picture, text in plates[:20]]
    assert sum(right) >= 18
