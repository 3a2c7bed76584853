"""The architecture ``bible_lstm``: the Seq2Seq of Carlson, Riddell and Rockmore (2018), section 4.2.

Three layers of 512 on each side, a bidirectional encoder with residual connections, and Bahdanau's attention.
"""

from dataclasses import dataclass
from typing import Any

import torch
from fairseq import utils
from fairseq.data import Dictionary
from fairseq.dataclass import FairseqDataclass
from fairseq.models import (
    FairseqEncoder,
    FairseqEncoderDecoderModel,
    FairseqIncrementalDecoder,
    register_model,
)
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from fairseq_styleeq.models.muon import keep_embeddings_on_adam
from fairseq_styleeq.models.options import option

State = dict[str, Tensor]


@dataclass
class BibleLstmConfig(FairseqDataclass):
    embed_dim: int = option(512, "size of the embeddings")
    hidden_dim: int = option(512, "size of each LSTM, and of the attention")
    layers: int = option(3, "layers of the encoder, and of the decoder")
    dropout: float = option(0.3, "dropout between layers")


@register_model("bible_lstm", dataclass=BibleLstmConfig)
class BibleLstm(FairseqEncoderDecoderModel):
    """Reads the target's tag as the first piece of the source."""

    @classmethod
    def build_model(cls, cfg: BibleLstmConfig, task: Any) -> "BibleLstm":
        model = cls(Encoder(cfg, task.source_dictionary), Decoder(cfg, task.target_dictionary))
        keep_embeddings_on_adam(model)
        return model

    def upgrade_state_dict(self, state_dict: State) -> None:
        """The checkpoints of release 0.1.0 have no bridge, and were trained to start from zeros."""
        if "decoder.bridge.weight" not in state_dict:
            self.decoder.bridge = None


class Encoder(FairseqEncoder):
    def __init__(self, cfg: BibleLstmConfig, dictionary: Dictionary) -> None:
        super().__init__(dictionary)
        self.embed = nn.Embedding(len(dictionary), cfg.embed_dim, dictionary.pad())
        inputs = [cfg.embed_dim] + [2 * cfg.hidden_dim] * (cfg.layers - 1)
        self.layers = nn.ModuleList(
            nn.LSTM(size, cfg.hidden_dim, batch_first=True, bidirectional=True) for size in inputs
        )
        self.keys = nn.Linear(2 * cfg.hidden_dim, cfg.hidden_dim)
        self.dropout = nn.Dropout(cfg.dropout)

    def forward(self, src_tokens: Tensor, src_lengths: Tensor) -> State:
        """``states`` ``[batch, source, 2 * hidden]``, their attention ``keys``, ``padding``, and every
        LSTM's ``last`` state and cell, ``[batch, 4 * layers * hidden]``.
        """
        # fairseq's own tasks pad on the left, and packing takes the padding to be on the right.
        src_tokens = utils.convert_padding_direction(src_tokens, self.dictionary.pad(), left_to_right=True)
        states = self.embed(src_tokens)
        last: list[Tensor] = []
        for depth, layer in enumerate(self.layers):
            packed = pack_padded_sequence(self.dropout(states), src_lengths.cpu(), True, enforce_sorted=False)
            output, ends = layer(packed)
            last += torch.cat(ends).unbind()
            output, _ = pad_packed_sequence(output, True, total_length=src_tokens.size(1))
            states = states + output if depth else output
        return {
            "states": states,
            "keys": self.keys(states),
            "padding": src_tokens == self.dictionary.pad(),
            "last": torch.cat(last, dim=1),
        }

    def reorder_encoder_out(self, encoder_out: State, new_order: Tensor) -> State:
        return {name: rows.index_select(0, new_order) for name, rows in encoder_out.items()}


class Decoder(FairseqIncrementalDecoder):
    """Each step reads the previous piece and the previous context, then attends.

    The first state is a linear function of the encoder's last, as in the authors' configuration.
    """

    def __init__(self, cfg: BibleLstmConfig, dictionary: Dictionary) -> None:
        super().__init__(dictionary)
        self.embed = nn.Embedding(len(dictionary), cfg.embed_dim, dictionary.pad())
        inputs = [cfg.embed_dim + 2 * cfg.hidden_dim] + [cfg.hidden_dim] * (cfg.layers - 1)
        self.cells = nn.ModuleList(nn.LSTMCell(size, cfg.hidden_dim) for size in inputs)
        size = 2 * cfg.layers * cfg.hidden_dim
        self.bridge: nn.Linear | None = nn.Linear(2 * size, size)
        self.query = nn.Linear(cfg.hidden_dim, cfg.hidden_dim, bias=False)
        self.energy = nn.Linear(cfg.hidden_dim, 1, bias=False)
        self.mix = nn.Linear(3 * cfg.hidden_dim, cfg.hidden_dim)
        self.output = nn.Linear(cfg.hidden_dim, len(dictionary))
        self.dropout = nn.Dropout(cfg.dropout)

    def forward(
        self, prev_output_tokens: Tensor, encoder_out: State, incremental_state: dict[str, Any] | None = None
    ) -> tuple[Tensor, Tensor]:
        """Logits ``[batch, target, vocabulary]`` and attention ``[batch, target, source]``."""
        if incremental_state is not None:
            prev_output_tokens = prev_output_tokens[:, -1:]
        state = self.get_incremental_state(incremental_state, "state") or self._first(encoder_out)
        outputs, attention = [], []
        for embedded in self.embed(prev_output_tokens).unbind(1):
            output, weights, state = self._step(embedded, encoder_out, state)
            outputs.append(output)
            attention.append(weights)
        self.set_incremental_state(incremental_state, "state", state)
        return self.output(self.mix(torch.stack(outputs, 1)).tanh()), torch.stack(attention, 1)

    def _first(self, encoded: State) -> State:
        last, shape = encoded["last"], (len(encoded["last"]), 2, len(self.cells), self.query.in_features)
        hidden, cell = (self.bridge(last).view(shape) if self.bridge else last.new_zeros(shape)).unbind(1)
        return {"hidden": hidden, "cell": cell, "context": torch.zeros_like(encoded["states"][:, 0])}

    def _step(self, embedded: Tensor, encoded: State, state: State) -> tuple[Tensor, Tensor, State]:
        output = torch.cat([embedded, state["context"]], dim=1)
        hiddens, cells = [], []
        for depth, layer in enumerate(self.cells):
            output, cell = layer(self.dropout(output), (state["hidden"][:, depth], state["cell"][:, depth]))
            hiddens.append(output)
            cells.append(cell)
        energies = self.energy((encoded["keys"] + self.query(output)[:, None]).tanh())[..., 0]
        weights = energies.masked_fill(encoded["padding"], -torch.inf).softmax(1)
        context = (weights[:, None] @ encoded["states"])[:, 0]
        state = {"hidden": torch.stack(hiddens, 1), "cell": torch.stack(cells, 1), "context": context}
        return torch.cat([output, context], dim=1), weights, state

    def reorder_incremental_state(self, incremental_state: dict[str, Any], new_order: Tensor) -> None:
        if state := self.get_incremental_state(incremental_state, "state"):
            reordered = {name: rows.index_select(0, new_order) for name, rows in state.items()}
            self.set_incremental_state(incremental_state, "state", reordered)
