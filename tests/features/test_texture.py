"""HOG and LBP of a batch agree with their plain definitions."""

from itertools import product

import numpy as np
import pytest

from retrieval.features.hog import hog
from retrieval.features.texture import binary_patterns

# In the order of HOG's histograms, as x and y.
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))


def pictures(seed):
    return np.random.default_rng(seed).normal(size=(3, 12, 20)).astype(np.float32)


@pytest.mark.parametrize("direction", range(8))
def test_a_ramp_votes_for_its_own_direction_by_its_steepness(direction):
    y, x = np.indices((24, 24))
    across, down = np.divide(DIRECTIONS[direction], np.hypot(*DIRECTIONS[direction]))
    middle, level = hog(np.array([across * x + down * y, x]), (6, 6))[:, :, 3, 3]
    assert middle == pytest.approx(level[0] * np.eye(8)[direction], abs=0.01 * float(level[0]))


@pytest.mark.parametrize("seed", range(3))
def test_a_pictures_histograms_do_not_depend_on_its_batch(seed):
    alone = [hog(picture[None], (3, 5))[0] for picture in pictures(seed)]
    assert hog(pictures(seed), (3, 5)) == pytest.approx(np.array(alone), abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_a_pattern_has_a_bit_for_each_brighter_neighbour(seed):
    batch = pictures(seed)
    patterns, steps = binary_patterns(batch), [step for step in product((-3, 0, 3), repeat=2) if any(step)]
    for number, row, column in np.ndindex(batch.shape):
        around = [
            batch[number, np.clip(row + down, 0, 11), np.clip(column + across, 0, 19)]
            for down, across in steps
        ]
        assert patterns[number, row, column] == np.packbits(around > batch[number, row, column])[0]
