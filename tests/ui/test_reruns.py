"""The page's script, run without a browser."""

import cv2
import numpy as np
import pytest
import streamlit as st
from PIL import Image
from streamlit.testing.v1 import AppTest

from retrieval import DEFAULT, build
from retrieval.locations import APP, DEMO_GALLERY
from retrieval.reading.networks import Network
from retrieval.ui.subjects import Kind
from tests.support import PLATES, crop, encode, write_files

BLANK = np.full((60, 80, 3), 200, np.uint8)


@pytest.fixture
def app():
    yield AppTest.from_file(str(APP), default_timeout=120)
    st.cache_resource.clear()


@pytest.mark.parametrize("is_upload", [False, True])
def test_a_slider_runs_no_model_no_sift_and_no_encoder(app, monkeypatch, is_upload):
    app.run()
    if is_upload:
        app.file_uploader[0].upload("mine.jpg", encode(crop(PLATES[0]))).run()
        assert app.session_state["visitor"].subject.kind is Kind.UPLOAD
    calls = []
    for owner, name in ((Network, "run"), (cv2, "SIFT"), (cv2, "SIFT_create"), (Image.Image, "save")):
        monkeypatch.setattr(owner, name, lambda *_, name=name, **__: calls.append(name))
    for number in range(len(app.slider)):
        assert not app.slider[number].set_value(app.slider[number].max).run().exception
    assert not calls
    assert app.session_state["visitor"].settings.hog_weight == 2


@pytest.mark.parametrize("kind", ["example", "query", "photo"])
def test_a_link_reaches_no_file_outside_its_lists(app, kind):
    app.query_params[kind] = str(next(DEMO_GALLERY.rglob("*.webp")))
    visitor = app.run().session_state["visitor"]
    assert visitor.subject == visitor.library.opening


def test_the_environment_picks_the_gallery_and_the_default_settings(app, monkeypatch, index_folder, tmp_path):
    tuned = DEFAULT.replace(hog_weight=1.35)
    tuned.save(tmp_path / "tuned.json")
    monkeypatch.setenv("PLATE_SEARCH_INDEX", str(index_folder))
    monkeypatch.setenv("PLATE_SEARCH_SETTINGS", str(tmp_path / "tuned.json"))
    visitor = app.run().session_state["visitor"]
    assert not app.exception
    assert visitor.settings == tuned
    assert visitor.described().label in PLATES


def test_a_missing_index_is_a_message(app, monkeypatch, tmp_path):
    monkeypatch.setenv("PLATE_SEARCH_INDEX", str(tmp_path))
    assert not app.run().exception
    assert not app.slider


@pytest.mark.parametrize("page", ["search", "tune", "gallery", "characters"])
@pytest.mark.parametrize("pixels", [crop(PLATES[0]), BLANK], ids=["plate", "blank"])
def test_every_page_copes_with_a_gallery_of_one_photo(monkeypatch, tmp_path, page, pixels):
    build(write_files(tmp_path / "photos", {f"{PLATES[0]}_1.jpg": pixels}), tmp_path / "index")
    monkeypatch.setenv("PLATE_SEARCH_INDEX", str(tmp_path / "index"))
    assert not AppTest.from_function(show_page, args=(page,), default_timeout=120).run().exception


def show_page(name):
    """AppTest runs this function's source as a script, so it imports for itself."""
    from importlib import import_module

    from retrieval.ui.blocks import problems_shown
    from retrieval.ui.visitor import admit_visitor

    admit_visitor()
    with problems_shown(name):
        getattr(import_module(f"retrieval.ui.pages.{name}"), f"show_{name}")()


@pytest.mark.parametrize(
    "data", [encode(BLANK), encode(BLANK[:1, :1]), b"no photo"], ids=["blank", "dot", "text"]
)
def test_a_hopeless_upload_is_answered(app, data):
    assert not app.run().file_uploader[0].upload("mine.jpg", data).run().exception


@pytest.mark.parametrize("typed", ["--", "*", "<b>", "A" * 500])
def test_any_typed_text_is_answered(app, typed):
    assert not app.run().text_input[0].set_value(typed).run().exception
