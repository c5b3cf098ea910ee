"""A new cue takes one file and one line of the list."""

import json
import os
import shutil
from dataclasses import replace

import pytest

from retrieval import DEFAULT
from retrieval.cues import CUES
from tests.support import ROOT, run_python

TOY = """
import numpy as np
from retrieval.choices import Stage
from retrieval.cues.cue import Cue
from retrieval.index.tables import Table

MEAN = Table("mean_colour", np.dtype("<f8"), lambda photo: photo.thumbnail.mean(axis=(0, 1)))

def score(search, photos, options):
    others = np.array([search.index.photo(photo).rows(MEAN) for photo in photos])
    return -np.abs(others - search.query.rows(MEAN)).mean(axis=1) / 255

CUE = Cue(name="toy", title="Toy", stage=Stage.{stage}, help="A toy.", score=score,
          tables=(MEAN,), weight=0.5, setting="toy_weight")
"""

USE = """
import json, sys
from streamlit.testing.v1 import AppTest
from retrieval import DEFAULT, Gallery, build
from retrieval.cues import CUES
from retrieval.evaluation.tuning import auto_tune
from retrieval.locations import APP

photos, index = sys.argv[1:]
old = Gallery.open(index)
alone = DEFAULT.replace(**{cue.setting: float(cue.name == "toy") for cue in CUES}, expansion=0)
migrated = old.as_query(0).search(alone).results
build(photos, index)
results = Gallery.open(index).as_query(0).search(alone).results
queries, tried = Gallery.open(index).query_set(), set()
measure = queries.average_precisions
queries.average_precisions = lambda settings: tried.add(settings.toy_weight) or measure(settings)
auto_tune(queries, DEFAULT)
print(json.dumps({
    "outdated": [old.is_outdated(), Gallery.open(index).is_outdated()],
    "migrated": [result.cues["toy"] for result in migrated],
    "cues": [result.cues["toy"] for result in results],
    "shares": [result.shares["toy"] for result in results],
    "sliders": [slider.label for slider in AppTest.from_file(APP, default_timeout=300).run().slider],
    "tried": sorted(tried),
}))
"""


@pytest.mark.parametrize("stage", ["INITIAL", "RERANK"])
def test_a_toy_cue_reaches_the_ranking_shares_sliders_and_tuning(photo_folder, index_folder, tmp_path, stage):
    for name in ("retrieval", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "app.py", tmp_path)
    (tmp_path / "artifacts").symlink_to(ROOT / "artifacts")
    (tmp_path / "retrieval/cues/toy.py").write_text(TOY.format(stage=stage))
    listed = tmp_path / "retrieval/cues/__init__.py"
    listed.write_text(listed.read_text().replace("CUES = (", "from . import toy\nCUES = (toy.CUE,"))

    index, environment = (
        shutil.copytree(index_folder, tmp_path / "index"),
        os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    process = run_python("-c", USE, photo_folder, index, cwd=tmp_path, env=environment)
    assert process.returncode == 0, process.stderr
    seen = json.loads(process.stdout)
    assert seen["outdated"] == [True, False]
    assert (
        seen["cues"] == sorted(set(seen["cues"]), reverse=True) == pytest.approx(seen["migrated"], abs=0.01)
    )
    assert seen["shares"] == sorted(set(seen["shares"]), reverse=True)
    assert "Toy weight" in seen["sliders"]
    assert len(seen["tried"]) > 3


@pytest.mark.parametrize("cue", CUES, ids=lambda cue: cue.name)
def test_a_cue_of_weight_0_is_not_scored_to_rank(gallery, cue, monkeypatch):
    calls = []
    counted = replace(cue, score=lambda *given: calls.append(1) or cue.score(*given))
    monkeypatch.setattr("retrieval.settings.CUES", [counted if each is cue else each for each in CUES])
    queries, settings = gallery.query_set(sample=3), DEFAULT.replace(expansion=0)
    queries.evaluate(settings.replace(**{cue.setting: 0}))
    assert calls == []
    queries.evaluate(settings.replace(**{cue.setting: 1}))
    assert calls
