from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retrieval.characters import Features, Model, Samples, evaluate
from retrieval.characters.evaluation import split
from retrieval.errors import LabelError, SettingsError


def test_the_split_is_seeded_and_stratified(model):
    held = split(model.samples, 1 / 3, seed=1)
    assert Counter(model.samples.labels[held].tolist()) == dict.fromkeys(model.classes, 2)
    assert (held == split(model.samples, 1 / 3, seed=1)).all()
    assert (held != split(model.samples, 1 / 3, seed=2)).any()


@settings(max_examples=30)
@given(seed=st.integers(0, 2**32), share=st.floats(0.05, 0.95))
def test_no_copy_and_no_plate_is_on_both_sides(model, seed, share):
    rng = np.random.default_rng(seed)
    originals = rng.integers(len(model.samples), size=100)
    samples = replace(model.samples.select(originals), groups=rng.integers(200, size=100))
    held = split(samples, share, seed)
    assert not set(originals[held]) & set(originals[~held])
    assert not set(samples.groups[held]) & set(samples.groups[~held])
    assert set(samples.labels[~held]) == set(samples.labels)


@pytest.mark.parametrize("features", Features)
def test_the_figures_are_those_of_reading_the_held_out_pictures(pairs, features):
    # Every fifth label is wrong, so that there are mistakes to count.
    noisy = [(picture, "0" if number % 5 == 0 else label) for number, (picture, label) in enumerate(pairs)]
    samples = Samples.of(noisy)
    result = evaluate(samples, features, k=3, test_share=0.4, seed=2)
    held = split(samples, 0.4, seed=2)
    pictures = [noisy[index][0] for index in np.flatnonzero(held)]
    read = [each.label for each in Model(samples.select(~held), features).classify(pictures, k=3)]
    assert result.counts == Counter(zip(samples.labels[held].tolist(), read, strict=True))
    assert result.accuracy == result.by_k[3] == np.mean(samples.labels[held] == read) < 1
    right, tested = np.sum(list(result.by_class.values()), axis=0)
    assert (tested, tested - right) == (result.tested, sum(count for *_, count in result.confusions))


def test_copies_alone_cannot_be_evaluated(model):
    with pytest.raises(LabelError, match="too few samples"):
        evaluate(model.samples.select(np.array([0, 0, 0, 10, 10, 10])))


@pytest.mark.parametrize("options", [{"test_share": 1}, {"seed": -1}, {"k": 70}])
def test_impossible_settings_are_refused(model, options):
    with pytest.raises(SettingsError):
        evaluate(model.samples, **options)
