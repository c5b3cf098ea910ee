"""Replace the large linear layers of an ONNX model by ones that multiply in 8 bits."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from retrieval.arrays import Array, Floats
from tools.layers import layer_inputs
from tools.recogniser.rounding import RoundedLayer, round_layer

_CONTRIBUTED = "com.microsoft"  # the domain of ONNX Runtime's own operators
_LEAST_WIDTH = 96  # the narrower layers take little time
_LEAST_CLASSES = 1000  # only the last layer has so many outputs
_EVERY = 5  # of a picture's positions go into the sample; neighbours are much alike


def quantised(source: Path, inputs: list[Floats]) -> onnx.ModelProto:
    """The model with its channel mixers and its last layer in 8 bits. `inputs` are usual inputs of it."""
    model = _simplified(source)
    constants = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    layers = [node for node in model.graph.node if _is_large(node, constants)]
    samples = dict(zip((node.name for node in layers), _inputs_of(layers, model, inputs), strict=True))
    nodes = []
    for node in model.graph.node:
        if node.name in samples:
            nodes += _replacement(node, _rounded(node, constants, samples[node.name]), constants)
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    kept = [numpy_helper.from_array(value, name) for name, value in constants.items() if name in used]
    model.graph.CopyFrom(helper.make_graph(nodes, "recogniser", model.graph.input, model.graph.output, kept))
    versions = [each for each in model.opset_import if not each.domain] + [
        helper.make_opsetid(_CONTRIBUTED, 1)
    ]
    model.ClearField("opset_import")
    model.opset_import.extend(versions)
    return model


def _simplified(source: Path) -> onnx.ModelProto:
    """With constants folded and each convolution's bias inside it."""
    with TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder) / "model.onnx")
        onnxruntime.InferenceSession(source, options)
        return onnx.load(options.optimized_model_filepath)


def _is_large(node: onnx.NodeProto, constants: dict[str, Array]) -> bool:
    """Whether it is the last layer, or a 1×1 convolution that at most doubles or halves many channels."""
    if node.op_type not in ("Conv", "MatMul") or node.input[1] not in constants:
        return False
    shape = constants[node.input[1]].shape
    if node.op_type == "MatMul":
        return bool(shape[1] >= _LEAST_CLASSES)
    narrow, wide = sorted(shape[:2])
    return bool(shape[2:] == (1, 1) and narrow >= _LEAST_WIDTH and _LEAST_WIDTH < wide <= 2 * narrow)


def _inputs_of(
    layers: list[onnx.NodeProto], model: onnx.ModelProto, inputs: list[Floats]
) -> Iterator[Floats]:
    """For each layer, (count, channels) of what it is given."""

    def rows(node: onnx.NodeProto, values: Floats) -> Floats:
        values = np.moveaxis(values, 1, -1) if node.op_type == "Conv" else values
        return values.reshape(-1, values.shape[-1])[::_EVERY].copy()

    named = ({model.graph.input[0].name: each} for each in inputs)
    seen = [list(map(rows, layers, values)) for values in layer_inputs(model, layers, named)]
    return map(np.concatenate, zip(*seen, strict=True))


def _rounded(node: onnx.NodeProto, constants: dict[str, Array], sample: Floats) -> RoundedLayer:
    weights = constants[node.input[1]]
    if node.op_type == "MatMul":  # its bias is a node of its own
        return round_layer(weights, np.zeros(weights.shape[1]), sample)
    return round_layer(weights[:, :, 0, 0].T, constants[node.input[2]], sample)


def _replacement(
    node: onnx.NodeProto, layer: RoundedLayer, constants: dict[str, Array]
) -> list[onnx.NodeProto]:
    """The nodes that stand for a layer. Their weights are added to `constants`."""
    scales, weights, output_scales, bias = names = [f"{node.name}/{field}" for field in layer._fields]
    constants |= dict(zip(names, layer, strict=True))
    steps: list[tuple[str, list[str], dict[str, object]]] = [
        ("Mul", [scales], {}),
        ("DynamicQuantizeMatMul", [weights, output_scales, "", bias], {"domain": _CONTRIBUTED}),
    ]
    if node.op_type == "Conv":  # a product wants the channels last
        steps = [("Transpose", [], {"perm": (0, 2, 3, 1)}), *steps, ("Transpose", [], {"perm": (0, 3, 1, 2)})]
    values = [node.input[0], *(f"{node.name}/{step}" for step in range(1, len(steps))), node.output[0]]
    return [
        helper.make_node(kind, [values[step], *others], [values[step + 1]], **attributes)
        for step, (kind, others, attributes) in enumerate(steps)
    ]
