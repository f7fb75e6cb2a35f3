"""What the three networks share: their layers, and their training."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from acrosome_app.domain.arrays import Array

_BATCH = 128
_MOST_LEARNING_RATE, _WARMING_SHARE = 0.006, 0.04
_WEIGHT_DECAY = 0.1


class Layer(nn.Module):
    """A normalised convolution, whose weights are a matrix because Muon takes nothing else."""

    def __init__(self, before: int, channels: int, stride: int = 1, side: int = 3) -> None:
        super().__init__()
        inputs = side * side * before
        self.weight = nn.Parameter(torch.randn(channels, inputs) / inputs**0.5)
        self.norm = nn.BatchNorm2d(channels)
        self.shape, self.stride = (channels, side, side, before), stride
        self.residual = stride == 1 and before == channels

    def forward(self, maps: Tensor) -> Tensor:
        kernel = self.weight.view(self.shape).permute(0, 3, 1, 2)
        found = self.norm(functional.conv2d(maps, kernel, None, self.stride, self.shape[1] // 2))
        return (found + maps if self.residual else found).relu_()


def train(
    network: nn.Module,
    loss_of: Callable[[Array, np.random.Generator], Tensor],
    count: int,
    passes: int,
    checkpoint: Path,
) -> None:
    """`loss_of` takes the numbers of some examples. It goes on from the checkpoint's last pass."""
    _, *kernels = (layer.weight for layer in network.modules() if isinstance(layer, Layer))
    others = [one for one in network.parameters() if not any(one is kernel for kernel in kernels)]
    optimisers = (
        torch.optim.Muon(kernels, weight_decay=_WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, weight_decay=_WEIGHT_DECAY, fused=True),
    )
    parts, done = (network, *optimisers), 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for number in range(done, passes):
        torch.manual_seed(number)
        rng, losses = np.random.default_rng(number), []
        batches = rng.permutation(count)[: count // _BATCH * _BATCH].reshape(-1, _BATCH)
        for step, rows in enumerate(batches):
            network.zero_grad()
            (loss := loss_of(rows, rng)).backward()
            progress = (number + (step + 1) / len(batches)) / passes
            rate = _MOST_LEARNING_RATE * min(progress / _WARMING_SHARE, 1 - progress)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = rate
                optimiser.step()
            losses.append(loss.item())
        draft = checkpoint.with_suffix(".draft")
        torch.save((number + 1, [part.state_dict() for part in parts]), draft)
        draft.replace(checkpoint)
        print(f"pass {number + 1} of {passes}: loss {np.mean(losses):.4f}", flush=True)
    network.eval()


def export(network: nn.Module, shape: tuple[int, int], path: Path) -> None:
    """For any number of grey patches of this shape."""
    torch.onnx.export(
        network.to(memory_format=torch.contiguous_format),
        (torch.zeros(2, 1, *shape),),
        path,
        input_names=["patches"],
        output_names=["outputs"],
        dynamic_axes={"patches": {0: "heads"}, "outputs": {0: "heads"}},
        dynamo=False,
    )
