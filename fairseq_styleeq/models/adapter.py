"""The architecture ``styleeq_adapter``: a frozen ``styleeq_bart``, with an adapter (Hu et al. 2021).

`styleeq learn` trains it. Its checkpoints hold only the adapter, and name the model in ``--start-from``.
"""

from dataclasses import dataclass
from typing import Any

import torch
from fairseq.models import register_model
from torch import Tensor, nn
from torch.nn.functional import linear

from fairseq_styleeq.models.bart import BartConfig, BartModel
from fairseq_styleeq.models.options import option


@dataclass
class AdapterConfig(BartConfig):
    start_from: str = option("prose", "the bundle to adapt")
    adapter_rank: int = option(16, "the rank of the change to each of the decoder's matrices")


class _AdaptedLinear(nn.Module):
    """The change starts at nothing."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self.down = nn.Parameter(torch.randn(rank, layer.in_features) * layer.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias) + linear(linear(inputs, self.down), self.up)


@register_model("styleeq_adapter", dataclass=AdapterConfig)
class AdapterModel(BartModel):
    def start(self, cfg: AdapterConfig, task: Any) -> None:
        self.load_from(cfg.start_from, task)
        self.requires_grad_(False)
        for layer in self.decoder.layers:
            layer.self_attn.skip_embed_dim_check = True  # or fairseq reads the weights, and calls no layer
            for owner in (layer, layer.self_attn, layer.encoder_attn):
                for name, child in owner.named_children():
                    if isinstance(child, nn.Linear):
                        setattr(owner, name, _AdaptedLinear(child, cfg.adapter_rank))

    def state_dict(self, *args: Any, **kwargs: Any) -> dict[str, Tensor]:
        return {name: each.detach() for name, each in self.named_parameters() if each.requires_grad}

    def upgrade_state_dict(self, state_dict: dict[str, Tensor]) -> None:
        state_dict |= super().state_dict() | state_dict
