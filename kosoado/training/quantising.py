"""Rounds a network's linear layers to seven bits, guided by their inputs on some real text."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import nn

from kosoado.training.fitting import observed

LEVELS = 63  # with eight bits, products overflow on processors without VNNI
_SMOOTHING = 0.5
_DAMPING = 0.05
_BLOCK = 64


class Quantised(NamedTuple):
    smoothing: torch.Tensor  # [input], to multiply the inputs by
    weight: torch.Tensor  # [input, output]
    scales: torch.Tensor  # [output]


def quantise(network: nn.Module, run: Callable[[], object]) -> dict[nn.Module, Quantised]:
    """`run` passes all the samples through the network at once."""
    return observed(network, run, lambda weight, inputs: _quantised(weight.cpu(), inputs.cpu()))


def _quantised(weight: torch.Tensor, inputs: torch.Tensor) -> Quantised:
    # A few inputs are far larger than the rest, and would leave those only a level or two of the 256.
    # They are scaled down, and their weights up (Xiao and others' SmoothQuant).
    ranges = inputs.abs().amax(0)
    excess = (ranges / ranges.median()).clamp(min=1) ** _SMOOTHING
    weight, inputs = (weight * excess).T, inputs / excess
    scales = weight.abs().amax(0).clamp(min=1e-8) / LEVELS
    return Quantised(1 / excess, _rounded((weight / scales).contiguous(), inputs.T @ inputs), scales)


def _rounded(weight: torch.Tensor, moments: torch.Tensor) -> torch.Tensor:
    """Each input's rounding error is made up for by the later ones (Frantar and others' GPTQ).

    Plain rounding would undo most of a short fine-tuning, which moves a weight by less than one level.
    """
    moments = moments + _DAMPING * moments.diagonal().mean() * torch.eye(len(moments))
    upper = torch.linalg.cholesky(torch.cholesky_inverse(torch.linalg.cholesky(moments)), upper=True)
    for start in range(0, len(weight), _BLOCK):
        stop = min(start + _BLOCK, len(weight))
        errors = []
        for row in range(start, stop):
            whole = weight[row].round().clamp(-LEVELS, LEVELS)
            errors.append((weight[row] - whole) / upper[row, row])
            weight[row] = whole
            weight[row + 1 : stop] -= upper[row, row + 1 : stop, None] * errors[-1]
        weight[stop:] -= upper[start:stop, stop:].T @ torch.stack(errors)
    return weight.to(torch.int8)
