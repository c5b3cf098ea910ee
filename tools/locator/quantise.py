"""Make the network for wide looks from the trained one: its plate map alone, in 8-bit integers.

    python -m tools.locator.quantise

It needs the `onnx` package and the fonts, but not PyTorch.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnx import numpy_helper
from onnxruntime import quantization

from retrieval.arrays import Pixels
from retrieval.reading.locator import MODEL, WIDE_MODEL
from tools.layers import layer_inputs
from tools.plates.chance import Chance
from tools.plates.scenes import draw_scene

_SEED, _SCENES = 11, 200
_PERCENTILE = 99.9999  # of a layer's values; a few outliers would otherwise take most of the 256 levels
_LEVELS = 64  # on each side of 0, with ONNX Runtime's `reduce_range`


class _Calibration:
    """The inputs on which each layer's range is measured, as ONNX Runtime asks for them."""

    def __init__(self, inputs: list[dict[str, Pixels]]) -> None:
        self._inputs = iter(inputs)

    def get_next(self) -> dict[str, Pixels] | None:
        return next(self._inputs, None)


def _correct_biases(
    model: onnx.ModelProto, layers: list[onnx.NodeProto], inputs: list[dict[str, Pixels]]
) -> None:
    """Add to each convolution's bias what the rounding of its weights will take from its mean output."""
    constants = {each.name: each for each in model.graph.initializer}
    means = [[values.mean(axis=(0, 2, 3)) for values in seen] for seen in layer_inputs(model, layers, inputs)]
    for node, usual in zip(layers, zip(*means, strict=True), strict=True):
        weights, bias = (numpy_helper.to_array(constants[name]) for name in node.input[1:])
        steps = np.abs(weights).max(axis=(1, 2, 3), keepdims=True) / _LEVELS
        errors, mean = (weights - np.round(weights / steps) * steps).sum(axis=(2, 3)), np.mean(usual, axis=0)
        is_depthwise = errors.shape[1] == 1
        bias = bias + (errors[:, 0] * mean if is_depthwise else errors @ mean)
        constants[node.input[2]].CopyFrom(numpy_helper.from_array(bias, node.input[2]))


def quantise(trained: Path, wide: Path) -> None:
    chance = Chance(_SEED)
    inputs = [{"pixels": draw_scene(chance).pixels[None]} for _ in range(_SCENES)]
    with TemporaryDirectory() as folder:
        pruned = Path(folder) / "plates.onnx"
        onnx.utils.extract_model(trained, pruned, ["pixels"], ["plates"])
        model = onnx.load(pruned)
        nodes = list(model.graph.node)
        *layers, last = (node for node in nodes if node.op_type == "Conv")
        _correct_biases(model, layers, inputs)
        onnx.save(model, pruned)
        quantization.quantize_static(
            pruned,
            wide,
            _Calibration(inputs),
            op_types_to_quantize=["Conv", "Add", "Relu", "Resize"],
            nodes_to_exclude=[node.name for node in nodes[nodes.index(last) :]],  # corners need finer steps
            per_channel=True,
            reduce_range=True,  # full 8-bit weights overflow on processors without VNNI instructions
            activation_type=quantization.QuantType.QUInt8,
            calibrate_method=quantization.CalibrationMethod.Percentile,
            extra_options={"CalibPercentile": _PERCENTILE},
        )


if __name__ == "__main__":
    quantise(MODEL, WIDE_MODEL)
