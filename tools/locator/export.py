"""Write a checkpoint as the ONNX file that the product runs."""

from pathlib import Path

import torch
from torch import Tensor, nn

from tools.locator.network import LocatorNetwork


class _FromBytes(nn.Module):
    """The network, taking (1, height, width, 3) uint8 as a photo is stored."""

    def __init__(self, network: LocatorNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        return self.network.forward(pixels.permute(0, 3, 1, 2).float())


def export(checkpoint: Path, model: Path) -> None:
    network = LocatorNetwork()
    network.load_state_dict(torch.load(checkpoint))
    names = ["pixels", "plates", "characters", "classes"]
    axes = {name: {2: f"{name}_rows", 3: f"{name}_columns"} for name in names[1:]}
    torch.onnx.export(
        _FromBytes(network).eval(),
        (torch.zeros(1, 128, 192, 3, dtype=torch.uint8),),
        model,
        input_names=names[:1],
        output_names=names[1:],
        dynamic_axes={"pixels": {1: "height", 2: "width"}} | axes,
        opset_version=17,
        dynamo=False,  # the newer exporter writes the paths of the source files into the model
    )
