"""The page's script, run without a browser."""

import html
import json
import re

import cv2
import numpy as np
import pytest
import streamlit as st
from PIL import Image
from streamlit.testing.v1 import AppTest

from retrieval import DEFAULT, Verdict, build
from retrieval.locations import APP, DEMO_GALLERY
from retrieval.reading.networks import Network
from retrieval.ui.queries import Kind
from retrieval.ui.view import Page
from tests.support import PLATES, crop, encode, write_files

BLANK = np.full((60, 80, 3), 200, np.uint8)


@pytest.fixture
def app():
    yield AppTest.from_file(str(APP), default_timeout=120)
    st.cache_resource.clear()


def shown(app):
    """The text of the templates that the run has drawn. It must have raised nothing."""
    assert not app.exception
    markup = " ".join(json.loads(block.proto.json)["html"] for block in app.get("bidi_component"))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


@pytest.mark.parametrize("is_upload", [False, True])
def test_a_slider_runs_no_model_no_sift_and_no_encoder(app, monkeypatch, is_upload):
    app.run()
    if is_upload:
        app.file_uploader[0].upload("mine.jpg", encode(crop(PLATES[0]))).run()
        assert app.session_state["visitor"].view.query.kind is Kind.UPLOAD
    calls = []
    for owner, name in ((Network, "run"), (cv2, "SIFT"), (cv2, "SIFT_create"), (Image.Image, "save")):
        monkeypatch.setattr(owner, name, lambda *_, name=name, **__: calls.append(name))
    for number in range(len(app.slider)):
        assert not app.slider[number].set_value(app.slider[number].max).run().exception
        app.run()  # AppTest keeps only what the last run has drawn, and a slider's run draws no slider
    assert not calls
    assert app.session_state["visitor"].settings.hog_weight == 2


@pytest.mark.parametrize("kind", ["example", "query", "photo"])
def test_a_link_reaches_no_file_outside_its_lists(app, kind):
    app.query_params[kind] = str(next(DEMO_GALLERY.rglob("*.webp")))
    assert re.search("is not in the gallery|is not among the queries|no such example", shown(app.run()))
    assert not app.slider


def test_the_environment_picks_the_gallery_and_the_default_settings(app, monkeypatch, index_folder, tmp_path):
    tuned = DEFAULT.replace(hog_weight=1.35)
    tuned.save(tmp_path / "tuned.json")
    monkeypatch.setenv("PLATE_SEARCH_INDEX", str(index_folder))
    monkeypatch.setenv("PLATE_SEARCH_SETTINGS", str(tmp_path / "tuned.json"))
    visitor = app.run().session_state["visitor"]
    assert not app.exception
    assert visitor.settings == tuned
    assert visitor.query_photo().label in PLATES


def test_a_missing_index_is_a_message(app, monkeypatch, tmp_path):
    monkeypatch.setenv("PLATE_SEARCH_INDEX", str(tmp_path))
    assert "no index here" in shown(app.run())
    assert not app.slider


@pytest.mark.parametrize("pixels", [crop(PLATES[0]), BLANK], ids=["plate", "blank"])
def test_every_page_copes_with_a_gallery_of_one_photo(monkeypatch, tmp_path, pixels):
    build(write_files(tmp_path / "photos", {f"{PLATES[0]}_1.jpg": pixels}), tmp_path / "index", labels="name")
    monkeypatch.setenv("PLATE_SEARCH_INDEX", str(tmp_path / "index"))
    search, how, tune, gallery, characters = map(shown_on, Page)
    assert "The gallery has no other photo." in search
    assert (Verdict.NO_PLATE if pixels is BLANK else Verdict.ABSENT).message in search
    assert "no other photo to compare with" in how
    assert "no query has another photo of its plate" in tune
    assert f"{PLATES[0]} 1 photo" in gallery
    assert (f"{PLATES[0]}_1.jpg: " if pixels is BLANK else PLATES[0]) in characters


def shown_on(page):
    app = AppTest.from_file(str(APP), default_timeout=120)
    app.query_params["page"] = page.value
    for job in app.run().session_state["visitor"].jobs.values():
        job.wait(120)
    return shown(app.run())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (encode(BLANK), Verdict.NO_PLATE.message),
        (encode(BLANK[:1, :1]), Verdict.NO_PLATE.message),
        (b"no photo", "mine.jpg: not an image"),
        (encode(Image.new("L", (5000, 5000)), "TIFF", compression="packbits"), "mine.jpg: 25.0 megapixels"),
    ],
    ids=["blank", "dot", "text", "too large"],
)
def test_a_hopeless_upload_is_answered(app, data, message):
    assert message in shown(app.run().file_uploader[0].upload("mine.jpg", data).run())


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("--", "type a plate: letters and digits"),
        ("*", Verdict.FOUND.message),
        ("<b>", f"B {Verdict.LIKELY.message}"),
        ("A" * 500, "at most 12 characters"),
    ],
    ids=["dashes", "star", "markup", "long"],
)
def test_any_typed_text_is_answered(app, typed, message):
    assert message in shown(app.run().text_input[0].set_value(typed).run())
