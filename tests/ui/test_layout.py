"""The arithmetic behind what is drawn."""

import pytest

from retrieval import Settings
from retrieval.settings import bounds
from retrieval.ui.controls import MAIN, MORE
from retrieval.ui.evaluator import steps
from retrieval.ui.pages.gallery.paging import PHOTOS_A_PAGE, paginate


def test_every_setting_has_one_control():
    names = [name for stages in (MAIN, MORE) for each in stages.values() for name in each]
    assert sorted(names) == sorted(Settings.model_fields)


@pytest.mark.parametrize("name", ["hog_weight", "sharpness", "shortlist", "kept", "expansion"])
def test_a_setting_is_tried_at_eleven_values_from_end_to_end(name):
    values = steps(name)
    assert len(set(values)) == 11
    assert (values[0], values[-1]) == bounds(name)


def test_paging_shows_every_photo_once_and_the_unread_last():
    pages = paginate({None: [0], "B2": list(range(1, 200)), "A1": [200, 201]})
    assert [photo for page in pages for group in page for photo in group.photos] == [
        200,
        201,
        *range(1, 200),
        0,
    ]
    assert all(0 < sum(len(group.photos) for group in page) <= PHOTOS_A_PAGE for page in pages)


def test_paging_finds_plates_as_typed():
    groups = {"AB12": [0], "CD34": [1], None: [2]}
    assert [group.plate for group in paginate(groups, "b-1")[0]] == ["AB12"]
    assert paginate(groups, "zz") == [[]]
