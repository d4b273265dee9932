"""A pretrained BERT or XLM-R model with XLM-R's subwords, cut down to one language."""

import json
from collections.abc import Callable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from kosoado.core.errors import InputError
from kosoado.models.layout import POSITIONS
from kosoado.training.encoder_network import Body
from kosoado.training.vocabulary import kept_subwords

_NAMES = {
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "shrink": "output.dense",
    "second_norm": "output.LayerNorm",
}
_HEAD_WIDTH = 64  # where a folder has no config.json


def pretrained_body(name: str, uses: Callable[[str], object], like: Body | None = None) -> Body:
    """From a folder, or from the model hub, where NAME@REVISION pins it. It must have the subwords of `like`."""
    model, _, revision = name.partition("@")
    try:
        tokenizer, weights, config = (
            Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(model, file, revision=revision or None))
            for file in ("tokenizer.json", "model.safetensors", "config.json")
        )
        pieces = json.loads(tokenizer.read_text("utf-8"))["model"]["vocab"]
        kept = kept_subwords(pieces, uses)
        theirs = {key.removeprefix("roberta."): value for key, value in load_file(weights).items()}
        state, layers = _state(theirs, kept)
    except Exception as error:  # the hub and the files' readers have errors of their own, with no common base
        raise InputError(f"cannot load the pretrained model {name} ({str(error)[:200]})") from None
    width = state["positions"].shape[1]
    heads = json.loads(config.read_bytes())["num_attention_heads"] if config.exists() else width // _HEAD_WIDTH
    body = Body([(pieces[index][0], round(pieces[index][1], 2)) for index in kept], layers, width, heads)
    if like and [piece for piece, _ in like.vocabulary] != [piece for piece, _ in body.vocabulary]:
        raise InputError(f"{name} has other subwords than the encoder that it is to teach: choose one with XLM-R's")
    body.load_state_dict(state)
    return body


def _state(theirs: dict[str, torch.Tensor], kept: list[int]) -> tuple[dict[str, torch.Tensor], int]:
    layers = sum(name.endswith("intermediate.dense.bias") for name in theirs)
    state = {
        "subwords": theirs["embeddings.word_embeddings.weight"][kept],
        # XLM-R leaves its first two places unused.
        "positions": theirs["embeddings.position_embeddings.weight"][-POSITIONS:]
        + theirs["embeddings.token_type_embeddings.weight"][0],
    }
    for part in ("weight", "bias"):
        state[f"norm.{part}"] = theirs[f"embeddings.LayerNorm.{part}"]
        for index in range(layers):
            prefix = f"encoder.layer.{index}"
            attention = [theirs[f"{prefix}.attention.self.{role}.{part}"] for role in ("query", "key", "value")]
            state[f"layers.{index}.attend.{part}"] = torch.cat(attention)
            state |= {f"layers.{index}.{a}.{part}": theirs[f"{prefix}.{b}.{part}"] for a, b in _NAMES.items()}
    return state, layers
