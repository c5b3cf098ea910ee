"""Tuning finds a real gain, and calls noise noise."""

import zlib
from types import SimpleNamespace

import numpy as np
import pytest

from retrieval import CLASSIC, DEFAULT
from retrieval.errors import LabelError
from retrieval.evaluation.tuning import auto_tune, sweep

PLATES = np.repeat(np.arange(40), 5)


def queries_with(signal, seed):
    """A query_set in which each setting moves each plate's AP at random, on top of `signal(settings)`."""

    def average_precisions(settings):
        rng = np.random.default_rng([seed, zlib.crc32(repr([float(v) for v in numbers(settings)]).encode())])
        return 0.5 + signal(settings) + rng.normal(0, 0.05, PLATES.max() + 1)[PLATES]

    return SimpleNamespace(labels=PLATES, average_precisions=average_precisions)


def numbers(settings):
    return [value for _, value in settings if isinstance(value, int | float)]


def test_noise_is_called_noise():
    outcomes = [auto_tune(queries_with(lambda _: 0, seed), DEFAULT) for seed in range(20)]
    assert sum(tuned.settings != DEFAULT for tuned in outcomes) > 15  # the tuning half is always fooled
    noise = [tuned for tuned in outcomes if not tuned.is_real]
    assert len(noise) >= 17
    assert all("no gain beyond noise" in tuned.describe() for tuned in noise)


def test_a_real_gain_is_found_and_called_real():
    tuned = auto_tune(queries_with(lambda settings: 0.3 * (settings.hog_weight > 1.2), 0), CLASSIC)
    assert tuned.settings.hog_weight > 1.2
    assert tuned.is_real
    assert tuned.interval[0] < tuned.after - tuned.before < tuned.interval[1]
    assert (tuned.tuning_plates, tuned.held_out_plates) == (20, 20)


def test_a_perfect_search_is_left_as_it_is(gallery):
    tuned = auto_tune(gallery.query_set(), DEFAULT)
    assert (tuned.settings, tuned.is_real) == (DEFAULT, False)


def test_too_few_plates_are_refused(gallery):
    with pytest.raises(LabelError, match="at least"):
        auto_tune(gallery.query_set(sample=3), DEFAULT)


def test_a_sweep_holds_what_evaluating_each_setting_gives(gallery):
    axes = {"hog_weight": (0, 2), "expansion": (0, 2, 10)}
    grid = sweep(gallery.query_set(), CLASSIC, axes)
    assert np.ptp(grid) > 0
    for row, column in np.ndindex(2, 3):
        settings = CLASSIC.replace(hog_weight=axes["hog_weight"][row], expansion=axes["expansion"][column])
        assert grid[row, column] == pytest.approx(gallery.evaluate(settings).mean_average_precision)
