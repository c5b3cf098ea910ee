"""The locator's network: a pretrained MobileNetV4 backbone, a top-down decoder and three heads."""

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from retrieval.reading.maps import UPSIDE_DOWN

BACKBONE = "mobilenetv4_conv_small.e2400_r224_in1k"
_OUTWARD = torch.tensor([-1, -0.3, 1, -0.3, 1, 0.3, -1, 0.3]).view(1, 8, 1, 1)


def _layer(inputs: int, outputs: int, kernel: int) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _head(inputs: int, outputs: int, first_bias: float) -> nn.Conv2d:
    """A last layer. Its first channel starts as the logit of a rare event."""
    head = nn.Conv2d(inputs, outputs, 1)
    nn.init.normal_(head.weight, std=0.01)
    head.bias = nn.Parameter(torch.tensor([first_bias] + [0.0] * (outputs - 1)))
    return head


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class LocatorNetwork(nn.Module):
    """Takes (batch, 3, height, width) RGB from 0 to 255, and gives the maps that docs/locator.md lists."""

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        model = timm.create_model(BACKBONE, pretrained=pretrained)
        blocks = [list(stage.children()) for stage in model.get_submodule("blocks").children()]
        stem = [model.get_submodule("conv_stem"), model.get_submodule("bn1")]
        stages = [stem + blocks[0], blocks[1], blocks[2], blocks[3][:2]]
        self.backbone = nn.ModuleList(nn.Sequential(*stage) for stage in stages)
        self.from32, self.from16, self.from8 = _layer(128, 96, 1), _layer(96, 96, 1), _layer(64, 64, 1)
        self.at16, self.at8 = _layer(96, 64, 3), _layer(64, 64, 3)
        self.lettering = _layer(64, 80, 3)
        self.spread, self.fine = _layer(80, 4 * 16, 1), _layer(32, 16, 3)
        self.plates = nn.Sequential(_layer(64, 64, 1), _head(64, 14, -4.5))
        self.boxes = nn.Sequential(_layer(16, 16, 1), _head(16, 5, -4))
        self.names = nn.Sequential(_layer(80, 96, 1), _head(96, UPSIDE_DOWN + 1, 0))

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        features = [(pixels - 114) / 58]
        for stage in self.backbone:
            features.append(stage(features[-1]))
        _, by4, by8, by16, by32 = features
        by16 = self.at16(self.from16(by16) + _doubled(self.from32(by32)))
        by8 = self.at8(self.from8(by8) + _doubled(by16))
        lettering = self.lettering(by8)
        by4 = self.fine(by4) + functional.pixel_shuffle(self.spread(lettering), 2)
        logit, size, shape, turns = self.plates(by8).float().split([1, 1, 8, 4], dim=1)
        offsets = (shape + _OUTWARD) * 32 * size.clamp(-4, 3).exp()
        return (
            torch.cat([logit, offsets, turns], dim=1),
            self.boxes(by4).float(),
            self.names(lettering).float(),
        )
