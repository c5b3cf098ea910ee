"""A visitor's own view of the gallery, and what the first screen and the walkthrough show."""

import gc
import json
import weakref

import numpy as np
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from retrieval import DEFAULT, Alterations, Gallery, Stage, Verdict, build
from retrieval.cues.appearance import ASMK
from retrieval.errors import PhotoError
from retrieval.locations import APP
from retrieval.ui.additions import Additions
from retrieval.ui.deployment import read_deployment
from retrieval.ui.findings import Finding
from retrieval.ui.library import Library
from retrieval.ui.pages.how import walkthrough
from retrieval.ui.pages.how.steps import STEPS
from retrieval.ui.pages.tune import strengths
from retrieval.ui.queries import Kind, QueryName
from retrieval.ui.view import View
from tests.support import PLATES, crop, crops, encode, photo, run_python, write_files

OWN = ("ZR205TK", "GS771LD")


@pytest.fixture
def shared(gallery):
    return Library(gallery)


def with_added(shared, plates=OWN):
    additions = Additions()
    for plate in plates:
        additions.add(plate.lower(), shared.describe_upload("image.jpg", encode(photo(plate))))
    return additions


def best(library, query):
    return Finding.of(library, DEFAULT, query, View(query=library.examples.opening, settings=DEFAULT)).best(5)


def test_added_photos_share_the_gallery_and_leave_it_as_it_was(shared):
    own = with_added(shared).over(shared)
    assert own.gallery.index.segments[0] is shared.gallery.index.segments[0]
    assert sorted(own.gallery.paths[len(shared.gallery) :]) == [
        "Your photos/image.jpg",
        "Your photos/image.jpg (2)",
    ]
    for plate in OWN:
        second = encode(photo(plate, 1))
        assert own.name_of(best(own, own.describe_upload("a", second))[0].photo) == plate.lower()
        assert shared.gallery.search(second).verdict is Verdict.ABSENT
    assert own.describe(shared.examples.opening).query.index is own.gallery.index
    with pytest.raises(PhotoError):
        shared.number_of(OWN[0].lower())


def test_only_a_copy_of_an_added_photo_finds_its_source(shared):
    own, harder = with_added(shared, OWN[:1]).over(shared), Alterations(blurred=0.2)
    for name, finds_it in ((QueryName(Kind.UPLOAD, OWN[0].lower()), True), (shared.examples.opening, False)):
        source = own.describe(name)
        assert own.find(source) not in source.query.search().final.photos
        assert (own.find(source) in own.alter(source, harder, None).query.search().final.photos) == finds_it


def test_a_removed_photo_is_gone_from_memory(shared):
    additions = with_added(shared)
    rows = weakref.ref(additions.over(shared).gallery.index.segments[-1])
    additions.remove(OWN[0].lower())
    assert list(additions.over(shared).added) == [OWN[1].lower()]
    gc.collect()
    assert rows() is None
    additions.remove(OWN[1].lower())
    assert additions.over(shared) is shared


def test_no_widget_keeps_a_replaced_library_alive():
    app, libraries = AppTest.from_file(str(APP), default_timeout=120).run(), []
    for plate in PLATES[:3]:
        app.file_uploader[0].upload("mine.jpg", encode(crop(plate))).run()
        next(button for button in app.button if button.label == "Add it to my gallery").click().run()
        libraries.append(weakref.ref(app.session_state["visitor"].library))
    st.cache_resource.clear()
    gc.collect()
    assert [library() is None for library in libraries] == [True, True, False]


def test_an_added_photo_follows_the_visitor_to_a_gallery_with_other_words(shared, demo):
    additions = with_added(shared, OWN[:1])
    rows = [
        own.gallery.index.photo(own.added[OWN[0].lower()]).rows(ASMK)
        for own in map(additions.over, (shared, Library(demo)))
    ]
    assert not np.array_equal(*rows)
    assert (
        additions.over(Library(demo))
        .gallery.search(encode(photo(OWN[0], 1)))
        .results[0]
        .path.endswith("image.jpg")
    )


def test_an_absent_plate_shows_only_plates_that_read_nearly_like_it(shared):
    twin = PLATES[0][:-2] + "79"
    assert {result.plate for result in best(shared, shared.describe_upload("a", encode(crop(twin))))} == {
        PLATES[0]
    }
    assert best(shared, shared.describe_upload("a", encode(crop(OWN[0])))) == []


def test_the_histogram_weights_words_as_the_search_does(gallery):
    first, second = (
        {row["Word"]: row["Count × IDF"] for row in walkthrough.histogram(gallery.as_query(photo))}
        for photo in (0, 1)
    )
    cosine = sum(first[word] * second[word] for word in first.keys() & second.keys()) / np.prod(
        [np.linalg.norm(list(each.values())) for each in (first, second)]
    )
    results = (
        gallery.as_query(0).search(DEFAULT.replace(encoding="bof", standardise=False)).final.top(len(gallery))
    )
    assert next(each.cues["appearance"] for each in results if each.photo == 1) == pytest.approx(
        cosine, abs=1e-3
    )


def test_each_step_has_two_sentences():
    assert {sentences.count(". ") for _, sentences in STEPS.values()} == {1}


def test_the_deployments_words_belong_to_its_own_gallery(tmp_path, monkeypatch):
    (file := tmp_path / "deployment.toml").write_text(
        'title = "Car parks"\ncredit = "By <us>"\nphotos = "photos"'
    )
    assert (read_deployment(file).title, read_deployment(file).credit) == ("Car parks", "By <us>")
    monkeypatch.setenv("PLATE_SEARCH_PHOTOS", str(tmp_path))
    assert not read_deployment(file).is_published
    monkeypatch.delenv("PLATE_SEARCH_PHOTOS")
    monkeypatch.setenv("PLATE_SEARCH_INDEX", str(tmp_path))
    assert (read_deployment(file).title, read_deployment(file).photos) == ("", None)


def test_tune_makes_queries_and_plots_their_strength_without_labels(tmp_path, monkeypatch):
    build(write_files(tmp_path / "photos", crops(PLATES[:3], 2)), tmp_path / "index", labels="none")
    monkeypatch.setenv("PLATE_SEARCH_INDEX", str(tmp_path / "index"))
    monkeypatch.setattr(strengths, "_QUERIES", 2)
    app = AppTest.from_file(str(APP), default_timeout=120)
    app.query_params.update(page="tune", tab="strengths", strengths="true")
    while jobs := app.run().session_state["visitor"].jobs:
        for job in jobs.values():
            job.wait(120)
            assert not job.problem
    st.cache_resource.clear()
    assert any("groups of read plates stand in" in block.proto.json for block in app.get("bidi_component"))
    charts = [json.loads(chart.proto.spec) for chart in app.get("vega_lite_chart")]
    assert len(charts) == len(Alterations.model_fields)
    covered = Gallery.open(tmp_path / "index").evaluate(sample=2, harder=Alterations(covered=1))
    last = {"Stage": Stage.EXPANSION.heading, "Strength": 1, "mAP": round(covered.mean_average_precision, 4)}
    assert charts[-1]["layer"][0]["data"]["values"][-1] == last


def test_search_loads_no_chart_library_and_charts_load_no_data_frames():
    script = """
import sys
from streamlit.testing.v1 import AppTest
app = AppTest.from_file("app.py", default_timeout=120).run()
print("altair" in sys.modules)
app.session_state["visitor"].change(page="how")
print(len(app.run().get("vega_lite_chart")), "altair" in sys.modules, "pyarrow" in sys.modules)
"""
    assert run_python("-c", script).stdout.split() == ["False", "3", "True", "False"]
