"""Train the convolutional network that gives the learned features."""

import math
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from acrosome_app.domain.arrays import Array
from acrosome_app.domain.features import LEARNED
from acrosome_app.imaging.features.patches import CENTRE, NETWORK_HEAD_PX, PATCH_SHAPE
from acrosome_app.simulation.cells import Acrosome
from models import training
from models.examples import MARGIN_PX
from models.training import Layer

PASSES = 30
_STRIDE = 16  # of all the layers together
_VIDEO_SHARE = 0.35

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
        rows, columns = (math.ceil(side / _STRIDE) for side in PATCH_SHAPE)
        self.features = nn.Sequential(
            Layer(1, 16, stride=2, side=5),
            Layer(16, 16),
            Layer(16, 32, stride=2),
            Layer(32, 32),
            Layer(32, 32),
            Layer(32, 64, stride=2),
            Layer(64, 64),
            Layer(64, 96, stride=2),
            Layer(96, 96),
            nn.AvgPool2d((1, columns)),  # into bands along the head
            nn.Flatten(),
            nn.Linear(96 * rows, 128, bias=False),
            nn.BatchNorm1d(128),
            nn.ReLU(),
            nn.Linear(128, len(LEARNED)),
        )
        self.outputs = nn.Sequential(nn.ReLU(), nn.Linear(len(LEARNED), len(Acrosome) + 1))

    def forward(self, patches: Tensor) -> Tensor:
        """The features, the log odds of each state of the acrosome, and those of blur."""
        features = self.features(patches)
        return torch.cat([features, self.outputs(features)], 1)


def build(shards: Sequence[Path], checkpoint: Path, path: Path) -> None:
    torch.manual_seed(0)
    network = Network()
    patches, states, blur = (
        np.concatenate([np.load(shard)[name] for shard in shards])
        for name in ("patches", "states", "blur")
    )

    def loss_of(rows: Array, rng: np.random.Generator) -> Tensor:
        views = patches[rows, rng.binomial(1, _VIDEO_SHARE, len(rows))]
        varied = _varied(views, rng).to(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16):
            outputs = network(varied)
        return _loss(outputs.float(), torch.tensor(states[rows]), torch.tensor(blur[rows]).float())

    training.train(network, loss_of, len(states), PASSES, checkpoint)
    training.export(network, PATCH_SHAPE, path)


def _varied(patches: Array, rng: np.random.Generator) -> Tensor:
    """(heads, 1, 72, 48) standard scores, from bytes with a margin."""
    count = len(patches)
    turn = rng.normal(0, _TURN_RADIANS, count) + np.pi * (rng.random(count) < _UPSIDE_DOWN_SHARE)
    step = rng.normal(1, _SCALE, count) * np.exp(1j * turn)
    right, down = rng.choice([-1, 1], count) * step, 1j * step
    shift = rng.normal(0, _SHIFT_LENGTHS * NETWORK_HEAD_PX, (count, 2)) @ [1, 1j]
    corner = CENTRE + MARGIN_PX * (1 + 1j) + shift - right * CENTRE.real - down * CENTRE.imag
    columns = np.column_stack([right, down, corner])
    flags, border = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
    moved = [
        cv2.warpAffine(patch, np.array([by.real, by.imag]), PATCH_SHAPE[::-1], None, flags, border)
        for patch, by in zip(patches.astype(np.float32), columns, strict=True)
    ]
    cut = functional.layer_norm(torch.from_numpy(np.array(moved))[:, None], PATCH_SHAPE)
    bend, noise = torch.rand(2, count, 1, 1, 1)
    cut = cut + _MOST_BEND * (2 * bend - 1) * cut.clamp(-3, 3) ** 2
    cut = cut + _MOST_ADDED_NOISE * noise**2 * torch.randn_like(cut)
    return functional.layer_norm(cut, PATCH_SHAPE)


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
