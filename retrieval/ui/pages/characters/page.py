"""The Characters page: cut a plate, and watch each character's nearest neighbours vote."""

from pathlib import Path

import streamlit as st

from retrieval.characters import DEFAULT_K, Evaluation, Features, Model, evaluate, load_model, read_plate
from retrieval.characters.evaluation import LARGEST_K
from retrieval.characters.glyphs import refuse_blank
from retrieval.errors import PhotoError
from retrieval.locations import DEMO_CHARACTERS
from retrieval.photos import load_photo
from retrieval.ui import charts, locks, uploads
from retrieval.ui.blocks import block, problems_shown
from retrieval.ui.limits import check_upload
from retrieval.ui.pages.characters.plate_pictures import plate_picture
from retrieval.ui.queries import Kind, QueryPhoto
from retrieval.ui.view import CharacterSource
from retrieval.ui.visitor import Visitor
from retrieval.ui.widgets import bound

_INTRO = "A plate is cut into characters, and the k nearest labelled samples vote on each one (k-NN)."
_FEATURES = {Features.HOG: "HOG", Features.CLASSIC: "Classic pixels"}
_SOURCES = {
    CharacterSource.EXAMPLE: "Example",
    CharacterSource.QUERY: "Current query",
    CharacterSource.PLATE: "Your plate",
    CharacterSource.CHARACTER: "Your character",
}


def show_characters(visitor: Visitor) -> None:
    path, view = visitor.deployment.characters, visitor.view
    block("intro", title="", description=_INTRO)
    with st.container(horizontal=True, gap="medium", key="character-bar"):
        st.pills(
            "Read",
            _SOURCES,
            required=True,
            format_func=_SOURCES.__getitem__,
            help="What to cut and classify.",
            wrap=True,
            **bound("read", view.read, "default"),
        )
        st.segmented_control(
            "Compare by",
            _FEATURES,
            required=True,
            format_func=_FEATURES.__getitem__,
            help="HOG compares strokes, and nearer samples count more. Classic compares 32×32 pixels.",
            **bound("features", view.features, "default"),
        )
        model = _model(path, _stamp(path), view.features)
        most = min(LARGEST_K, len(model.samples))
        k = min(view.neighbours, most)
        st.slider(
            "Neighbours (k)", 1, most, help="How many samples vote.", width=280, **bound("neighbours", k)
        )
    with st.container(), problems_shown("reading"):
        _reading(visitor, model, k)
    _accuracy(path, model, k)


def _reading(visitor: Visitor, model: Model, k: int) -> None:
    view = visitor.view
    if view.read is CharacterSource.EXAMPLE:
        examples = visitor.library.examples
        _plate(visitor.library.describe(examples.query(examples.clearest_key)), None, model, k)
    elif view.read is CharacterSource.CHARACTER:
        _character(visitor, model, k)
    elif view.read is CharacterSource.PLATE:
        uploads.photo_uploader("A plate or a vehicle. It becomes the current query.")
        if view.query.kind is Kind.UPLOAD:
            _plate(visitor.query_photo(), view.plate, model, k)
    elif view.query.kind is Kind.TEXT:
        raise PhotoError("The current query is a typed plate, so it has no picture to cut.")
    else:
        _plate(visitor.query_photo(), view.plate, model, k)


def _plate(photo: QueryPhoto, plate: int | None, model: Model, k: int) -> None:
    """`plate` is the one that was picked on the Search page."""
    plates = photo.query.plates[plate or 0 :]
    if plate and not plates:
        raise PhotoError(f"{photo.name}: no such plate")
    reading = read_plate(model, plate_picture(photo.query, plate or 0), k, photo.name)
    block("cut", reading=reading, plates=plates)
    block("votes", characters=list(zip(reading.cut.characters, reading.predictions, strict=True)))


def _character(visitor: Visitor, model: Model, k: int) -> None:
    uploads.photo_uploader("A picture of one character, dark or light", uploads.as_character)
    if visitor.view.character:
        upload = visitor.uploads[visitor.view.character]
        check_upload(upload.data, upload.name)
        with locks.describing:
            picture = refuse_blank(load_photo(upload.data, upload.name).pixels, upload.name)
        block("votes", characters=[(picture, *model.classify([picture], k))])


def _accuracy(path: Path, model: Model, k: int) -> None:
    stamp = _stamp(path)
    evaluation = _evaluation(path, stamp, model.features, None if k == DEFAULT_K else k)
    rows = [
        {"Compared by": title, "k": each_k, "Accuracy": round(accuracy, 4)}
        for features, title in _FEATURES.items()
        for each_k, accuracy in _evaluation(path, stamp, features, None).by_k.items()
    ]
    title = "Accuracy against the number of neighbours"
    left, right = st.columns(2)
    with left:
        block("accuracy", evaluation=evaluation, is_drawn=path == DEMO_CHARACTERS)
        chart = charts.lines(
            "accuracy", title, rows, "k", "Accuracy", series="Compared by", mark=k, height=480
        )
        charts.show_chart(chart)
    with right:
        block("confusion", evaluation=evaluation, classes=model.classes)


def _stamp(path: Path) -> int:
    """It changes when the model is trained again."""
    return path.stat().st_mtime_ns if path.exists() else 0


@st.cache_resource(max_entries=len(Features), show_spinner="Loading the samples")
def _model(path: Path, stamp: int, features: Features) -> Model:
    stored = _stored(path, stamp)
    return stored if stored.features is features else Model(stored.samples, features)


@st.cache_resource(max_entries=1, show_spinner=False)
def _stored(path: Path, stamp: int) -> Model:
    return load_model(path)


@st.cache_resource(max_entries=len(Features) * LARGEST_K, show_spinner=False)
def _evaluation(path: Path, stamp: int, features: Features, k: int | None) -> Evaluation:
    """That of the default k, None, also gives the curve, so another k costs one evaluation and not two."""
    return evaluate(_stored(path, stamp).samples, features, k)
