import pytest

from retrieval import CLASSIC, DEFAULT
from retrieval.ui.links import read_settings, read_subject, to_parameters
from retrieval.ui.subjects import Kind, Subject


@pytest.mark.parametrize(("sent", "default"), [(DEFAULT, CLASSIC), (CLASSIC, DEFAULT)])
def test_a_link_keeps_its_meaning_under_another_default(sent, default):
    assert read_settings(to_parameters(sent, None), default) == sent


@pytest.mark.parametrize("mangled", ["", "many", "-1", "1e9", "nan", "inf"])
def test_a_mangled_value_spoils_no_other(mangled):
    parameters = {"hog_weight": mangled, "shortlist": mangled, "encoding": mangled, "x": "1", "results": "3"}
    assert read_settings(parameters, DEFAULT) == DEFAULT.replace(results=3)


def test_every_subject_but_an_upload_travels():
    for kind in Kind:
        subject = Subject(kind, "京A 1?3")
        assert read_subject(to_parameters(DEFAULT, subject)) == (None if kind is Kind.UPLOAD else subject)
