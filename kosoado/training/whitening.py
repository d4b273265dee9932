"""Lets a trained network take longer steps, so that a short training gains more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import torch
from torch import nn
from torch.nn.utils import parametrize

from kosoado.training.fitting import observed

_DIRECTIONS = 96


class _Whitened(nn.Module):
    """Adds a change to a weight, shortened along the directions in which the layer's inputs are largest."""

    start: torch.Tensor
    directions: torch.Tensor
    shortening: torch.Tensor

    def __init__(self, weight: torch.Tensor, inputs: torch.Tensor) -> None:
        super().__init__()
        count = min(_DIRECTIONS, len(inputs) // 2, weight.shape[1] // 2)
        moments, directions = torch.linalg.eigh(inputs.T @ inputs)
        moments, directions = moments[-count:].clamp(min=1e-12), directions[:, -count:]
        self.start, self.directions = nn.Buffer(weight.detach().clone()), nn.Buffer(directions.contiguous())
        self.shortening = nn.Buffer((directions * (1 - (moments[0] / moments).sqrt())).T.contiguous())

    def forward(self, change: torch.Tensor) -> torch.Tensor:
        return (self.start + change).addmm(change @ self.directions, self.shortening, alpha=-1)

    def right_inverse(self, weight: torch.Tensor) -> torch.Tensor:
        return torch.zeros_like(weight)


@contextmanager
def whitened(network: nn.Module, run: Callable[[], object]) -> Iterator[None]:
    """`run` passes some samples through the network at once.

    Adam moves every weight about as far, so a few large inputs set the rate, and the rest hardly learn.
    """
    layers = observed(network, run, _Whitened)
    for layer, own in layers.items():
        parametrize.register_parametrization(layer, "weight", own)
    yield
    for layer in layers:
        parametrize.remove_parametrizations(layer, "weight")
