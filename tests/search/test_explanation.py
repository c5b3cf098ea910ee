"""What `explain` shows of a result."""

import numpy as np
import pytest

from retrieval import CLASSIC
from tests.support import PLATES, crop, encode, photo


def explain(gallery, pixels, **options):
    return gallery.describe(encode(pixels)).explain(gallery.paths.index(f"{PLATES[0]}/0.jpg"), **options)


@pytest.mark.parametrize(
    ("plate", "ours", "theirs", "differing"),
    [
        ("KT482XM", "KT482XM", "KT482XM", []),
        ("KT432XM", "KT432XM", "KT482XM", [3]),
        ("KT48XM", "KT48-XM", "KT482XM", [4]),
    ],
)
def test_characters_are_aligned_and_the_differing_one_shows(gallery, plate, ours, theirs, differing):
    characters = explain(gallery, crop(plate)).characters
    assert "".join(each.query or "-" for each in characters) == ours
    assert "".join(each.result or "-" for each in characters) == theirs
    assert [place for place, each in enumerate(characters) if each.agreement < 0.5] == differing


def test_keypoints_join_the_same_spots_of_the_two_pictures(gallery):
    explanation = explain(gallery, np.roll(photo(PLATES[0]), 48, axis=1))
    sides = np.array([picture.shape[1] for picture in explanation.photos])
    shares = explanation.keypoints / sides[:, None]
    assert len(shares) > 20
    assert np.median(shares[:, 0] - shares[:, 1], axis=0) == pytest.approx([0.1, 0], abs=0.01)


def test_hog_and_lbp_are_drawn_for_what_they_look_at(gallery):
    for options, is_wide in (({}, True), ({"settings": CLASSIC}, False)):
        pictures = explain(gallery, photo(PLATES[0], 100), **options).pictures
        for picture in (*pictures["hog"], *pictures["lbp"]):
            assert (picture.shape[1] > 2 * picture.shape[0]) == is_wide
            assert picture.std() > 0


def test_a_photo_without_a_plate_has_nothing_to_align(gallery):
    explanation = explain(gallery, np.zeros((60, 60, 3), np.uint8))
    assert (explanation.plates, explanation.characters, len(explanation.keypoints)) == (None, [], 0)
