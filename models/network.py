"""Train the convolutional network that gives the learned features."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import LEARNED
from acrosome_app.imaging.features.patches import NETWORK_HEAD_PX, PATCH_SHAPE
from acrosome_app.simulation.cells import Acrosome
from models import training
from models.training import Layer

PASSES = 24
_BANDS = 3  # along the head: apex, equator and base

# The head finder's errors, as standard deviations.
_SHIFT_LENGTHS, _TURN_RADIANS, _SCALE = 0.014, 0.045, 0.033
_UPSIDE_DOWN_SHARE = 0.04
_MOST_ADDED_NOISE = 0.12  # of the patch's own spread
_MOST_BEND = 0.12  # of the grey scale, as another gamma or background would give
_BLURRED_WEIGHT = 0.5
"""A blurred head says less about its acrosome, but must not be learnt as damaged."""
_BLUR_LOSS_WEIGHT, _STATE_LOSS_WEIGHT = 0.5, 0.5


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        rows, columns = (side // 8 for side in PATCH_SHAPE)
        self.features = nn.Sequential(
            Layer(1, 16, stride=2, side=5),
            Layer(16, 16),
            Layer(16, 32, stride=2),
            Layer(32, 32),
            Layer(32, 32),
            Layer(32, 64, stride=2),
            Layer(64, 64),
            nn.AvgPool2d((rows // _BANDS, columns)),
            nn.Flatten(),
            nn.Linear(64 * _BANDS, len(LEARNED)),
        )
        self.outputs = nn.Sequential(nn.ReLU(), nn.Linear(len(LEARNED), len(Acrosome) + 1))

    def forward(self, patches: Tensor) -> Tensor:
        """The features, the log odds of each state of the acrosome, and those of blur."""
        features = self.features(patches)
        return torch.cat([features, self.outputs(features)], 1)


def build(shards: Sequence[Path], checkpoint: Path, path: Path) -> None:
    torch.manual_seed(0)
    network = Network()
    files = [dict(np.load(shard)) for shard in shards]
    patches, states, blur = (
        torch.from_numpy(np.concatenate([file[name] for file in files]))
        for name in ("patches", "states", "blur")
    )

    def loss_of(rows: Array, _: np.random.Generator) -> Tensor:
        varied = _varied(patches[rows]).to(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16):
            outputs = network(varied)
        return _loss(outputs.float(), states[rows], blur[rows].float())

    training.train(network, loss_of, len(states), PASSES, checkpoint)
    training.export(network, PATCH_SHAPE, path)


def _varied(patches: Tensor) -> Tensor:
    """(heads, 1, 72, 48) standard scores, from bytes with a margin."""
    count, (rows, columns) = len(patches), patches.shape[1:]
    turn = _TURN_RADIANS * torch.randn(count) + torch.pi * (torch.rand(count) < _UPSIDE_DOWN_SHARE)
    scale, mirror = 1 + _SCALE * torch.randn(count), torch.randn(count).sign()
    cos, sin = scale * turn.cos(), scale * turn.sin()
    shift = 2 * _SHIFT_LENGTHS * NETWORK_HEAD_PX * torch.randn(2, count)
    height, width = PATCH_SHAPE
    across = torch.stack([mirror * cos * width, -sin * height, shift[0]], 1) / columns
    down = torch.stack([mirror * sin * width, cos * height, shift[1]], 1) / rows
    grid = functional.affine_grid(torch.stack([across, down], 1), [count, 1, *PATCH_SHAPE], False)
    cut = _standard(
        functional.grid_sample(patches[:, None].float(), grid, "bicubic", "border", False)
    )
    bend, noise = torch.rand(2, count, 1, 1, 1)
    cut = cut + _MOST_BEND * (2 * bend - 1) * cut.clamp(-3, 3) ** 2
    return _standard(cut + _MOST_ADDED_NOISE * noise**2 * torch.randn_like(cut))


def _standard(patches: Tensor) -> Tensor:
    spread, mean = torch.std_mean(patches, (2, 3), keepdim=True)
    return (patches - mean) / (spread + 1e-6)


def _loss(outputs: Tensor, states: Tensor, blur: Tensor) -> Tensor:
    """Telling intact from damaged counts most. The states and the blur shape the features too."""
    odds, blur_odds = outputs[:, len(LEARNED) : -1], outputs[:, -1]
    damage = odds[:, 1:].logsumexp(1) - odds[:, 0]
    each = functional.binary_cross_entropy_with_logits(
        damage, (states > 0).float(), reduction="none"
    )
    each = each + _STATE_LOSS_WEIGHT * functional.cross_entropy(odds, states, reduction="none")
    weights = 1 - (1 - _BLURRED_WEIGHT) * blur
    return (
        weights * each
    ).mean() + _BLUR_LOSS_WEIGHT * functional.binary_cross_entropy_with_logits(blur_odds, blur)
