"""Presets, and settings files as people save and edit them."""

import pytest

from retrieval import CLASSIC, DEFAULT, Encoding, Settings
from retrieval.errors import SettingsError
from retrieval.settings import preset


def test_classic_holds_the_published_values():
    classic = preset("classic")
    assert (classic.encoding, classic.text_weight) == (Encoding.BOF, 0)
    assert (classic.hog_weight, classic.lbp_weight) == (0.5, 0.6)
    assert (classic.shortlist, classic.kept, classic.expansion, classic.results) == (15, 10, 5, 10)


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(SettingsError, match="default, classic"):
        preset("best")


def test_saved_settings_load_the_same(tmp_path):
    CLASSIC.save(tmp_path / "a.json")
    assert Settings.load(tmp_path / "a.json") == CLASSIC


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_loads_and_keeps_the_other_defaults(tmp_path, encoding):
    (tmp_path / "a.json").write_bytes('{\r\n\t"hog_weight": 1.25, "kept": 7.0\r\n}\r\n'.encode(encoding))
    assert Settings.load(tmp_path / "a.json") == DEFAULT.replace(hog_weight=1.25, kept=7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a JSON"),
        ('{"kept": 3,}', "line 1"),
        ("[1]", "the settings"),
        ('{"hog": 1}', "hog: no such setting"),
        ('{"kept": 3, "kept": 4}', "kept is given twice"),
        ('{"hog_weight": -1}', "hog_weight"),
        ('{"hog_weight": NaN}', "hog_weight"),
        ('{"hog_weight": "0,5"}', "hog_weight"),
        ('{"shortlist": 2.5}', "shortlist"),
        ('{"encoding": "sift"}', "bof"),
    ],
)
def test_a_wrong_file_gets_one_line_that_names_it_and_the_cause(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(SettingsError, match=rf"\A.*a\.json: .*{cause}.*\Z"):
        Settings.load(tmp_path / "a.json")


def test_a_missing_file_or_folder_is_named(tmp_path):
    for attempt in (Settings.load, DEFAULT.save):
        with pytest.raises(SettingsError, match=r"a\.json: No such file"):
            attempt(tmp_path / "missing" / "a.json")


def test_a_changed_value_is_checked():
    with pytest.raises(SettingsError, match="shortlist"):
        DEFAULT.replace(shortlist=0)
