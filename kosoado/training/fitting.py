"""The training loop that every network shares."""

import logging
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

log = logging.getLogger("kosoado")
_CHECKPOINT_SECONDS = 300
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")  # for the encoder; the rest are small


def half_precision() -> torch.autocast:
    """bfloat16 trains several times faster where the processor has it, and far slower where it has not."""
    return torch.autocast(
        DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    )


def fit[Batch](
    model: torch.nn.Module,
    groups: list[dict[str, Any]],
    batches: Callable[[random.Random], Sequence[Batch]],
    loss_of: Callable[[Batch], torch.Tensor],
    *,
    epochs: int,
    checkpoint: Path | None = None,
    after_epoch: Callable[[], object] = str,
) -> None:
    """AdamW, with a rate that warms up and then falls to nothing. With a checkpoint, a stopped run resumes."""
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    done = (0, 0)
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(state["model"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["done"]
    saved = started = time.monotonic()
    for epoch in range(done[0], epochs):
        model.train()
        plan = batches(random.Random(epoch))
        first, total = done[1] if epoch == done[0] else 0, 0.0
        for step in range(first, len(plan)):
            progress = (epoch + (step + 0.5) / len(plan)) / epochs
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / 0.04, (1 - progress) / 0.96)
            loss = loss_of(plan[step])
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            total += loss.detach()  # type: ignore[assignment]  # reading it would make a GPU wait
            if checkpoint and (time.monotonic() - saved > _CHECKPOINT_SECONDS or step + 1 == len(plan)):
                state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "done": (epoch, step + 1)}
                torch.save(state, checkpoint.with_suffix(".partial"))
                checkpoint.with_suffix(".partial").replace(checkpoint)
                saved = time.monotonic()
                log.info("epoch %d, step %d of %d: saved after %.0f s", epoch + 1, step + 1, len(plan), saved - started)
        model.eval()
        with torch.no_grad():
            report = after_epoch()
        loss_mean = total / max(len(plan) - first, 1)
        log.info(
            "epoch %d of %d: loss %.3f, %.0f s %s", epoch + 1, epochs, loss_mean, time.monotonic() - started, report
        )
    model.eval()


def dropout(value: torch.Tensor, rate: float, training: bool) -> torch.Tensor:
    """As torch's own, but with random bytes: on a CPU, drawing a float for each unit takes a fifth of a step."""
    if not (training and rate) or value.is_cuda:
        return torch.nn.functional.dropout(value, rate, training)
    noise = torch.empty(-(-value.numel() // 8), dtype=torch.int64).random_(-(2**63), None).view(torch.uint8)
    return value * ((noise[: value.numel()].view(value.shape) >= round(rate * 256)).to(value.dtype) / (1 - rate))


def observed[Found](
    network: torch.nn.Module, run: Callable[[], object], find: Callable[[torch.Tensor, torch.Tensor], Found]
) -> dict[torch.nn.Module, Found]:
    """`find` of each linear layer's weight and inputs, as `run` passes all the samples through the network at once."""
    found: dict[torch.nn.Module, Found] = {}

    def record(layer: torch.nn.Linear, inputs: tuple[torch.Tensor]) -> None:
        found[layer] = find(layer.weight, inputs[0].flatten(0, -2))

    layers = (layer for layer in network.modules() if isinstance(layer, torch.nn.Linear))
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    with torch.no_grad():
        run()
    for hook in hooks:
        hook.remove()
    return found
