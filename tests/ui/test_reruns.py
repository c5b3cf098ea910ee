"""The page's script, run without a browser."""

import cv2
import pytest
import streamlit as st
from PIL import Image
from streamlit.testing.v1 import AppTest

from retrieval import DEFAULT
from retrieval.features.networks import Network
from retrieval.locations import APP, DEMO_GALLERY
from retrieval.ui.subjects import Kind
from tests.support import PLATES, crop, encode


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
        app.slider[number].set_value(app.slider[number].max).run()
    assert not calls
    assert not app.exception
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
