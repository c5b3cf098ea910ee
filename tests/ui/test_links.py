import pytest
from hypothesis import given
from hypothesis import strategies as some

from retrieval import CLASSIC, DEFAULT, Settings
from retrieval.ui.address import Address
from retrieval.ui.links import read_view, to_parameters
from retrieval.ui.queries import Kind, QueryName
from retrieval.ui.view import CharacterSource, Page, ResetBy, Tab, View

START = View(query=QueryName(Kind.EXAMPLE, "far"), settings=DEFAULT)
PRESETS = some.sampled_from([DEFAULT, CLASSIC, DEFAULT.replace(hog_weight=1 / 3)])
VIEWS = some.builds(
    View,
    page=some.sampled_from(Page),
    query=some.builds(QueryName, some.sampled_from(Kind), some.text(min_size=1)),
    settings=PRESETS,
    baseline=some.none() | PRESETS,
    plate=some.none() | some.integers(0, 3),
    label=some.text(),
    compare=some.booleans(),
    tab=some.sampled_from(Tab),
    find=some.text(),
    gallery_page=some.integers(1, 9),
    read=some.sampled_from(CharacterSource),
)


@given(VIEWS, PRESETS)
def test_a_link_holds_the_whole_view_whatever_the_default_settings(view, default):
    assert read_view(to_parameters(view), START.replace(settings=default)) == view


@pytest.mark.parametrize("mangled", ["", "many", "-1", "1e9", "nan", "inf"])
def test_a_mangled_value_spoils_no_other(mangled):
    names = ("hog_weight", "shortlist", "encoding", "page", "tab", "compare", "neighbours", "settings", "x")
    parameters = dict.fromkeys(names, mangled) | {"results": "3", "plate": "1"}
    assert read_view(parameters, START) == START.replace(results=3, plate=1)


def test_no_two_choices_share_a_parameter_and_each_reset_names_a_field():
    fields = View.model_fields
    assert not fields.keys() & {*Settings.model_fields, *Kind, "private"} - {"query"}
    marks = [mark for field in fields.values() for mark in field.metadata if isinstance(mark, ResetBy)]
    assert {name for mark in marks for name in mark.names} <= fields.keys()


def test_a_change_resets_what_depended_on_it():
    view, other = START.replace(plate=1, label="AB1", auto_tune=True), QueryName(Kind.TEXT, "A*")
    assert view.replace(query=START.query) == view
    assert view.replace(query=other) == START.replace(query=other, auto_tune=True)
    assert view.replace(query=other, plate=2).plate == 2
    assert not view.replace(hog_weight=2).auto_tune


@pytest.mark.parametrize(
    "changes",
    [
        {"gallery": "1", "query": QueryName(Kind.PHOTO, "SECRET/1.jpg"), "find": "SECRET"},
        {"query": QueryName(Kind.UPLOAD, "1"), "label": "SECRET", "why": "SECRET/1.jpg"},
    ],
    ids=["private gallery", "upload"],
)
def test_an_address_names_no_private_photo_or_plate(changes):
    view = START.replace(**changes)
    assert "SECRET" not in str(Address(view).parameters(view))
    assert Address(view).parameters(view) != Address(view).parameters(view)  # so a guess cannot be checked
