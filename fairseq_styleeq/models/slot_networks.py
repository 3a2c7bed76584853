"""The two networks of `styleeq_slot`. They share nothing, so each can be trained by itself."""

import torch
from torch import Tensor, nn

from fairseq_styleeq.controls.tags import TAGS
from fairseq_styleeq.controls.vocabulary import UNK
from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.search.stepping import COUNT_CODES, actions_of

_WORD_DROPOUT = 0.03

State = tuple[Tensor, Tensor]


def _embedding(rows: int, width: int, spread: float) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=spread)
    return embedding


class TokenEmbedding(nn.Module):
    """Sums a token's features. In training some words are made unknown, as rare words will be."""

    def __init__(self, size: int, width: int, dropout: float) -> None:
        super().__init__()
        self.table = _embedding(size, width, 0.1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, features: Tensor) -> Tensor:
        """(batch, length, features) to (batch, length, width)."""
        if self.training:
            features = features.clone()
            words = features[..., 0]
            words[(torch.rand(words.shape, device=words.device) < _WORD_DROPOUT) & (words > UNK)] = UNK
        embedded: Tensor = self.dropout(self.table(features).sum(dim=2))
        return embedded


class TwoWayLSTM(nn.Module):
    """A bidirectional LSTM that reverses rows itself, since packed sequences miss the CPU's fused kernel."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """(batch, length, inputs) to (batch, length, 2 * hidden)."""
        rows = torch.arange(inputs.size(0), device=inputs.device)[:, None]
        places = torch.arange(inputs.size(1), device=inputs.device)
        mirrored = (rows * inputs.size(1) + (lengths[:, None] - 1 - places) % inputs.size(1)).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirrored).view(values.shape)

        return torch.cat([self.ahead(inputs)[0], reverse(self.back(reverse(inputs))[0])], dim=2)


def graph_name(name: str) -> str:
    """A weight's name in a bundle's graphs, where a `TwoWayLSTM` is one bidirectional LSTM."""
    return name.replace(".back.", ".") + "_reverse" if ".back." in name else name.replace(".ahead.", ".")


def model_name(name: str) -> str:
    """The inverse of `graph_name`."""
    module, _, parameter = name.rpartition(".")
    if not module.startswith(("filler.encoder.", "chooser.reader")):
        return name
    direction = "back" if parameter.endswith("_reverse") else "ahead"
    return f"{module}.{direction}.{parameter.removesuffix('_reverse')}"


class GapFiller(nn.Module):
    """Writes the listed words between content words.

    Content always comes out in order, so a cursor does the work of attention, and the output layer has a row
    for each listed word and one for shifting the cursor. The decoder is told the counts that are still to
    spend.
    """

    codes: Tensor

    def __init__(
        self,
        *,
        vocabulary: int,
        styles: int,
        controls: ControlSet,
        embed: int,
        encoder: int,
        layers: int,
        decoder: int,
        dropout: float,
    ) -> None:
        super().__init__()
        count_features, actions = len(controls.all) * COUNT_CODES.shape[1], len(actions_of(controls).words)
        self.register_buffer("codes", torch.from_numpy(COUNT_CODES), persistent=False)
        self.tokens = TokenEmbedding(vocabulary, embed, dropout)
        # The row after the styles stands for no style. Each row is for the encoder, then the decoder.
        self.styles = _embedding(styles + 1, embed + decoder, 0.02)
        self.encoder_counts = nn.Linear(count_features, embed)
        self.encoder = nn.ModuleList(
            TwoWayLSTM(2 * encoder if layer else embed, encoder) for layer in range(layers)
        )
        self.tagger = nn.Linear(2 * encoder, len(TAGS))
        self.word_before = nn.Linear(2 * encoder, decoder, bias=False)
        self.word_after = nn.Linear(2 * encoder, decoder)
        self.actions = _embedding(actions, decoder, 0.3)
        self.decoder_counts = nn.Linear(count_features, decoder)
        self.decoder = nn.LSTM(decoder, decoder, batch_first=True)
        self.hidden = nn.Linear(2 * decoder, decoder)
        self.output = nn.Linear(decoder, actions)
        self.dropout = nn.Dropout(dropout)

    def encode(
        self, features: Tensor, lengths: Tensor, levels: Tensor, styles: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Read content (batch, length, features), its end included, and count levels (batch, controls).

        Returns what the decoder is fed in the gap before each token, (batch, length, decoder), and the
        encoder's states, (batch, length, 2 * encoder).
        """
        for_encoder, for_decoder = self.styles(styles)[:, None].split(
            [self.encoder_counts.out_features, self.decoder.hidden_size], dim=2
        )
        states = self.tokens(features) + for_encoder + self.encoder_counts(self._code(levels))[:, None]
        for depth, layer in enumerate(self.encoder):
            states = states + layer(states, lengths) if depth else layer(states, lengths)
        states = self.dropout(states)
        before = nn.functional.pad(self.word_before(states[:, :-1]), (0, 0, 1, 0))
        return before + self.word_after(states) + for_decoder, states

    def decode(
        self, gaps: Tensor, previous: Tensor, levels: Tensor, state: State | None = None
    ) -> tuple[Tensor, State]:
        """Logits (batch, steps, actions), from the cursor's gap, the last action and the counts left."""
        inputs = gaps + self.actions(previous) + self.decoder_counts(self._code(levels))
        outputs, new_state = self.decoder(inputs, state)
        return self.output(torch.relu(self.hidden(torch.cat([outputs, inputs], dim=2)))), new_state

    def _code(self, levels: Tensor) -> Tensor:
        return nn.functional.embedding(levels, self.codes).flatten(-2)


class WordingChooser(nn.Module):
    """Tags a whole sentence, and says which wording a style would put in a slot.

    A slot is read from the forward state before it and the backward state after it. With one layer, neither
    has seen the slot, so one pass serves all slots of a sentence, however they overlap. The network corrects
    `prior`, the log of how often each style chose each wording, which is all that can be known of a rare one.
    """

    prior: Tensor

    def __init__(
        self, *, vocabulary: int, styles: int, wordings: int, embed: int, hidden: int, dropout: float
    ) -> None:
        super().__init__()
        self.tokens = TokenEmbedding(vocabulary, embed, dropout)
        self.reader = TwoWayLSTM(embed, hidden)
        self.tag_hidden = nn.Linear(2 * hidden, hidden // 2)
        self.tagger = nn.Linear(hidden // 2, len(TAGS))
        self.context = nn.Linear(2 * hidden, hidden)
        self.styles = _embedding(styles, hidden, 0.02)
        self.query = nn.Linear(hidden, hidden // 3)
        self.wordings = _embedding(wordings, hidden // 3, 0.01)
        self.register_buffer("prior", torch.zeros(styles, wordings))
        self.dropout = nn.Dropout(dropout)

    def read(self, features: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """States (batch, length, 2 * hidden) and tag logits, for sentences between a start and an end."""
        states = self.dropout(self.reader(self.tokens(features), lengths))
        return states, self.tagger(torch.relu(self.tag_hidden(states)))

    def choose(
        self, states: Tensor, before: Tensor, after: Tensor, styles: Tensor, wordings: Tensor
    ) -> Tensor:
        """Logits (slots, most wordings).

        `before` and `after` (slots,) are the places on either side of each slot, in the flattened batch.
        `wordings` (slots, most wordings) is padded with -1.
        """
        ahead, back = states.flatten(0, 1).chunk(2, dim=1)
        context = self.context(torch.cat([ahead.index_select(0, before), back.index_select(0, after)], dim=1))
        queries = self.query(torch.relu(context + self.styles(styles)))
        known = wordings.clamp(min=0)
        logits: Tensor = (self.wordings(known) * queries[:, None]).sum(dim=2) + self.prior[
            styles[:, None], known
        ]
        return logits.masked_fill(wordings < 0, -torch.inf)
