"""Look at what an ONNX model's layers are given."""

from collections.abc import Iterable, Iterator

import onnx
import onnxruntime

from retrieval.arrays import Array, Floats


def layer_inputs(
    model: onnx.ModelProto, layers: list[onnx.NodeProto], inputs: Iterable[dict[str, Array]]
) -> Iterator[list[Floats]]:
    """For each of the model's inputs, the first input of each layer."""
    names, probed = [node.input[0] for node in layers], onnx.load_from_string(model.SerializeToString())
    probed.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, dict.fromkeys(names)))
    session = onnxruntime.InferenceSession(probed.SerializeToString())
    return (session.run(names, each) for each in inputs)
