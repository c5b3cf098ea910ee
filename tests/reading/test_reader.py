"""The bundled reader's contract with the engine."""

import shutil
from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import retrieval
from retrieval.photos import resize
from retrieval.reading import choose_reader, formats
from retrieval.reading.networks import rapidocr_models
from retrieval.reading.ppocr.detector import Detector
from retrieval.reading.ppocr.recogniser import Recogniser
from tests.support import PLATES, crop, encode, photo


@settings(max_examples=40)
@given(st.integers(1, 300), st.integers(1, 200), st.integers(0, 10**6))
def test_any_scrap_of_a_photo_gives_well_formed_plates(width, height, seed):
    rng = np.random.default_rng(seed)
    source = np.rot90(crop(PLATES[seed % 4], two_line=seed % 3 == 0), rng.integers(4) * (seed % 2))
    top, left = (rng.integers(side // 2) for side in source.shape[:2])
    plates = choose_reader().read(resize(np.ascontiguousarray(source[top:, left:]), width, height))
    assert [plate.is_plate for plate in plates] == sorted((plate.is_plate for plate in plates), reverse=True)
    for plate in plates:
        assert plate.boxes.shape == (len(plate.text), 4, 2)
        assert np.isfinite(plate.boxes).all() and np.isfinite(plate.corners).all()
        assert 0 <= plate.probability <= 1
        assert (plate.reading.characters["probabilities"].sum(axis=1, dtype=float) < 1.01).all()


def test_a_clear_plate_is_recognised_once_and_other_text_is_not_looked_for(monkeypatch):
    pictures, recognise = [], Recogniser.read
    monkeypatch.setattr(Recogniser, "read", lambda *args: pictures.append(args[1]) or recognise(*args))
    monkeypatch.setattr(Detector, "find_lines", None)
    assert choose_reader().read(crop(PLATES[0]))[0].text == PLATES[0]
    assert len(pictures) == 1


def test_the_identity_follows_the_formats_and_the_weights(monkeypatch):
    reader = choose_reader()
    before = reader.identity
    assert replace(reader).identity == before
    assert replace(reader, weights=replace(reader.weights, plate={})).identity != before
    monkeypatch.setattr(formats, "SOURCE", formats.SOURCE + "\n[Atlantis]")
    assert replace(reader).identity != before


def test_a_folder_of_models_reads_as_the_bundled_ones_do(tmp_path):
    for kind in ("det", "rec"):
        shutil.copy(rapidocr_models() / f"PP-OCRv6_{kind}_small.onnx", tmp_path / f"my_{kind}.onnx")
    assert retrieval.read_plates(encode(photo(PLATES[1])), tmp_path)[0].text == PLATES[1]
