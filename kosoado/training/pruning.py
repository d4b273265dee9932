"""Takes from an encoder the attention heads and feed-forward units that the others can best stand in for.

This is Hassibi and Stork's Optimal Brain Surgeon, a block at a time. A block's error is weighed by how far it moves
the head's answers, so that all the blocks' losses compare.
"""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from torch import nn

from kosoado.training.encoder_network import Block, Body, Head
from kosoado.training.lesson_batches import Batch, class_scores, log_probabilities, pair_scores

_STEP = 32  # inputs that go at once, unless a head has more
_WEIGHED = 3  # one sample in so many is also run backwards, to weigh errors
_DAMPING = 2e-3
_HEAD_DISCOUNT = 0.45  # on dev, a head is missed less than its loss says


class Cut(NamedTuple):
    loss: float  # for each weight that it saves
    weights: int
    inputs: torch.Tensor


class Pruner:
    def __init__(self, body: Body, head: Head, samples: Sequence[Batch]) -> None:
        self._body, self._windows = body.eval(), [batch.windows(*body.window) for batch in samples]
        self._sums: list[torch.Tensor] = []  # each block's, before its norm
        self._cuts: list[list[Cut]] = []
        sensitivities = _sensitivities(body, head.eval(), samples[::_WEIGHED])
        with torch.no_grad():
            states = self._embedded()
            for block, sensitivity in zip(body.blocks(), sensitivities, strict=True):
                hidden = self._hidden(block, states)
                self._sums.append(states + block.second(hidden))
                self._cuts.append(list(_cuts(block, _damped_covariance(hidden), sensitivity)))
                states = block.norm(self._sums[-1])

    @torch.no_grad()
    def pruned(self, share: float) -> Body:
        """A copy with this share of the blocks' weights, refitted from the bottom up to give the same states."""
        body = deepcopy(self._body)
        ours = theirs = self._embedded()
        for block, kept, wanted in zip(body.blocks(), self._kept(share), self._sums, strict=True):
            block.keep(kept)
            _correct(block.first, ours, block.first(theirs))
            hidden = self._hidden(block, ours)
            _correct(block.second, hidden, wanted - ours)
            ours, theirs = block.norm(ours + block.second(hidden)), block.norm(wanted)
        return body

    def _kept(self, share: float) -> list[torch.Tensor]:
        blocks = self._body.blocks()
        is_kept = [torch.ones_like(block.second.weight[0], dtype=torch.bool) for block in blocks]
        excess = (1 - share) * sum(block.first.weight.numel() + block.second.weight.numel() for block in blocks)
        cheapest_first = sorted(
            (cut.loss, at, step) for at, own in enumerate(self._cuts) for step, cut in enumerate(own)
        )
        for _, at, step in cheapest_first:
            if excess > 0:
                is_kept[at][self._cuts[at][step].inputs] = False
                excess -= self._cuts[at][step].weights
        return [own.nonzero()[:, 0] for own in is_kept]

    def _embedded(self) -> torch.Tensor:
        return torch.cat([self._body.embedded(windows) for windows in self._windows])

    def _hidden(self, block: Block, states: torch.Tensor) -> torch.Tensor:
        by_sample = states.split([len(windows.subwords) for windows in self._windows])
        return torch.cat(list(map(block.hidden, by_sample, self._windows, strict=True)))


def _sensitivities(body: Body, head: Head, samples: Sequence[Batch]) -> list[torch.Tensor]:
    """The Fisher information of each block's output, from answers drawn by the network's own probabilities."""
    outputs: list[torch.Tensor] = []
    hooks = [block.second.register_forward_hook(lambda *call: outputs.append(call[2])) for block in body.blocks()]
    totals = [body.positions.new_zeros(body.width, body.width) for _ in hooks]
    for batch in samples:
        outputs.clear()
        output = head.output(head(body(batch), batch))
        links = log_probabilities(pair_scores(output, batch.biases()), batch.allowed())[batch.asked()]
        answers = [links, *(own[batch.is_phrase].log_softmax(1) for own in class_scores(output))]
        likelihood = torch.cat([own.gather(1, own.exp().multinomial(1)) for own in answers]).sum()
        for total, gradient in zip(totals, torch.autograd.grad(likelihood, outputs), strict=True):
            total.addmm_(gradient.T, gradient)
    for hook in hooks:
        hook.remove()
    return totals


def _damped_covariance(inputs: torch.Tensor) -> torch.Tensor:
    centred = inputs - inputs.mean(0)
    covariance = (centred.T @ centred).double() / len(inputs)
    covariance.diagonal().add_(_DAMPING * covariance.diagonal().median() + 1e-12)
    return covariance


def _cuts(block: Block, covariance: torch.Tensor, sensitivity: torch.Tensor) -> Iterator[Cut]:
    """In the order in which to make them, down to a last head or some last units. Their losses never fall."""
    size = block.group
    values, axes = torch.linalg.eigh(sensitivity.double())
    weight = (axes * values.clamp(min=0).sqrt()).T @ block.second.weight.double()  # squares now measure the loss
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(covariance))
    groups = torch.arange(len(inverse), device=inverse.device).view(-1, size)
    weights_an_input = (block.first.weight.numel() + block.second.weight.numel()) // len(inverse)
    count, highest = -(-_STEP // size), 0.0
    while len(groups) > count:
        own = weight[:, groups].permute(1, 2, 0)
        losses = (torch.linalg.inv(inverse[groups[:, :, None], groups[:, None]]) * (own @ own.mT)).sum((1, 2))
        cheapest, rest = losses.argsort().tensor_split([count])
        gone, groups = groups[cheapest].ravel(), groups[rest]
        factor = torch.linalg.inv(torch.linalg.cholesky(inverse[gone][:, gone]))
        errors, stand_ins = weight[:, gone] @ factor.T, factor @ inverse[gone]
        weight.addmm_(errors, stand_ins, alpha=-1)
        inverse.addmm_(stand_ins.T, stand_ins, alpha=-1)
        highest = max(highest, float(errors.square().sum()) / (len(gone) * weights_an_input))
        yield Cut(highest * (_HEAD_DISCOUNT if size > 1 else 1), len(gone) * weights_an_input, gone)


def _correct(layer: nn.Linear, inputs: torch.Tensor, wanted: torch.Tensor) -> None:
    """Adds the least-squares fit of what the layer gets wrong."""
    errors, mean = wanted - layer(inputs), inputs.mean(0)
    moments = (inputs - mean).T @ errors / len(inputs)
    change = torch.linalg.solve(_damped_covariance(inputs), moments.double()).T.float()
    layer.weight.add_(change)
    layer.bias.add_(errors.mean(0) - change @ mean)
