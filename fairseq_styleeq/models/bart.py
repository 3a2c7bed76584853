"""The architecture ``styleeq_bart``: BART (Lewis et al. 2020), with fewer pieces and decoder layers."""

from dataclasses import dataclass
from typing import Any

from fairseq.dataclass import FairseqDataclass
from fairseq.models import register_model
from fairseq.models.transformer import TransformerConfig, TransformerEncoderBase, TransformerModelBase
from fairseq.modules.transformer_layer import TransformerEncoderLayerBase
from torch import nn

from fairseq_styleeq.corpora.pretrained import BART
from fairseq_styleeq.models.bart_start import starting_weights
from fairseq_styleeq.models.muon import keep_embeddings_on_adam
from fairseq_styleeq.models.options import option
from fairseq_styleeq.models.start import load_weights


@dataclass
class BartConfig(FairseqDataclass):
    embed_dim: int = option(768, "size of the embeddings and of each layer's output")
    inner_dim: int = option(3072, "size of the feed-forward layers")
    heads: int = option(12, "attention heads")
    encoder_layers: int = option(6, "layers of the encoder")
    decoder_layers: int = option(3, "layers of the decoder, taken evenly from the pretrained one's")
    positions: int = option(256, "the most pieces in a prompt or an output")
    frozen_layers: int = option(3, "encoder layers that stay as they are, with the embeddings; 0 trains all")
    dropout: float = option(0.0, "dropout on each layer's output")
    start_from: str = option(BART, "a BART's name or folder, or a bundle; 'random' starts from nothing")


class _EncoderLayer(TransformerEncoderLayerBase):
    """Without the second copy of its weights that fairseq keeps for a fast path, and never trains."""

    _load_from_state_dict = nn.Module._load_from_state_dict

    def __init__(self, cfg: TransformerConfig) -> None:
        super().__init__(cfg)
        for name, _ in list(self.named_parameters(recurse=False)):
            delattr(self, name)


class _Encoder(TransformerEncoderBase):
    def build_encoder_layer(self, cfg: TransformerConfig) -> _EncoderLayer:
        return _EncoderLayer(cfg)


@register_model("styleeq_bart", dataclass=BartConfig)
class BartModel(TransformerModelBase):
    """fairseq's Transformer, in BART's shape."""

    @classmethod
    def build_model(cls, cfg: BartConfig, task: Any) -> "BartModel":
        model: BartModel = super().build_model(_transformer_config(cfg), task)
        model.start(cfg, task)
        keep_embeddings_on_adam(model)
        for module in (model.encoder.layers[0], model.decoder.layers[0], model.decoder.output_projection):
            module.register_forward_pre_hook(_contiguous)
        return model

    def start(self, cfg: Any, task: Any) -> None:
        """Set the first weights, and freeze those that are to stay."""
        if cfg.start_from != "random" and task.starts_afresh:
            self.load_from(cfg.start_from, task)
        if cfg.frozen_layers:
            self.encoder.requires_grad_(False)  # the embeddings too, which are the decoder's
            self.encoder.layers[cfg.frozen_layers :].requires_grad_(True)

    def load_from(self, source: str, task: Any) -> None:
        weights = starting_weights(source, nn.Module.state_dict(self), task.pieces.pieces)
        load_weights(self, weights, source)

    @classmethod
    def add_args(cls, parser: Any) -> None:
        """The flags are those of `BartConfig`, and not all the Transformer's."""
        super(TransformerModelBase, cls).add_args(parser)

    @classmethod
    def build_encoder(cls, cfg: TransformerConfig, src_dict: Any, embed_tokens: nn.Embedding) -> _Encoder:
        return _Encoder(cfg, src_dict, embed_tokens)


def _contiguous(module: nn.Module, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """torch multiplies a transposed batch by a frozen matrix row by row, in bfloat16 with a copy for each."""
    return inputs[0].contiguous(), *inputs[1:]


def _transformer_config(cfg: BartConfig) -> TransformerConfig:
    full = TransformerConfig(
        activation_fn="gelu",
        dropout=cfg.dropout,
        max_source_positions=cfg.positions,
        max_target_positions=cfg.positions,
        share_all_embeddings=True,
        layernorm_embedding=True,
        no_scale_embedding=True,
    )
    for side, layers in (("encoder", cfg.encoder_layers), ("decoder", cfg.decoder_layers)):
        shape = type(getattr(full, side))(
            embed_dim=cfg.embed_dim,
            ffn_embed_dim=cfg.inner_dim,
            attention_heads=cfg.heads,
            layers=layers,
            learned_pos=True,
        )
        setattr(full, side, shape)
    return full
