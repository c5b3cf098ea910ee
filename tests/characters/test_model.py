import math
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.characters import Features, Model, Samples
from retrieval.errors import LabelError, PhotoError, SettingsError


def plain_knn(query, pairs, k):
    """The published method, one pixel and one sample at a time."""

    def pixels(picture):
        return [int(value <= 127) for row in cv2.resize(picture, (32, 32)).tolist() for value in row]

    wanted = pixels(query)
    distances = [
        math.sqrt(sum(a != b for a, b in zip(wanted, pixels(each), strict=True))) for each, _ in pairs
    ]
    nearest = sorted(range(len(pairs)), key=distances.__getitem__)[:k]
    votes = Counter(pairs[index][1] for index in nearest)
    winner = next(pairs[index][1] for index in nearest if votes[pairs[index][1]] == max(votes.values()))
    return winner, nearest, [distances[index] for index in nearest]


@settings(max_examples=20)
@given(seed=st.integers(0, 2**32), k=st.integers(1, 20))
def test_classic_agrees_with_a_plain_loop(seed, k):
    rng = np.random.default_rng(seed)
    # Coarse blocks and three labels make ties common, in distance and in votes.
    blocks = [np.kron(rng.permutation(16).reshape(4, 4) * 17, np.ones((8, 8))) for _ in range(23)]
    pictures = [block.astype(np.uint8) for block in blocks]
    pairs = [(picture, "ABC"[number % 3]) for number, picture in enumerate(pictures[:20])]
    predictions = Model(Samples.of(pairs), Features.CLASSIC).classify(pictures[20:], k)
    for query, prediction in zip(pictures[20:], predictions, strict=True):
        label, nearest, distances = plain_knn(query, pairs, k)
        assert prediction.label == label
        assert [each.sample for each in prediction.neighbours] == nearest
        assert [each.distance for each in prediction.neighbours] == pytest.approx(distances)


@settings(max_examples=150)
@given(
    data=st.data(),
    size=st.integers(18, 200),
    margins=st.tuples(*[st.integers(0, 60)] * 4),
    shades=st.sampled_from([(0, 255), (255, 0), (140, 200), (90, 30)]),
)
def test_polarity_size_and_margin_do_not_change_the_answer(model, draw, data, size, margins, shades):
    character = data.draw(st.sampled_from(model.classes))
    picture = np.pad(draw(character, size, margin=0), [margins[:2], margins[2:]], constant_values=255)
    picture = np.interp(picture, (0, 255), shades).astype(np.uint8)
    assert model.classify([picture])[0].label == character


def test_tight_crops_teach_the_same_characters_in_either_polarity(model, draw):
    tight = [(draw(character, 40, weight=1, margin=0), character) for character in model.classes]
    mixed = [
        (255 - picture if number % 2 else picture, label) for number, (picture, label) in enumerate(tight)
    ]
    predictions = Model(Samples.of(mixed)).classify([draw(character) for character in model.classes])
    assert [each.label for each in predictions] == model.classes


@pytest.mark.parametrize("features", Features)
def test_a_prediction_explains_itself(model, pairs, features):
    picture, label = pairs[20]
    [prediction] = Model(model.samples, features).classify([cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB)], k=9)
    nearest = prediction.neighbours[0]
    assert (nearest.sample, nearest.label, nearest.distance) == (20, label, pytest.approx(0, abs=0.01))
    assert (nearest.picture.dtype, nearest.picture[0, 0]) == (np.uint8, 255)
    distances = [each.distance for each in prediction.neighbours]
    assert len(distances) == 9 and distances == sorted(distances)
    assert set(prediction.votes) == {each.label for each in prediction.neighbours}
    assert prediction.votes[prediction.label] == max(prediction.votes.values())
    assert sum(prediction.votes.values()) == pytest.approx(1)


@pytest.mark.parametrize("features", Features)
def test_one_sample_in_twenty_is_far_from_those_of_other_groups(model, features):
    grouped = Model(replace(model.samples, groups=np.arange(72) % 6), features)
    vectors, groups = grouped.vectors_of(grouped.samples), grouped.samples.groups
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    nearest = np.where(groups[:, None] == groups, np.inf, distances).min(axis=1)
    assert grouped.far_distance == pytest.approx(np.quantile(nearest, 0.95), abs=1e-3)


def test_an_unknown_character_is_far_even_at_a_full_vote(model, draw):
    known, unknown = model.classify([draw("K"), draw("*", 80)], k=1)
    assert (known.is_far, unknown.is_far, unknown.votes[unknown.label]) == (False, True, 1)


def test_near_neighbours_outvote_a_distant_majority(model, draw):
    assert model.classify([draw("K")], k=len(model.samples))[0].label == "K"


@pytest.mark.parametrize("shape", [(1, 2), (2, 1), (30, 2), (2, 900), (3, 3)])
def test_any_picture_with_contrast_gets_an_answer(model, shape):
    picture = np.random.default_rng(1).integers(0, 256, shape, dtype=np.uint8)
    picture.flat[:2] = 0, 255
    assert math.isfinite(model.classify([picture])[0].neighbours[0].distance)


def test_a_large_k_begins_with_the_neighbours_of_a_small_one(pairs, draw):
    doubled = Model(Samples.of(pairs * 2), Features.CLASSIC)
    few, many = (doubled.classify([draw("K")], k)[0].neighbours for k in (20, 144))
    assert [(each.sample, each.distance) for each in many[:20]] == [
        (each.sample, each.distance) for each in few
    ]


def test_no_pictures_give_no_predictions(model):
    assert model.classify([]) == []


def test_a_blank_picture_is_named(model, draw):
    with pytest.raises(PhotoError, match="character 2: the image is blank"):
        model.classify([draw("A"), np.full((20, 20), 90, np.uint8)])


@pytest.mark.parametrize("k", [0, 73])
def test_k_must_fit_the_samples(model, draw, k):
    with pytest.raises(SettingsError, match=f"k is {k}.*72"):
        model.classify([draw("A")], k)


@pytest.mark.parametrize(("count", "cause"), [(0, "there are none"), (3, "all 3 are of the class 0")])
def test_a_model_needs_two_classes(pairs, count, cause):
    with pytest.raises(LabelError, match=cause):
        Model(Samples.of(pairs[:count]))
