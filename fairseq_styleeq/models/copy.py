"""The architecture ``styleeq_copy``. Its layers are in `copy_network`, and its criterion in `copy_loss`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor, nn
from torch.nn import functional

from fairseq_styleeq.errors import unknown_name
from fairseq_styleeq.models.copy_network import STYLE_SCALE, Decoder, Encoded, Encoder, LstmState, Prediction
from fairseq_styleeq.models.copy_start import BY_VERSION, start_from_bundle
from fairseq_styleeq.models.muon import keep_embeddings_on_adam
from fairseq_styleeq.models.options import option
from fairseq_styleeq.models.start import grown
from fairseq_styleeq.search.budget import AUTO, class_costs
from fairseq_styleeq.search.cursor import trace
from fairseq_styleeq.search.vocabulary import START, PieceVocabulary

SMALLEST_PROBABILITY = 1e-12

_ALL = slice(None)

#: The prediction, the encoded sources, and their pieces, which the pointer copies.
Output = tuple[Prediction, Encoded, Tensor]


@dataclass
class CopyConfig(FairseqDataclass):
    embed_dim: int = option(256, "size of the tied embeddings and of the attention")
    encoder_hidden: int = option(192, "size of each direction of the encoder")
    encoder_layers: int = option(2, "bidirectional layers")
    decoder_hidden: int = option(384, "size of the decoder's LSTM")
    inner_dim: int = option(768, "size of the decoder's feed-forward layer")
    dropout: float = option(0.0, "dropout on the embeddings")
    counts_share: float = option(0.2, "share of training pairs that show some of the target's counts")
    source_versions: int = option(0, "classes of the guess at the source's style; 0 is one for each style")
    learned_styles: str = option("", "the styles that have a layer of their own, between commas")
    learned_dim: int = option(128, "the size of those layers")
    start_from: str = option("", "start from the weights of this bundle")


@register_model("styleeq_copy", dataclass=CopyConfig)
class CopyModel(BaseFairseqModel):
    """Rewrites a tagged source by copying from it and writing from a small vocabulary.

    All that it knows of a style is one vector in `styles`, so a new style can be learned without touching the
    rest.
    """

    folded: Tensor
    costs: Tensor

    def __init__(
        self, cfg: CopyConfig, vocabulary: PieceVocabulary, styles: int, learned: Sequence[int] = ()
    ) -> None:
        super().__init__()
        self.cfg = cfg
        dim = cfg.embed_dim
        self.embed_scale = dim**0.5 / 2
        self.embed = nn.Embedding(len(vocabulary), dim)
        nn.init.normal_(self.embed.weight, std=dim**-0.5)
        self.output_bias = nn.Parameter(torch.zeros(len(vocabulary)))
        self.styles = nn.ParameterList(0.02 * torch.randn(2 * dim + cfg.inner_dim) for _ in range(styles))
        self.encoder = Encoder(
            dim=dim,
            hidden=cfg.encoder_hidden,
            layers=cfg.encoder_layers,
            versions=cfg.source_versions or styles,
        )
        self.decoder = Decoder(
            dim=dim, hidden=cfg.decoder_hidden, inner=cfg.inner_dim, controls=class_costs().shape[1]
        )
        self.register_buffer("folded", torch.from_numpy(vocabulary.folded), persistent=False)
        self.register_buffer("costs", torch.from_numpy(class_costs()[vocabulary.classes]), persistent=False)
        self.adapters = nn.ModuleDict({str(style): _adapter(dim, cfg.learned_dim) for style in learned})
        keep_embeddings_on_adam(self)

    @classmethod
    def build_model(cls, cfg: CopyConfig, task: Any) -> "CopyModel":
        names, learned = task.info.names, cfg.learned_styles.replace(",", " ").split()
        if unknown := set(learned) - set(names):
            raise unknown_name("style", min(unknown), names)
        model = cls(cfg, task.vocabulary, len(names), [names.index(name) for name in learned])
        if task.starts_afresh and cfg.start_from:
            start_from_bundle(model, cfg.start_from, task)
        return model

    def upgrade_state_dict(self, state_dict: dict[str, Tensor]) -> None:
        """A checkpoint to fine-tune may lack the last styles, which then keep their random start."""
        fresh = self.state_dict()
        for name in fresh.keys() - state_dict.keys():
            if name.startswith("styles."):
                state_dict[name] = fresh[name]
        for name, dim in BY_VERSION.items():
            state_dict[name] = grown(fresh[name], state_dict[name], dim=dim)

    def forward(self, src_tokens: Tensor, src_lengths: Tensor, prev_output_tokens: Tensor) -> Output:
        """Predict every piece of the targets ``[batch, target]`` from the ones before it."""
        source, style = self.split_tags(src_tokens)
        encoded = self.encode(source, src_lengths, style)
        written = prev_output_tokens.roll(-1, dims=1)
        steps = trace(self.folded[source].cpu().numpy(), self.folded[written].cpu().numpy())
        features = {name: torch.from_numpy(values).to(source.device) for name, values in steps.items()}
        features["budget"] = self._budget(written)
        return self.decode(prev_output_tokens, encoded, features, style)[0], encoded, source

    def get_normalized_probs(self, net_output: Output, log_probs: bool, sample: Any = None) -> Tensor:
        """For fairseq's own criteria. `copy_loss` is faster, and teaches the guess at the source's style."""
        prediction, _, source = net_output
        scores = self.log_probabilities(prediction, source)
        return scores if log_probs else scores.exp()

    def split_tags(self, src_tokens: Tensor) -> tuple[Tensor, Tensor]:
        """The sources with `START` for their tags, and the index of each tag's style ``[batch, 1]``."""
        tags = src_tokens[:, :1]
        source = torch.cat([torch.full_like(tags, START), src_tokens[:, 1:]], dim=1)
        return source, tags - self.embed.num_embeddings

    def style_vectors(self) -> Tensor:
        """``[styles, 2 * dim + inner]``: the encoder's part, then the decoder's."""
        return STYLE_SCALE * torch.stack(list(self.styles))

    def encode(self, source: Tensor, lengths: Tensor, style: Tensor) -> Encoded:
        """Read what `split_tags` gives."""
        vectors = self.style_vectors()[style, : self.cfg.embed_dim]
        encoded: Encoded = self.encoder(self._embed(source) + vectors, lengths)
        return encoded

    def decode(
        self,
        previous: Tensor,
        encoded: Encoded,
        features: Mapping[str, Tensor],
        style: Tensor,
        state: LstmState | None = None,
    ) -> tuple[Prediction, LstmState]:
        """Predict the piece after each of `previous` ``[batch, target]``, as `Decoder.forward` does."""
        vectors = self.style_vectors()[style, self.cfg.embed_dim :]
        adapter = partial(self._learned_correction, style) if self.adapters else None
        result: tuple[Prediction, LstmState]
        result = self.decoder(self._embed(previous), encoded, features, vectors, state, adapter)
        return result

    def _learned_correction(self, style: Tensor, output: Tensor) -> Tensor:
        """What each row's own adapter adds to `output` ``[batch, target, dim]``, if its style has one."""
        parts = [(style == int(index))[..., None] * each(output) for index, each in self.adapters.items()]
        return torch.stack(parts).sum(0)

    def logits(self, output: Tensor, pieces: Tensor | slice = _ALL) -> Tensor:
        """The scores ``[..., pieces]`` of writing each of `pieces`."""
        return functional.linear(output, self.embed.weight[pieces], self.output_bias[pieces])

    def _embed(self, pieces: Tensor) -> Tensor:
        embedded = self.embed(pieces) * self.embed_scale
        return functional.dropout(embedded, self.cfg.dropout, self.training)

    def _budget(self, written: Tensor) -> Tensor:
        """The counts left at each step ``[batch, target, controls]``. Only training shows some of them."""
        left = self.costs[written].flip(1).cumsum(1).flip(1)
        draws = torch.rand(len(left), 1, left.size(2) + 2, device=left.device)
        # Squaring favours few counts at a time, which is what users set.
        shown = (draws[..., :1] < self.cfg.counts_share * self.training) & (
            draws[..., 2:] < draws[..., 1:2] ** 2 + 0.05
        )
        return left.where(shown & self.costs.any(0), AUTO)

    def log_probabilities(self, prediction: Prediction, source: Tensor) -> Tensor:
        """The mixture over the whole vocabulary, ``[batch, target, vocabulary]``."""
        gate = prediction.gate[..., None].sigmoid()
        written = self.logits(prediction.output).float().softmax(-1) * (1 - gate)
        mixed = written.scatter_add(
            2, source[:, None].expand_as(prediction.pointer), prediction.pointer * gate
        )
        return (mixed + SMALLEST_PROBABILITY).log()

    def max_positions(self) -> None:
        return None


def _adapter(dim: int, inner: int) -> nn.Module:
    """A correction to the output vectors, which starts as none."""
    down, up = nn.Linear(dim, inner, bias=False), nn.Linear(inner, dim, bias=False)
    nn.init.zeros_(up.weight)
    return nn.Sequential(down, nn.ReLU(), up)
