"""The context encoder in torch: a cut-down XLM-R, and a head that scores pairs of phrases."""

import json
import re
from pathlib import Path

import torch
from torch import nn

from kosoado.core.errors import InputError
from kosoado.core.terms import PROPERTIES
from kosoado.models.subwords import Vocabulary
from kosoado.models.windows import BIASES, POSITIONS, TAG_ROWS
from kosoado.training.fitting import dropout

_HEAD_WIDTH = 64
_PHRASE, _HIDDEN, _PAIR = 512, 128, 64
_SCRIPT_QUOTAS = {r"▁?[\u0900-\u097f]+": 4200, r"▁?[!-~]+": 2300}
_PRETRAINED_NAMES = {
    "merge": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "shrink": "output.dense",
    "second_norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.first_norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, 4 * width)
        self.shrink = nn.Linear(4 * width, width)
        self.second_norm = nn.LayerNorm(width)

    def forward(self, states: torch.Tensor, lengths: list[int]) -> torch.Tensor:
        """Windows lie end to end, so no work goes on padding."""
        attended = []
        for window in self.attend(states).split(lengths):
            query, key, value = window.view(len(window), 3, -1, _HEAD_WIDTH).permute(1, 2, 0, 3)
            weights = (query @ key.transpose(1, 2) * _HEAD_WIDTH**-0.5).softmax(2)
            attended.append((weights @ value).transpose(0, 1).flatten(1))
        states = self.first_norm(states + dropout(self.merge(torch.cat(attended)), 0.1, self.training))
        change = self.shrink(nn.functional.gelu(self.expand(states)))
        return torch.as_tensor(self.second_norm(states + dropout(change, 0.1, self.training)))


class Body(nn.Module):
    def __init__(self, vocabulary: Vocabulary, layers: int, width: int) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.subwords = nn.Parameter(torch.randn(len(vocabulary), width), requires_grad=False)
        self.positions = nn.Parameter(torch.randn(POSITIONS, width), requires_grad=False)
        self.norm = nn.LayerNorm(width).requires_grad_(False)
        self.layers = nn.ModuleList(Layer(width) for _ in range(layers))

    def forward(self, windows: list[torch.Tensor]) -> list[torch.Tensor]:
        lengths = [len(window) for window in windows]
        states = self.norm(torch.cat([self.subwords[window] + self.positions[: len(window)] for window in windows]))
        states = dropout(states, 0.1, self.training)
        for layer in self.layers:
            states = layer(states, lengths)
        return list(states.split(lengths))

    @classmethod
    def pretrained(cls, name: str, layers: int) -> Body:
        """The first layers of an XLM-R model, from a folder or from huggingface.co."""
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        try:
            tokenizer, weights = (
                Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))
                for file in ("tokenizer.json", "model.safetensors")
            )
            pieces = json.loads(tokenizer.read_text("utf-8"))["model"]["vocab"]
            kept = _our_scripts(pieces)
            theirs = {key.removeprefix("roberta."): value for key, value in load_file(weights).items()}
        except Exception as error:  # the hub and the files' readers have errors of their own, with no common base
            raise InputError(f"cannot load the pretrained model {name} ({str(error)[:200]})") from None
        if f"encoder.layer.{layers - 1}.output.dense.weight" not in theirs:
            raise InputError(f"{name} is not an XLM-R model of {layers} layers or more")
        state = {
            "subwords": theirs["embeddings.word_embeddings.weight"][kept],
            "positions": theirs["embeddings.position_embeddings.weight"][2 : POSITIONS + 2]
            + theirs["embeddings.token_type_embeddings.weight"][0],
        }
        for part in ("weight", "bias"):
            state[f"norm.{part}"] = theirs[f"embeddings.LayerNorm.{part}"]
            for index in range(layers):
                prefix = f"encoder.layer.{index}"
                attention = [theirs[f"{prefix}.attention.self.{role}.{part}"] for role in ("query", "key", "value")]
                state[f"layers.{index}.attend.{part}"] = torch.cat(attention)
                state |= {
                    f"layers.{index}.{a}.{part}": theirs[f"{prefix}.{b}.{part}"] for a, b in _PRETRAINED_NAMES.items()
                }
        body = cls(
            [(pieces[index][0], round(pieces[index][1], 2)) for index in kept], layers, state["positions"].shape[1]
        )
        body.load_state_dict(state)
        return body


def _our_scripts(pieces: Vocabulary) -> list[int]:
    """The four special subwords, those that Japanese can use, and the commonest Devanagari and Latin ones."""
    kept = set(range(4))
    for index, (piece, _) in enumerate(pieces):
        is_japanese = piece.encode("cp932", "ignore").decode("cp932") == piece
        if (is_japanese and (len(piece) == 1 or re.search("[ぁ-ー一-鿿]", piece))) or re.fullmatch(
            "[▁\u0900-\u097f]", piece
        ):
            kept.add(index)
    for script, quota in _SCRIPT_QUOTAS.items():
        matching = [index for index, (piece, _) in enumerate(pieces) if re.fullmatch(script, piece)]
        kept.update(sorted(matching, key=lambda index: -pieces[index][1])[:quota])
    return sorted(kept)


class Head(nn.Module):
    """For each phrase and relation: a vector as anaphor, a vector as candidate, and biases."""

    def __init__(self, width: int, relations: int) -> None:
        super().__init__()
        self.project = nn.Linear(2 * width, _PHRASE)
        self.tags = nn.Parameter(torch.zeros(TAG_ROWS, _PHRASE))
        self.lower = nn.LSTM(_PHRASE, _HIDDEN, bidirectional=True)
        self.upper = nn.LSTM(2 * _HIDDEN, _HIDDEN, bidirectional=True)
        self.output = nn.Linear(_PHRASE + 2 * _HIDDEN, relations * (2 * _PAIR + BIASES) + len(PROPERTIES))
        self.dropout = 0.15

    def only(self, relations: list[int]) -> Head:
        """A copy that scores these of the relations. One alone starts a head for a language with few labels."""
        head, size = Head(self.project.in_features // 2, len(relations)), 2 * _PAIR + BIASES
        rows = torch.cat(
            [torch.arange(len(PROPERTIES)), *(len(PROPERTIES) + each * size + torch.arange(size) for each in relations)]
        )
        output = {f"output.{name}": value[rows] for name, value in self.output.state_dict().items()}
        head.load_state_dict(self.state_dict() | output)
        head.dropout = 0.25 if len(relations) == 1 else self.dropout
        return head

    def forward(
        self, states: list[torch.Tensor], poolings: list[torch.Tensor], tags: list[torch.Tensor]
    ) -> list[torch.Tensor]:
        lengths = [len(each) for each in tags]
        pooled = torch.cat([torch.cat(list(pooling @ each), 1) for pooling, each in zip(poolings, states, strict=True)])
        phrases = self.project(dropout(pooled, self.dropout, self.training)) + self.tags[torch.cat(tags)].sum(1)
        phrases = dropout(nn.functional.gelu(phrases), self.dropout, self.training)
        with torch.autocast("cpu", enabled=False):
            lower = [self.lower(window)[0] for window in phrases.float().split(lengths)]
            context = torch.cat([states + self.upper(states)[0] for states in lower])
        context = dropout(context, self.dropout, self.training)
        return list(self.output(torch.cat([phrases, context], 1)).float().split(lengths))
