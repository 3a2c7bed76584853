"""``--optimizer muon``: orthogonalised momentum for hidden matrices, AdamW for the rest.

Muon (Jordan et al. 2024) replaces a matrix's momentum by the nearest orthogonal matrix. Its step is scaled to
the size of a typical Adam step (Liu et al. 2025), so one ``--lr`` serves both halves. fairseq hands an
optimizer bare parameters, so a model calls `keep_embeddings_on_adam` to say which of its matrices are lookup
tables.
"""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from omegaconf import II
from torch import Tensor, nn

from fairseq_styleeq.models.options import option
from fairseq_styleeq.models.precision import has_bfloat16

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
_NEWTON_SCHULZ_STEPS = 5
_ADAM_STEP_RMS = 0.2
_ADAM_BETAS = (0.9, 0.98)
_NARROWEST_MATRIX = 32
_EPSILON = 1e-8
_TABLES = "tables"


def keep_on_adam(table: Tensor) -> None:
    """Mark a matrix as a lookup table. Of all marks, --fp16 gives only this one to its float32 copies."""
    table.param_group = _TABLES  # type: ignore[attr-defined]


def keep_embeddings_on_adam(model: nn.Module) -> None:
    """Mark every embedding table of `model`, tied output layers included, as Adam's."""
    for module in model.modules():
        if isinstance(module, nn.Embedding | nn.EmbeddingBag):
            keep_on_adam(module.weight)


def orthogonalize(matrix: Tensor) -> Tensor:
    """Bring the singular values of `matrix` ``[rows, columns]`` close to one."""
    tall = matrix.size(0) > matrix.size(1)
    wide = (matrix.T if tall else matrix) / matrix.norm().clamp(min=_EPSILON)
    if has_bfloat16(matrix.device):
        wide = wide.bfloat16()
    linear, cubic, quintic = _NEWTON_SCHULZ
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    return (wide.T if tall else wide).to(matrix.dtype)


def _is_hidden_matrix(parameter: Tensor) -> bool:
    is_matrix = parameter.dim() == 2 and min(parameter.shape) >= _NARROWEST_MATRIX
    return is_matrix and getattr(parameter, "param_group", None) != _TABLES


class Muon(torch.optim.Optimizer):
    """Muon and AdamW in one parameter group, as fairseq's schedulers expect. Vectors are not decayed."""

    def __init__(self, params: Iterable[Tensor], *, lr: float, momentum: float, weight_decay: float) -> None:
        super().__init__(params, {"lr": lr, "momentum": momentum, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Callable[[], float] | None = None) -> float | None:  # type: ignore[override]
        with torch.enable_grad():
            loss = closure() if closure else None
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is None:
                    continue
                if _is_hidden_matrix(parameter):
                    update = _muon_update(parameter.grad, self.state[parameter], group["momentum"])
                else:
                    update = _adam_update(parameter.grad, self.state[parameter])
                if parameter.dim() > 1:
                    parameter.mul_(1 - group["lr"] * group["weight_decay"])
                parameter.sub_(update, alpha=group["lr"])
        return loss


def _muon_update(gradient: Tensor, state: dict[str, Any], momentum: float) -> Tensor:
    if not state:
        state["mean"] = torch.zeros_like(gradient)
    state["mean"].lerp_(gradient, 1 - momentum)
    nesterov = gradient.lerp(state["mean"], momentum)
    return orthogonalize(nesterov).mul_(_ADAM_STEP_RMS * max(gradient.shape) ** 0.5)


def _adam_update(gradient: Tensor, state: dict[str, Any]) -> Tensor:
    if not state:
        state.update(step=0, mean=torch.zeros_like(gradient), square=torch.zeros_like(gradient))
    first, second = _ADAM_BETAS
    state["step"] += 1
    state["mean"].lerp_(gradient, 1 - first)
    state["square"].mul_(second).addcmul_(gradient, gradient, value=1 - second)
    spread = (state["square"] / (1 - second ** state["step"])).sqrt_().add_(_EPSILON)
    update: Tensor = state["mean"] / spread.mul_(1 - first ** state["step"])
    return update


@dataclass
class MuonConfig(FairseqDataclass):
    muon_momentum: float = option(0.95, "momentum of the hidden matrices")
    weight_decay: float = option(0.0, "decoupled weight decay of all matrices")
    lr: list[float] = II("optimization.lr")  # noqa: RUF009


@register_optimizer("muon", dataclass=MuonConfig)
class FairseqMuon(FairseqOptimizer):
    """`Muon` as a fairseq optimizer."""

    def __init__(self, cfg: MuonConfig, params: Iterable[Tensor]) -> None:
        super().__init__(cfg)
        self._optimizer = Muon(params, **self.optimizer_config)

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        """Muon needs each matrix's shape, and --fp16 would by default join all weights into one vector."""
        super().add_args(parser)
        parser.set_defaults(fp16_no_flatten_grads=True)

    @property
    def optimizer_config(self) -> dict[str, float]:
        """The settings that override a checkpoint's when training resumes."""
        return {
            "lr": self.cfg.lr[0],
            "momentum": self.cfg.muon_momentum,
            "weight_decay": self.cfg.weight_decay,
        }
