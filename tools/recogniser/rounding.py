"""Round a linear layer's weights to small integers, so that its outputs change as little as they can."""

from typing import NamedTuple

import numpy as np

from retrieval.arrays import Array, Floats

_LEVELS = 63  # on each side of 0; larger weights overflow on processors without VNNI instructions
_DAMPING = 0.01  # of the mean variance; it keeps the rounding from fitting chance in the sample


class RoundedLayer(NamedTuple):
    """It computes `(inputs * input_scales) @ weights * output_scales + bias`."""

    input_scales: Floats  # (inputs,)
    weights: Array  # (inputs, outputs) int8
    output_scales: Floats  # (outputs,)
    bias: Floats  # (outputs,)


def round_layer(weights: Floats, bias: Floats, sample: Floats) -> RoundedLayer:
    """`weights` is (inputs, outputs), and `sample` holds usual inputs, (count, inputs).

    Inputs are rounded too, with one step for all, so the widest are scaled down (Xiao and others, 2023).
    The bias takes up the mean of the error.
    """
    reach = np.abs(weights / np.abs(weights).max(axis=0).clip(1e-9)).max(axis=1)
    input_scales = np.sqrt(reach.clip(1e-6) / np.abs(sample).max(axis=0).clip(1e-3))
    weights, sample = weights / input_scales[:, None], sample * input_scales
    output_scales = np.abs(weights).max(axis=0).clip(1e-9) / _LEVELS
    integers = _round_in_turn(weights / output_scales, np.cov(sample.T))
    bias = bias + sample.mean(axis=0) @ (weights - integers * output_scales)
    return RoundedLayer(input_scales, integers, output_scales, bias.astype(np.float32))


def _round_in_turn(weights: Floats, covariance: Floats) -> Array:
    """Round one input's weights at a time, and let the rest make up for it (Frantar and others, 2023)."""
    damping = _DAMPING * covariance.diagonal().mean() * np.eye(len(covariance))
    factor = np.linalg.cholesky(np.linalg.inv(covariance + damping), upper=True)
    weights = weights.astype(float)
    for row in range(len(weights)):
        error = weights[row] - weights[row].round().clip(-_LEVELS, _LEVELS)
        weights[row:] -= np.outer(factor[row, row:] / factor[row, row], error)
    return weights.round().astype(np.int8)
