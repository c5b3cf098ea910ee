"""How far the network's outputs are from their targets. Each loss is a mean over the batch's pictures."""

import torch
from torch import Tensor
from torch.nn import functional


def _corner_losses(plates: Tensor, targets: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
    """The corners' error as a share of the plate's size, and the error in naming the top left one.

    The network may start at any corner that leaves its first side within 60 degrees of level. Asked for the
    reading order outright, it would answer the mean of two orders wherever the way up is unclear.
    """
    cells = targets["corner_weight"] > 0
    found, true, weights = (
        plates.permute(0, 2, 3, 1)[cells],
        targets["corners"][cells],
        targets["corner_weight"][cells],
    )
    orders = torch.stack([true.roll(turns, dims=1) for turns in range(4)], dim=1)
    size = ((true[:, 1] - true[:, 0]).norm(dim=1) * (true[:, 3] - true[:, 0]).norm(dim=1)).sqrt()
    errors = (found[:, 1:9].view(-1, 1, 4, 2) - orders).abs().mean(dim=(2, 3)) / (size[:, None] + 4)
    level = functional.normalize(orders[:, :, 1] - orders[:, :, 0], dim=2)[..., 0]
    turns = (errors.detach() + 10 * (level < 0.5)).argmin(dim=1)
    error = errors.gather(1, turns[:, None])[:, 0]
    return (weights * error).sum(), (
        weights * functional.cross_entropy(found[:, 9:], turns, reduction="none")
    ).sum()


def losses(outputs: tuple[Tensor, Tensor, Tensor], targets: dict[str, Tensor]) -> dict[str, Tensor]:
    plates, characters, classes = outputs
    plate = functional.binary_cross_entropy_with_logits(
        plates[:, 0], targets["plate"], targets["plate_weight"], reduction="sum"
    )
    corners, turn = _corner_losses(plates, targets)
    heat = targets["character"]
    # Quality focal loss: the many empty cells count only while they are wrong.
    focus = targets["character_weight"] * (characters[:, 0].sigmoid() - heat).square()
    centre = (
        focus * functional.binary_cross_entropy_with_logits(characters[:, 0], heat, reduction="none")
    ).sum()
    near = heat > 0.2
    box = (
        (characters.permute(0, 2, 3, 1)[near][:, 1:] - targets["boxes"][near]).abs().sum(dim=1) * heat[near]
    ).sum()
    at_centres = functional.grid_sample(classes, targets["centres"][:, None], align_corners=False)[:, :, 0]
    name = functional.cross_entropy(at_centres, targets["classes"], ignore_index=-1, reduction="sum")
    weighted = {
        "plate": 0.6 * plate,
        "corners": 14 * corners,
        "turn": 1.5 * turn,
        "centre": 0.8 * centre,
        "box": 0.1 * box,
        "class": 0.2 * name,
    }
    return {key: loss / len(plates) for key, loss in weighted.items()}
