"""The layers of ``styleeq_copy``: an LSTM encoder-decoder with a cursor and a pointer.

Nothing that the decoder's LSTM reads depends on its attention, so a whole target is one fused call.
`export.copy` builds the same arithmetic as ONNX graphs.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_styleeq.search.cursor import DISTANCES, LONGEST_WAIT, MATCH_STATES

HEADS = 4
POINTER_DIM = 64
BUDGET_STATES = 8  # hidden, then 0 to "6 or more" left
SETTING_SHORTCUT = 0.25  # how much of the style and the budget goes past the LSTM
STYLE_SCALE = 4  # as with embeddings, a scale makes Adam's steps count for more
MASKED = -1e4

LstmState = tuple[Tensor, Tensor]


class Encoded(NamedTuple):
    """A batch of sources as the decoder reads it."""

    states: Tensor  # [batch, source, dim]
    keys: Tensor  # [batch, source, dim]
    pointer_keys: Tensor  # [batch, source, POINTER_DIM]
    summary: Tensor  # [batch, dim]
    version_logits: Tensor  # [batch, versions]
    padding: Tensor  # [batch, source], 0 or MASKED


class Prediction(NamedTuple):
    """The next piece, as a mixture of writing from the vocabulary and copying from the source."""

    output: Tensor  # [batch, target, dim], to be matched against the embeddings
    pointer: Tensor  # [batch, target, source], probabilities
    gate: Tensor  # [batch, target], the log-odds of copying


class Encoder(nn.Module):
    """Bidirectional LSTMs, and a guess at which version the source is written in."""

    def __init__(self, *, dim: int, hidden: int, layers: int, versions: int) -> None:
        super().__init__()
        inputs = [dim] + [2 * hidden] * (layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden) for size in inputs)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden) for size in inputs)
        self.project = nn.Linear(2 * hidden, dim)
        self.norm = nn.LayerNorm(dim)
        self.keys = nn.Linear(dim, dim, bias=False)
        self.pointer_keys = nn.Linear(dim, POINTER_DIM, bias=False)
        self.version = nn.Linear(2 * hidden, versions)
        self.summary = nn.Linear(versions, dim)

    def forward(self, embedded: Tensor, lengths: Tensor) -> Encoded:
        """Encode `embedded` ``[batch, source, dim]``, which is padded on the right."""
        batch, width, _ = embedded.shape
        steps = torch.arange(width, device=lengths.device)[:, None]
        real = steps < lengths
        # Packed sequences would lose the fused kernel, so each row is reversed within its own length.
        mirror = torch.where(real, lengths - 1 - steps, steps) * batch + torch.arange(
            batch, device=steps.device
        )

        def reverse(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirror.flatten()).view_as(rows)

        states = embedded.transpose(0, 1).contiguous()
        for depth, (forwards, backwards) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            both = torch.cat([forwards(states)[0], reverse(backwards(reverse(states))[0])], dim=-1)
            states = states + both if depth else both
        version_logits = self.version((states * real[..., None]).sum(0) / lengths[:, None]).float()
        states = self.norm(self.project(states).transpose(0, 1) + embedded)
        summary = self.summary(version_logits.softmax(-1).to(embedded.dtype))
        return Encoded(
            states, self.keys(states), self.pointer_keys(states), summary, version_logits, MASKED * ~real.T
        )


class Decoder(nn.Module):
    """An LSTM fed the source under the cursor, then attention, a feed-forward layer and the pointer."""

    def __init__(self, *, dim: int, hidden: int, inner: int, controls: int) -> None:
        super().__init__()
        self.wait = nn.Embedding(LONGEST_WAIT + 1, dim)
        self.budget = nn.Embedding(controls * BUDGET_STATES, dim)
        self.lstm = nn.LSTM(2 * dim, hidden, batch_first=True)
        self.project = nn.Linear(hidden, dim)
        self.query_norm = nn.LayerNorm(dim)
        self.query = nn.Linear(dim, dim + HEADS * (DISTANCES + MATCH_STATES))
        self.context = nn.Linear(2 * dim, dim)
        self.inner_norm = nn.LayerNorm(dim)
        self.expand = nn.Linear(dim, inner)
        self.contract = nn.Linear(inner, dim)
        self.norm = nn.LayerNorm(dim)
        self.pointer = nn.Linear(dim, POINTER_DIM + DISTANCES + MATCH_STATES + 1)
        nn.init.normal_(self.wait.weight, std=0.1)
        nn.init.zeros_(self.budget.weight)

    def forward(
        self,
        embedded: Tensor,
        encoded: Encoded,
        features: Mapping[str, Tensor],
        style: Tensor,
        state: LstmState | None = None,
        adapter: Callable[[Tensor], Tensor] | None = None,
    ) -> tuple[Prediction, LstmState]:
        """Read the pieces so far.

        Args:
            embedded: ``[batch, target, dim]``, the previous pieces.
            features: the cursor's, and ``budget`` ``[batch, target, controls]`` with -1 where hidden.
            style: ``[batch, 1, dim + inner]``, added to the input and to the feed-forward layer.
            adapter: a learned style's correction to the output vectors.
        """
        dim = embedded.size(-1)
        under_cursor = encoded.states.gather(1, features["position"][..., None].expand(-1, -1, dim))
        budget = functional.one_hot((features["budget"] + 1).clamp(0, BUDGET_STATES - 1), BUDGET_STATES)
        setting = budget.flatten(2).to(embedded.dtype) @ self.budget.weight + self.wait(features["wait"])
        setting = setting + (encoded.summary[:, None] + style[..., :dim])
        output, after = self.lstm(torch.cat([embedded + setting, under_cursor], dim=-1), state)
        output = self.project(output) + SETTING_SHORTCUT * setting

        query, biases = self.query(self.query_norm(output)).tensor_split([dim], dim=-1)
        weights = _attend(_heads(query), _heads(encoded.keys), _heads(biases), features, encoded.padding)
        context = (weights.to(encoded.states.dtype) @ _heads(encoded.states)).transpose(1, 2).flatten(2)
        output = output + self.context(torch.cat([context, under_cursor.to(context.dtype)], dim=-1))
        inner = self.expand(self.inner_norm(output))
        output = self.norm(output + self.contract((inner + style[..., dim:].to(inner.dtype)).relu()))
        if adapter is not None:
            output = output + adapter(output)

        query, biases, gate = self.pointer(output)[:, None].tensor_split([POINTER_DIM, -1], dim=-1)
        pointer = _attend(query, encoded.pointer_keys[:, None], biases, features, encoded.padding)
        return Prediction(output, pointer[:, 0], gate[:, 0, :, 0].float()), after


def _heads(vectors: Tensor) -> Tensor:
    """``[batch, length, HEADS * size]`` to ``[batch, HEADS, length, size]``."""
    return vectors.unflatten(-1, (HEADS, -1)).transpose(1, 2)


def _attend(
    query: Tensor, keys: Tensor, biases: Tensor, features: Mapping[str, Tensor], padding: Tensor
) -> Tensor:
    """Weights ``[batch, heads, target, source]``. A query brings a bias for each distance and match."""
    scores = (query @ keys.transpose(2, 3)).float() * query.size(-1) ** -0.5 + padding[:, None, None]
    for name, table in zip(
        ("distance", "match"), biases.float().tensor_split([DISTANCES], dim=-1), strict=True
    ):
        scores = scores + table.gather(3, features[name][:, None].expand_as(scores))
    return scores.softmax(-1)
