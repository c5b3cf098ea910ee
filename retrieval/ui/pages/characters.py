"""The Characters page: cut a plate, and watch each character's nearest neighbours vote."""

from pathlib import Path

import streamlit as st

from retrieval.characters import DEFAULT_K, Evaluation, Features, Model, evaluate, load_model, read_plate
from retrieval.characters.evaluation import LARGEST_K
from retrieval.characters.glyphs import refuse_blank
from retrieval.errors import PhotoError
from retrieval.locations import DEMO_CHARACTERS
from retrieval.photos import load_photo
from retrieval.ui import locks, uploads
from retrieval.ui.blocks import block, problems_shown
from retrieval.ui.charts import Chart, Line
from retrieval.ui.limits import check_upload
from retrieval.ui.subjects import Described, Kind, Subject
from retrieval.ui.visitor import Visitor, current_visitor

_FEATURES = {Features.HOG: "HOG", Features.CLASSIC: "Classic pixels"}
_EXAMPLE, _QUERY, _PLATE, _CHARACTER = _SOURCES = ("Example", "Current query", "Your plate", "Your character")


def show_characters() -> None:
    visitor = current_visitor()
    path = visitor.deployment.characters
    with st.container(horizontal=True, gap="medium", key="character-bar"):
        source = st.pills(
            "Read", _SOURCES, default=_EXAMPLE, required=True, help="What to cut and classify.", wrap=True
        )
        features = st.segmented_control(
            "Compare by",
            _FEATURES,
            default=Features.HOG,
            required=True,
            format_func=_FEATURES.__getitem__,
            help="HOG compares strokes, and nearer samples count more. Classic compares 32×32 pixels.",
        )
        model = _model(path, features)
        most = min(LARGEST_K, len(model.samples))
        k = st.slider(
            "Neighbours (k)", 1, most, min(DEFAULT_K, most), help="How many samples vote.", width=280
        )
    with st.container(), problems_shown("reading"):
        _reading(visitor, source, model, k)
    _accuracy(path, model, k)


def _reading(visitor: Visitor, source: str, model: Model, k: int) -> None:
    if source == _EXAMPLE:
        _plate(visitor.library.describe(visitor.library.clearest), model, k)
    elif source == _CHARACTER:
        _character(model, k)
    elif source == _PLATE:
        uploads.photo_uploader("A plate or a vehicle. It becomes the current query.", visitor.ask)
        if visitor.subject.kind is Kind.UPLOAD:
            _plate(visitor.described(), model, k)
    elif visitor.subject.kind is Kind.TEXT:
        raise PhotoError("The current query is a typed plate, so it has no picture to cut.")
    else:
        _plate(visitor.described(), model, k)


def _plate(photo: Described, model: Model, k: int) -> None:
    reading = read_plate(model, photo.plate_picture, k, photo.name)
    block("cut", reading=reading, plates=photo.query.plates)
    block("votes", characters=list(zip(reading.cut.characters, reading.predictions, strict=True)))


def _character(model: Model, k: int) -> None:
    def keep(upload: Subject) -> None:
        st.session_state["character"] = upload

    uploads.photo_uploader("A picture of one character, dark or light", keep)
    if upload := st.session_state.get("character"):
        check_upload(upload.data, upload.name)
        with locks.describing:
            picture = refuse_blank(load_photo(upload.data, upload.name).pixels, upload.name)
        block("votes", characters=[(picture, *model.classify([picture], k))])


def _accuracy(path: Path, model: Model, k: int) -> None:
    evaluation = _evaluation(path, model.features, k)
    lines = [
        Line(
            title,
            list(_evaluation(path, each, k).by_k.values()),
            "main" if each is model.features else "second",
        )
        for each, title in _FEATURES.items()
    ]
    block(
        "accuracy",
        evaluation=evaluation,
        chart=Chart("Neighbours (k)", list(evaluation.by_k), lines, current=k),
        classes=model.classes,
        is_drawn=path == DEMO_CHARACTERS,
    )


@st.cache_resource(max_entries=len(Features), show_spinner="Loading the samples")
def _model(path: Path, features: Features) -> Model:
    return Model(load_model(path).samples, features)


@st.cache_resource(max_entries=len(Features) * LARGEST_K, show_spinner=False)
def _evaluation(path: Path, features: Features, k: int) -> Evaluation:
    return evaluate(_model(path, features).samples, features, k)
