"""What holds for every ranking, under any settings."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from retrieval import CLASSIC, DEFAULT, Encoding, Gallery, Region, Settings, Stage, build
from retrieval.search.stages import best_first
from retrieval.settings import bounds
from tests.support import PLATES, crop, crops, encode, photo, write_files


def values_of(name):
    kind = Settings.model_fields[name].annotation
    if kind in (int, float):
        return (st.integers if kind is int else st.floats)(*bounds(name))
    return st.sampled_from({bool: [False, True], Encoding: list(Encoding), Region: list(Region)}[kind])


CHANGES = st.fixed_dictionaries({}, optional={name: values_of(name) for name in Settings.model_fields})
SETTINGS = st.builds(lambda base, new: base.replace(**new), st.sampled_from([DEFAULT, CLASSIC]), CHANGES)
KINDS = st.sampled_from(["new", "copy", "crop", "covered", "blank"])
COPIED = f"{PLATES[1]}/0.jpg"


@pytest.fixture(scope="module")
def queries(gallery, photo_folder):
    sources = {
        "new": encode(photo(PLATES[0], 100)),
        "copy": (photo_folder / COPIED).read_bytes(),
        "crop": encode(crop(PLATES[2])),
        "covered": encode(photo(PLATES[3], 100, covered=True)),
        "blank": encode(np.zeros((40, 40, 3), np.uint8)),
    }
    return {kind: gallery.describe(source) for kind, source in sources.items()}


@given(KINDS, SETTINGS)
@settings(max_examples=60)
def test_each_stage_ranks_every_photo_once_but_the_querys_copy(gallery, queries, kind, chosen):
    answer = queries[kind].search(chosen)
    assert answer.same_photo == ([COPIED] if kind == "copy" else [])
    assert list(answer.stages) == list(Stage)
    for ranking in answer.stages.values():
        paths = [gallery.paths[number] for number in ranking.photos]
        assert sorted(paths + answer.same_photo) == sorted(gallery.paths)
    assert not {neighbour.path for neighbour in answer.neighbours} & set(answer.same_photo)
    assert len(answer.results) == min(chosen.results, len(paths))


@given(KINDS, SETTINGS)
def test_scores_never_rise_and_their_shares_add_up(gallery, queries, kind, chosen):
    for ranking in queries[kind].search(chosen).stages.values():
        assert np.isfinite(ranking.scores).all()
        assert (np.diff(ranking.scores) <= 1e-6).all()
        for result in ranking.top(len(gallery)):
            assert abs(sum(result.shares.values()) - result.score) < 1e-3


@given(KINDS, SETTINGS, st.integers(1, 20))
@settings(max_examples=60)
def test_the_rerank_leaves_the_rest_in_initial_order(queries, kind, chosen, shortlist):
    stages = queries[kind].search(chosen.replace(shortlist=shortlist)).stages
    initial, reranked = stages[Stage.INITIAL].photos.tolist(), stages[Stage.RERANK].photos.tolist()
    assert reranked[shortlist:] == initial[shortlist:]
    for result in stages[Stage.RERANK].top(shortlist):
        assert result.moved == initial.index(result.photo) - reranked.index(result.photo)


@given(KINDS, SETTINGS)
@settings(max_examples=30)
def test_no_setting_sways_a_verdict_or_a_probability(queries, kind, chosen):
    usual, answer = queries[kind].search(), queries[kind].search(chosen)
    assert (answer.verdict, answer.is_match.tolist()) == (usual.verdict, usual.is_match.tolist())
    assert answer.is_likely.tolist() == usual.is_likely.tolist()
    chances = [
        {result.photo: result.probability for result in each.final.top(99)} for each in (usual, answer)
    ]
    assert chances[0] == chances[1]


@given(KINDS, SETTINGS)
@settings(max_examples=30)
def test_without_neighbours_the_rerank_is_final(queries, kind, chosen):
    answer = queries[kind].search(chosen.replace(expansion=0))
    assert answer.final.photos.tolist() == answer.stages[Stage.RERANK].photos.tolist()


@given(SETTINGS, SETTINGS)
@settings(max_examples=20)
def test_an_answer_does_not_depend_on_earlier_settings(gallery, earlier, chosen):
    used = gallery.as_query(3)
    used.search(earlier)
    expected = gallery.as_query(3).search(chosen).final
    assert used.search(chosen).final.scores == pytest.approx(expected.scores, abs=1e-5)


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """One query in two galleries that hold the same photos under names that sort the other way round."""
    files = crops(PLATES[:3], 2) | {f"{n}.jpg": encode(np.zeros((9, 9 + n, 3), np.uint8)) for n in range(3)}
    renamed = {f"{9 - number}.jpg": files[name] for number, name in enumerate(sorted(files))}
    pairs = []
    for contents in (files, renamed):
        root = tmp_path_factory.mktemp("twin")
        build(write_files(root / "photos", contents), root / "index")
        pairs.append((contents, Gallery.open(root / "index").describe(encode(crop(PLATES[0], 50)))))
    return pairs


@given(SETTINGS)
@settings(max_examples=30)
def test_renaming_files_changes_no_ranking(twins, chosen):
    first, second = (
        [[files[result.path] for result in stage.top(9)] for stage in query.search(chosen).stages.values()]
        for files, query in twins
    )
    assert first == second


@given(
    arrays(np.float32, (2, 12), elements=st.floats(width=32, allow_nan=False) | st.sampled_from([0, -0.0]))
)
def test_the_fast_sort_is_a_stable_sort(scores):
    assert best_first(scores).tolist() == np.argsort(-scores, kind="stable").tolist()
