"""The context encoder in torch: a cut-down multilingual BERT, and a head that scores pairs of phrases."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from torch import nn

from kosoado.models.encoder import Encoder
from kosoado.models.layout import ALL_TAG_ROWS, BIASES, CLASS_BOUNDS, OVERLAP, PAIR_WIDTH, POSITIONS, WINDOW
from kosoado.models.subwords import Vocabulary
from kosoado.training.fitting import dropout
from kosoado.training.lesson_batches import Batch, Windows

_WIDEST_HEAD = 512


class Block(NamedTuple):
    """Half of a layer: its attention, or its feed-forward units."""

    first: nn.Linear
    activate: Callable[[torch.Tensor, Windows], torch.Tensor]
    second: nn.Linear
    norm: nn.LayerNorm
    group: int  # how many of the second's inputs make a head, or a unit

    def hidden(self, states: torch.Tensor, windows: Windows) -> torch.Tensor:
        return self.activate(self.first(states), windows)

    def keep(self, inputs: torch.Tensor) -> None:
        """These inputs of the second, and the outputs of the first that make them."""
        first, second = self.first, self.second
        outputs = torch.arange(first.out_features, device=inputs.device).view(-1, second.in_features)[:, inputs].ravel()
        first.weight, first.bias = nn.Parameter(first.weight[outputs]), nn.Parameter(first.bias[outputs])
        second.weight = nn.Parameter(second.weight[:, inputs])
        first.out_features, second.in_features = len(outputs), len(inputs)


class Layer(nn.Module):
    def __init__(self, width: int, head_width: int) -> None:
        super().__init__()
        self.head_width = head_width
        self.attend = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.first_norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, 4 * width)
        self.shrink = nn.Linear(4 * width, width)
        self.second_norm = nn.LayerNorm(width)

    def blocks(self) -> tuple[Block, Block]:
        return (
            Block(self.attend, self._attended, self.merge, self.first_norm, self.head_width),
            Block(self.expand, lambda sums, _: nn.functional.gelu(sums), self.shrink, self.second_norm, 1),
        )

    def _attended(self, packed: torch.Tensor, windows: Windows) -> torch.Tensor:
        grid = packed.new_zeros(windows.grid.numel(), packed.shape[1]).index_copy(0, windows.cells, packed)
        query, key, value = grid.view(*windows.grid.shape, 3, -1, self.head_width).permute(2, 0, 3, 1, 4)
        attended = nn.functional.scaled_dot_product_attention(query, key, value, windows.is_filled[:, None, None])
        return attended.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, windows.cells)


class Body(nn.Module):
    def __init__(self, vocabulary: Vocabulary, layers: int, width: int, heads: int) -> None:
        super().__init__()
        self.vocabulary, self.width, self.window, self.dropout = vocabulary, width, (WINDOW, OVERLAP), 0.1
        self.subwords = nn.Parameter(torch.randn(len(vocabulary), width))
        self.positions = nn.Parameter(torch.randn(POSITIONS, width))
        self.norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(Layer(width, width // heads) for _ in range(layers))

    def blocks(self) -> list[Block]:
        return [block for layer in self.layers if isinstance(layer, Layer) for block in layer.blocks()]

    def embedded(self, windows: Windows) -> torch.Tensor:
        subwords = nn.functional.embedding(windows.subwords, self.subwords)
        return torch.as_tensor(self.norm(subwords + nn.functional.embedding(windows.places, self.positions)))

    def forward(self, batch: Batch) -> torch.Tensor:
        """[lesson, phrase, feature]: each phrase's mean state, and its head's."""
        windows = batch.windows(*self.window)
        states = dropout(self.embedded(windows), self.dropout, self.training)
        for block in self.blocks():
            change = block.second(block.hidden(states, windows))
            states = block.norm(states + dropout(change, self.dropout, self.training))
        states = states.index_select(0, windows.own)
        sums = states.new_zeros(batch.sizes.numel(), self.width).index_add(0, batch.phrase_of, states)
        means = sums / batch.sizes.clamp(min=1).view(-1, 1)
        return torch.cat([means, states.index_select(0, batch.heads.flatten())], 1).unflatten(0, batch.sizes.shape)

    def tiers(self) -> list[list[nn.Parameter]]:
        """The weights, from the top layer down to the tables."""
        tables = [self.subwords, self.positions, *self.norm.parameters()]
        return [*([*layer.parameters()] for layer in reversed(self.layers)), tables]

    def freeze_lowest(self, share: float) -> None:
        """With the tables under them."""
        self.requires_grad_(False)
        self.layers[int(len(self.layers) * share) :].requires_grad_(True)

    def keep_layers(self, count: int) -> None:
        """Evenly spaced, with the first and the last."""
        kept = torch.linspace(0, len(self.layers) - 1, min(count, len(self.layers))).round().long().tolist()
        self.layers = nn.ModuleList(self.layers[index] for index in kept)


class FrozenBody(nn.Module):
    """An encoder as it resolves, with each lesson's states kept: about 1.4 kB a subword."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.vocabulary, self._encoder, self._states = encoder.vocabulary, encoder, dict[int, torch.Tensor]()

    def forward(self, batch: Batch) -> torch.Tensor:
        for lesson in batch.lessons:
            if id(lesson) not in self._states:
                self._states[id(lesson)] = torch.tensor(self._encoder.pooled(lesson.passage)).half()
        states = [self._states[id(lesson)] for lesson in batch.lessons]
        return nn.utils.rnn.pad_sequence(states, batch_first=True).to(batch.sizes.device).float()

    def tiers(self) -> list[list[nn.Parameter]]:
        return []


class Head(nn.Module):
    """Reads a whole passage. For each phrase and relation: biases, a vector as anaphor, and one as candidate."""

    def __init__(self, body_width: int, relations: int) -> None:
        super().__init__()
        width = min(body_width, _WIDEST_HEAD)
        hidden = width * 3 // 8
        self.project = nn.Linear(2 * body_width, width)
        self.tags = nn.Parameter(torch.zeros(ALL_TAG_ROWS, width))
        self.lower = nn.LSTM(width, hidden, bidirectional=True, batch_first=True)
        self.upper = nn.LSTM(2 * hidden, hidden, bidirectional=True, batch_first=True)
        self.output = nn.Linear(width + 2 * hidden, CLASS_BOUNDS[-1] + relations * (BIASES + 2 * PAIR_WIDTH))
        self.dropout = 0.15

    def only(self, relations: Sequence[int]) -> Head:
        """A copy that scores these of the relations."""
        head, size = deepcopy(self), BIASES + 2 * PAIR_WIDTH
        rows = [
            *range(CLASS_BOUNDS[-1]),
            *(CLASS_BOUNDS[-1] + each * size + at for each in relations for at in range(size)),
        ]
        head.output = nn.Linear(self.output.in_features, len(rows))
        head.output.load_state_dict({name: value[rows] for name, value in self.output.state_dict().items()})
        return head

    def forward(self, pooled: torch.Tensor, batch: Batch) -> torch.Tensor:
        """What `output` is applied to."""
        tags = nn.functional.embedding_bag(batch.tags.flatten(0, 1), self.tags, mode="sum").unflatten(
            0, batch.sizes.shape
        )
        phrases = nn.functional.gelu(self.project(dropout(pooled, self.dropout, self.training)) + tags)
        phrases = dropout(phrases, self.dropout, self.training) * batch.is_phrase[..., None]
        with torch.autocast(phrases.device.type, enabled=False):
            lower = self.lower(phrases.float())[0] * batch.is_phrase[..., None]
            context = lower + self.upper(lower)[0]
        return torch.cat([phrases, dropout(context, self.dropout, self.training)], 2)


class Network(nn.Module):
    def __init__(self, body: Body | FrozenBody, head: Head) -> None:
        super().__init__()
        self.body, self.head = body, head

    def forward(self, batch: Batch) -> torch.Tensor:
        """Each phrase's state, which `head.output` turns into scores."""
        return torch.as_tensor(self.head(self.body(batch), batch))
