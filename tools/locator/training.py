"""Train the network on freshly drawn scenes, in seeded stages that each continue from the one before."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tools.locator.losses import losses
from tools.locator.network import LocatorNetwork
from tools.locator.targets import targets_of
from tools.plates.chance import Chance
from tools.plates.scenes import draw_scene

BATCH = 16
WARM_UP = 60  # steps
REPORT_EVERY = 250  # steps


@dataclass(frozen=True)
class Stage:
    """A run of steps over which the learning rate falls in a straight line."""

    seed: int
    steps: int
    first_rate: float
    last_rate: float


def _batch(chance: Chance) -> dict[str, Tensor]:
    samples = [targets_of(draw_scene(chance)) for _ in range(BATCH)]
    return {name: torch.from_numpy(np.stack([sample[name] for sample in samples])) for name in samples[0]}


def _forward(network: LocatorNetwork, pixels: Tensor, tiled: bool) -> tuple[Tensor, Tensor, Tensor]:
    """Run a batch, (n, height, width, 3). Tiled two by two, it also has parts far from any edge."""
    height, width = pixels.shape[1:3]
    if tiled:
        pixels = pixels.view(-1, 2, 2, height, width, 3).transpose(2, 3).reshape(-1, 2 * height, 2 * width, 3)
    with torch.autocast("cpu", torch.bfloat16):
        plates, characters, classes = network(pixels.permute(0, 3, 1, 2).float())

    def apart(maps: Tensor) -> Tensor:
        quarters = maps.unflatten(3, (2, -1)).unflatten(2, (2, -1))
        return quarters.permute(0, 2, 4, 1, 3, 5).flatten(0, 2) if tiled else maps

    return apart(plates), apart(characters), apart(classes)


def _speed_up(network: LocatorNetwork) -> None:
    """Halve a step's time: freeze the stem, and run the wide or strided depthwise layers in float32.

    PyTorch has no quick bfloat16 gradient for those on a CPU.
    """
    network.to(memory_format=torch.channels_last)
    for name in ("backbone.0.0", "backbone.0.1"):
        network.get_submodule(name).requires_grad_(False)
    for layer in network.modules():
        if (
            isinstance(layer, torch.nn.Conv2d)
            and layer.groups > 1
            and layer.kernel_size[0] * layer.stride[0] > 3
        ):
            layer.forward = partial(_in_float32, layer.forward)


def _in_float32(forward: Callable[[Tensor], Tensor], features: Tensor) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        return forward(features.float()).to(features.dtype)


class Optimiser:
    """Muon for the weights of full convolutions, which it takes as matrices, and AdamW for the rest.

    The backbone learns more slowly than the rest. What it knows of real photos keeps false plates rare.
    """

    def __init__(self, network: LocatorNetwork) -> None:
        self.matrices: dict[Tensor, Tensor] = {}
        pretrained, new, rest = list[Tensor](), list[Tensor](), list[Tensor]()
        for name, weight in network.named_parameters():
            if weight.ndim == 4 and weight.shape[1] > 3 and len(weight) % 16 == 0:
                self.matrices[weight] = weight.detach().permute(0, 2, 3, 1).view(len(weight), -1)
                (pretrained if name.startswith("backbone") else new).append(self.matrices[weight])
            elif weight.requires_grad:
                rest.append(weight)
        groups = [{"params": pretrained, "factor": 1}, {"params": new, "factor": 2.5}]
        self.parts = [
            torch.optim.Muon(groups, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW([{"params": rest, "factor": 2.5}], weight_decay=0, fused=True),
        ]

    def step(self, rate: float) -> None:
        for kernel, matrix in self.matrices.items():
            matrix.grad = kernel.grad.permute(0, 2, 3, 1).reshape(matrix.shape)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = rate * group["factor"]
            part.step()


def train(stage: Stage, start: Path | None, checkpoint: Path) -> None:
    """Run a stage, from the pretrained backbone or a checkpoint."""
    torch.manual_seed(stage.seed)
    network = LocatorNetwork(pretrained=start is None)
    if start:
        network.load_state_dict(torch.load(start))
    _speed_up(network)
    optimiser, chance, totals = Optimiser(network), Chance(stage.seed), Counter[str]()
    for step in range(1, stage.steps + 1):
        batch = _batch(chance)
        parts = losses(_forward(network, batch["pixels"], tiled=step % 2 == 0), batch)
        network.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 20)
        rate = stage.first_rate + (stage.last_rate - stage.first_rate) * step / stage.steps
        optimiser.step(rate * min(1, step / WARM_UP))
        totals.update({name: loss.item() / REPORT_EVERY for name, loss in parts.items()})
        if step % REPORT_EVERY == 0 or step == stage.steps:
            torch.save(network.state_dict(), checkpoint)
            report = ", ".join(f"{name} {loss:.3f}" for name, loss in totals.items())
            print(f"step {step}, {time.process_time():.0f} s: {report}", flush=True)
            totals.clear()
