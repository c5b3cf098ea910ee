"""A layer in 8 bits gives nearly the outputs of the layer that it stands for."""

import numpy as np
import pytest

from tools.recogniser.rounding import round_layer


@pytest.mark.parametrize("seed", range(3))
def test_the_fitted_rounding_errs_less_than_rounding_to_the_nearest(seed):
    rng = np.random.default_rng(seed)
    mixing, weights, bias = rng.normal(size=(6, 32)), rng.normal(size=(32, 16)), rng.normal(size=16)
    sample, unseen = rng.normal(size=(2, 500, 6)) @ mixing + rng.normal(2, 0.2, (2, 500, 32))
    layer, steps = round_layer(weights, bias, sample), np.abs(weights).max(axis=0) / 63
    fitted = (unseen * layer.input_scales) @ layer.weights * layer.output_scales + layer.bias
    nearest = unseen @ (np.round(weights / steps) * steps) + bias
    exact = unseen @ weights + bias
    assert np.abs(layer.weights).max() <= 63
    assert np.abs(fitted - exact).mean() < 0.5 * np.abs(nearest - exact).mean()
