"""Each example shows what it claims. When the demo or the engine changes, choose others in examples.py."""

from pathlib import PurePosixPath

import numpy as np
import pytest

from retrieval import DEFAULT, Stage, Verdict
from retrieval.locations import DEMO_QUERIES
from retrieval.progress import silent
from retrieval.settings import bounds
from retrieval.ui.evaluator import Evaluator
from retrieval.ui.examples import EXAMPLES, OPENING, QUERY_SETS


def shown(answer, stage=Stage.EXPANSION):
    return [result.photo for result in answer.stages[stage].top()]


def label(name):
    return PurePosixPath(EXAMPLES[name].path).parent.name


def test_the_opening_examples_plate_is_found_and_each_stage_improves_it(demo, opening):
    answer = opening.search()
    assert len({tuple(shown(answer, stage)[: DEFAULT.results]) for stage in Stage}) == len(Stage)
    initial, reranked, final = (
        scores.means()["mAP"] for scores in demo.grade(answer, label(OPENING)).values()
    )
    assert answer.verdict is Verdict.FOUND
    assert {result.label for result in answer.matches() + answer.likely()} == {label(OPENING)}
    assert initial < reranked < final
    assert final >= 0.95


@pytest.mark.parametrize("name", ["hog_weight", "lbp_weight", "shortlist", "kept", "expansion", "results"])
def test_each_main_slider_changes_the_opening_examples_result(opening, name):
    stage = Stage.RERANK if name == "kept" else Stage.EXPANSION  # one kept photo brings the whole plate along
    ends = [shown(opening.search(DEFAULT.replace(**{name: value})), stage) for value in bounds(name)]
    assert any(end != shown(opening.search(), stage) for end in ends)


@pytest.mark.parametrize("name", ["day", "night", "crop", "pair"])
def test_a_readable_example_matches_its_own_plate_alone(demo, name):
    matches = demo.search(DEMO_QUERIES / EXAMPLES[name].path).matches()
    assert {result.label for result in matches} == {label(name)}


def test_the_covered_plate_is_found_by_appearance(demo):
    answer = demo.search(DEMO_QUERIES / EXAMPLES["covered"].path)
    assert not answer.matches()
    assert answer.likely()[0].label == label("covered")


def test_the_stranger_is_absent(demo):
    assert demo.search(DEMO_QUERIES / EXAMPLES["stranger"].path).verdict is Verdict.ABSENT


def test_the_first_heat_map_is_not_flat(demo):
    evaluator = Evaluator(demo, DEMO_QUERIES, next(iter(QUERY_SETS.values())), silent)
    assert np.ptp(evaluator.heat_map(DEFAULT, "hog_weight", "lbp_weight", Stage.EXPANSION, silent)) >= 0.01
