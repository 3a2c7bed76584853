"""The criterion ``copy_loss``, which trains ``styleeq_copy``."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from torch import Tensor
from torch.nn import functional

from fairseq_styleeq.corpora.parallel import MISSING
from fairseq_styleeq.models.copy import SMALLEST_PROBABILITY, CopyModel
from fairseq_styleeq.models.copy_network import MASKED
from fairseq_styleeq.models.options import option
from fairseq_styleeq.search.vocabulary import PAD

_SIZE_STEP = 128  # matrix products are compiled for each shape, so shapes should recur


@dataclass
class CopyLossConfig(FairseqDataclass):
    sampled_pieces: int = option(
        0, "train the softmax on a batch's own pieces and this many others; 0 is all"
    )


@register_criterion("copy_loss", dataclass=CopyLossConfig)
class CopyLoss(FairseqCriterion):
    """Cross-entropy of the mixture of writing and copying, plus that of the guess at the source's style."""

    def __init__(self, task: Any, sampled_pieces: int = 0) -> None:
        super().__init__(task)
        self._sampled_pieces = sampled_pieces

    def forward(
        self, model: CopyModel, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        prediction, encoded, _ = model(**sample["net_input"])
        target, source = sample["target"], sample["net_input"]["src_tokens"]
        writing = self._writing_loss(model, prediction.output.flatten(0, 1), target.flatten(), source[:, 1:])
        copying = (prediction.pointer * (source[:, None] == target[..., None])).sum(-1)
        # Mixed as logarithms, so that a piece which the model thinks impossible can still be learned.
        written = functional.logsigmoid(-prediction.gate) - writing.view_as(target)
        copied = functional.logsigmoid(prediction.gate) + (copying + SMALLEST_PROBABILITY).log()
        copied = copied.masked_fill(copying == 0, MASKED)
        nll = -(torch.logaddexp(written, copied) * (target != PAD)).sum()
        versions = sample["source_style"]
        versions = versions.where(
            versions < encoded.version_logits.size(1), MISSING
        )  # a later style has none
        guess = functional.cross_entropy(
            encoded.version_logits, versions, ignore_index=MISSING, reduction="sum"
        )
        logs = {
            "nll": nll.item(),
            "guess": guess.item(),
            **{key: sample[key] for key in ("ntokens", "nsentences")},
        }
        return nll + guess, sample["ntokens"], logs

    def _writing_loss(self, model: CopyModel, output: Tensor, target: Tensor, source: Tensor) -> Tensor:
        """``[pieces]``. Sampled pieces are weighted up, so that they stand for all that the batch lacks."""
        absent = torch.ones_like(model.output_bias, dtype=torch.bool)
        absent[target] = absent[source] = False
        own, others = (~absent).nonzero()[:, 0], absent.nonzero()[:, 0]
        size = self._sampled_pieces + -(len(own) + self._sampled_pieces) % _SIZE_STEP
        if not (model.training and self._sampled_pieces and size < len(others)):
            return functional.cross_entropy(model.logits(output), target, reduction="none")
        pieces = torch.cat([own, others[torch.randperm(len(others), device=others.device)[:size]]])
        weights = 1 + absent[pieces] * (len(others) / size - 1)
        logits = model.logits(output, pieces) + weights.log()
        return functional.cross_entropy(logits, torch.searchsorted(own, target), reduction="none")

    @classmethod
    def reduce_metrics(cls, logging_outputs: Sequence[Mapping[str, float]]) -> None:
        """Log bits a piece as ``loss``, and bits a text as ``source_loss``."""
        for name, key, unit in (("loss", "nll", "ntokens"), ("source_loss", "guess", "nsentences")):
            total, size = (sum(logs.get(each, 0) for logs in logging_outputs) for each in (key, unit))
            metrics.log_scalar(name, total / size / math.log(2), size, round=3)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
