"""`styleeq_gru` and `styleeq_genre_gru`, as Gero et al. (2019) give them in section 3.3."""

from dataclasses import dataclass
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import register_model
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from fairseq_styleeq.controls.tags import COARSE_TAGS, TAGS
from fairseq_styleeq.controls.vocabulary import PAD, UNK
from fairseq_styleeq.models.controlled import ControlledModel, Output, log_probabilities
from fairseq_styleeq.models.muon import keep_embeddings_on_adam, keep_on_adam
from fairseq_styleeq.models.options import option
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.search.stepping import Step, Stepper

#: Counts from 0 to this have an embedding each, and all higher ones share the next.
_HIGHEST_COUNT = 20
#: Where the authors' code starts every bias of the GRUs.
_GRU_BIAS = -1.0


@dataclass
class _SharedConfig(FairseqDataclass):
    encoder_embed_dim: int = option(128, "size of the content words' embeddings")
    lemma_embed_dim: int = option(128, "size of the lemmas' embeddings")
    tag_embed_dim: int = option(64, "size of the fine tags' embeddings")
    coarse_tag_embed_dim: int = option(32, "size of the coarse tags' embeddings")
    decoder_embed_dim: int = option(512, "size of the output words' embeddings")
    hidden_size: int = option(512, "size of the GRUs and the perceptron")
    layers: int = option(2, "layers of each GRU")
    dropout: float = option(0.25, "dropout on embeddings, GRUs and the perceptron")


@dataclass
class GRUConfig(_SharedConfig):
    control_embed_dim: int = option(50, "size of each control's embeddings")


@dataclass
class GenreGRUConfig(_SharedConfig):
    genre_embed_dim: int = option(850, "size of the styles' embeddings")


class _PaperModel(ControlledModel):
    """Unidirectional GRUs with additive attention. A subclass says what the decoder is told at every step."""

    #: 1 if the decoder starts from the encoder's last state, and 0 if from zeros.
    bridge: Tensor

    def __init__(self, cfg: _SharedConfig, words: int, condition_dim: int) -> None:
        super().__init__()
        size = cfg.hidden_size
        self.words = nn.Embedding(words, cfg.encoder_embed_dim)
        self.lemmas = nn.Embedding(words, cfg.lemma_embed_dim)
        self.tags = nn.Embedding(len(TAGS), cfg.tag_embed_dim)
        self.coarse_tags = nn.Embedding(len(COARSE_TAGS), cfg.coarse_tag_embed_dim)
        self.outputs = nn.Embedding(words, cfg.decoder_embed_dim)
        inputs = cfg.encoder_embed_dim + cfg.lemma_embed_dim + cfg.tag_embed_dim + cfg.coarse_tag_embed_dim
        between = cfg.dropout if cfg.layers > 1 else 0.0
        self.initial = nn.Parameter(torch.randn(cfg.layers, 1, size))
        self.register_buffer("bridge", torch.ones(()))
        self.encoder = nn.GRU(inputs, size, cfg.layers, batch_first=True, dropout=between)
        self.decoder = nn.GRU(
            cfg.decoder_embed_dim + condition_dim, size, cfg.layers, batch_first=True, dropout=between
        )
        for name, weight in (*self.encoder.named_parameters(), *self.decoder.named_parameters()):
            if name.startswith("bias"):
                nn.init.constant_(weight, _GRU_BIAS)
            else:
                nn.init.xavier_normal_(weight)
        # The paper's W, split so that the encoder's half is applied once a sentence.
        self.keys = nn.Linear(size, size, bias=False)
        self.queries = nn.Linear(size, size, bias=False)
        self.energy = nn.Linear(size, 1, bias=False)
        self.perceptron = nn.Linear(2 * size, size)
        self.output = nn.Linear(size, words)
        keep_on_adam(self.output.weight)
        self.dropout = nn.Dropout(cfg.dropout)

    def upgrade_state_dict(self, state_dict: dict[str, Tensor]) -> None:
        """The checkpoints of release 0.1.0 were trained to start from zeros."""
        state_dict.setdefault("bridge", torch.zeros(()))

    def condition(self, counts: Tensor, styles: Tensor) -> Tensor:
        """(batch, condition_dim)."""
        raise NotImplementedError

    def forward(
        self, *, prev_output_tokens: Tensor, counts: Tensor, styles: Tensor, **source: Tensor
    ) -> Output:
        logits, _ = self.decode(
            prev_output_tokens, self.condition(counts, styles), *self.encode(**source), None
        )
        return logits, {}

    def get_targets(self, sample: dict[str, Any], net_output: Output) -> Tensor:
        return self._known(sample["target"])

    def stepper(self, batch: dict[str, Any]) -> Stepper:
        encoded = (self.condition(batch["counts"], batch["styles"]), *self.encode(**batch))
        state: Tensor | None = None

        def run(step: Step) -> Floats:
            nonlocal state
            parents, owners, previous = map(self.tensor, step[:3])
            condition, memory, keys, padding, last = (part[owners] for part in encoded)
            state = None if state is None else state[:, parents]
            logits, state = self.decode(previous[:, None], condition, memory, keys, padding, last, state)
            return log_probabilities(logits[:, 0])

        return run

    def encode(
        self,
        *,
        src_tokens: Tensor,
        src_lengths: Tensor,
        src_lemmas: Tensor,
        src_tags: Tensor,
        src_coarse_tags: Tensor,
        **unused: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The states c and their attention keys, each (batch, content, hidden), where the padding is, and
        the decoder's first state (batch, layers, hidden).
        """
        parts = [
            self.words(self._known(src_tokens)),
            self.lemmas(self._known(src_lemmas)),
            self.tags(src_tags),
            self.coarse_tags(src_coarse_tags),
        ]
        initial = self.initial.expand(-1, len(src_tokens), -1).contiguous()
        embedded = self.dropout(torch.cat(parts, dim=2))
        packed = pack_padded_sequence(embedded, src_lengths.cpu(), batch_first=True, enforce_sorted=False)
        states, last = self.encoder(packed, initial)
        memory = self.dropout(pad_packed_sequence(states, True, total_length=src_tokens.size(1))[0])
        return memory, self.keys(memory), src_tokens == PAD, self.dropout(last.transpose(0, 1)) * self.bridge

    def decode(
        self,
        previous: Tensor,
        condition: Tensor,
        memory: Tensor,
        keys: Tensor,
        padding: Tensor,
        last: Tensor,
        state: Tensor | None,
    ) -> tuple[Tensor, Tensor]:
        """Logits (batch, steps, words) after the words `previous` (batch, steps), and the GRU's new state."""
        inputs = [self.outputs(self._known(previous)), condition[:, None].expand(-1, previous.size(1), -1)]
        state = last.transpose(0, 1).contiguous() if state is None else state
        hidden, new_state = self.decoder(self.dropout(torch.cat(inputs, dim=2)), state)
        hidden = self.dropout(hidden)
        energies = self.energy(torch.tanh(keys[:, None] + self.queries(hidden)[:, :, None]))[..., 0]
        context = energies.masked_fill(padding[:, None], -torch.inf).softmax(dim=2) @ memory
        return self.output(
            self.dropout(torch.tanh(self.perceptron(torch.cat([hidden, context], dim=2))))
        ), new_state

    def _known(self, words: Tensor) -> Tensor:
        return words.masked_fill(words >= self.words.num_embeddings, UNK)


@register_model("styleeq_gru", dataclass=GRUConfig)
class GRUModel(_PaperModel):
    """StyleEQ: the decoder is told an embedding of each count, the same at every step."""

    def __init__(self, cfg: GRUConfig, words: int, controls: int) -> None:
        super().__init__(cfg, words, controls * cfg.control_embed_dim)
        self.controls = nn.ModuleList(
            nn.Embedding(_HIGHEST_COUNT + 2, cfg.control_embed_dim) for _ in range(controls)
        )
        keep_embeddings_on_adam(self)

    @classmethod
    def build_model(cls, cfg: GRUConfig, task: Any) -> "GRUModel":
        return cls(cfg, len(task.vocabulary.words), len(task.controls.all))

    def condition(self, counts: Tensor, styles: Tensor) -> Tensor:
        counts = counts.clamp(0, _HIGHEST_COUNT + 1)
        return torch.cat([embed(counts[:, index]) for index, embed in enumerate(self.controls)], dim=1)


@register_model("styleeq_genre_gru", dataclass=GenreGRUConfig)
class GenreGRUModel(_PaperModel):
    """The paper's baseline (section 3.3.1): the decoder is told an embedding of the style."""

    reads_counts = False

    def __init__(self, cfg: GenreGRUConfig, words: int, styles: int) -> None:
        super().__init__(cfg, words, cfg.genre_embed_dim)
        self.genres = nn.Embedding(styles, cfg.genre_embed_dim)
        keep_embeddings_on_adam(self)

    @classmethod
    def build_model(cls, cfg: GenreGRUConfig, task: Any) -> "GenreGRUModel":
        return cls(cfg, len(task.vocabulary.words), len(task.corpus.styles))

    def condition(self, counts: Tensor, styles: Tensor) -> Tensor:
        embedded: Tensor = self.genres(styles)
        return embedded
