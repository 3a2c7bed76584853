"""What the package's tasks share: checked checkpoints, bfloat16, and runs that outlive a bad typed line."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

import torch
from fairseq.data import Dictionary
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import AMPOptimizer
from fairseq.tasks import FairseqTask
from omegaconf import II
from torch import Tensor

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.models.options import option
from fairseq_styleeq.models.precision import has_bfloat16

logger = logging.getLogger(__name__)

Loss = tuple[Tensor, int, dict[str, Any]]
Sample = dict[str, Any]
#: For each sentence, its outputs as fairseq prints them.
Hypotheses = list[list[dict[str, Any]]]


@dataclass
class TaskConfig(FairseqDataclass):
    autocast: bool = option(False, "compute training steps in bfloat16, if the hardware has it")
    tpu: bool = II("common.tpu")
    save_dir: str = II("checkpoint.save_dir")
    restore_file: str = II("checkpoint.restore_file")
    finetune_from_model: Optional[str] = II("checkpoint.finetune_from_model")  # noqa: UP045


def fingerprint(symbols: Iterable[str]) -> str:
    """What a checkpoint records of its dictionary."""
    return hashlib.sha256("\n".join(symbols).encode()).hexdigest()


def hypothesis(tokens: Tensor, score: float) -> dict[str, Any]:
    """An output that has no score by position, so that its P- line has just the one."""
    return {
        "tokens": tokens,
        "score": score,
        "positional_scores": torch.tensor([score]),
        "alignment": [],
        "attention": None,
    }


class PluginTask(FairseqTask):
    """A subclass has a `TaskConfig`, and gives `state_dict`, `load_state_dict` and `encode_line`."""

    #: The one dictionary of both sides.
    dictionary: Dictionary
    #: Whether the model comes from a checkpoint, rather than being built to be trained.
    is_restoring = False
    #: Whether it is to be trained from --finetune-from-model, whose styles may be just the first of ours.
    is_finetuning = False
    #: Whether no checkpoint is going to replace the weights that the model is built with.
    starts_afresh = True

    @property
    def source_dictionary(self) -> Dictionary:
        return self.dictionary

    @property
    def target_dictionary(self) -> Dictionary:
        return self.dictionary

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        self.is_restoring = from_checkpoint
        self.starts_afresh = not from_checkpoint
        if not from_checkpoint:
            if self.cfg.tpu:
                raise StyleEQError("to fairseq --bf16 means --tpu, which this task lacks; give --autocast")
            self._load_coming_record()
        return super().build_model(cfg, from_checkpoint)

    def _load_coming_record(self) -> None:
        """fairseq-train builds the model before it looks for a checkpoint, and never shows that to a task."""
        last = Path(self.cfg.restore_file)
        if self.cfg.restore_file == "checkpoint_last.pt":
            last = self.cfg.save_dir / last
        self.is_finetuning = bool(self.cfg.finetune_from_model) and not last.is_file()
        path = Path(self.cfg.finetune_from_model) if self.is_finetuning else last
        if path.is_file():
            self.starts_afresh = False
            state = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
            self.load_state_dict(state.get("task_state", {}))

    def loss(self, sample: Sample, model: Any, criterion: Any) -> Loss:
        result: Loss = criterion(model, sample)
        return result

    def train_step(
        self,
        sample: Sample,
        model: Any,
        criterion: Any,
        optimizer: Any,
        update_num: int,
        ignore_grad: bool = False,
    ) -> Loss:
        model.train()
        weight = next(model.parameters())
        if isinstance(optimizer, AMPOptimizer):
            precision = torch.autocast(weight.device.type, torch.float16)
        else:
            pays = self.cfg.autocast and weight.dtype == torch.float32 and has_bfloat16(weight.device)
            precision = torch.autocast(weight.device.type, torch.bfloat16, enabled=pays)
        with precision:
            loss, size, logs = self.loss(sample, model, criterion)
        optimizer.backward(loss * 0 if ignore_grad else loss)
        return loss, size, logs

    def encode_line(self, line: str) -> list[int]:
        """The ids for a line of fairseq-interactive that is not blank, without the end."""
        raise NotImplementedError

    def get_interactive_tokens_and_lengths(
        self, lines: Sequence[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[Tensor], list[int]]:
        """A blank line becomes the end alone, and so does a bad one, with a warning."""
        rows = [torch.tensor([*self._ids_or_none(line), self.dictionary.eos()]) for line in lines]
        return rows, [len(row) for row in rows]

    def _ids_or_none(self, line: str) -> list[int]:
        line = line.encode(errors="replace").decode().lstrip("\ufeff").strip()
        try:
            return self.encode_line(line) if line else []
        except StyleEQError as error:
            logger.warning("no output for the line %.60r: %s", line, error)
            return []

    def generate(self, generator: Any, models: Any, sample: Sample, **options: Any) -> Hypotheses:
        """The outputs for a batch in which no line is blank."""
        found: Hypotheses = super().inference_step(generator, models, sample, **options)
        return found

    def inference_step(
        self,
        generator: Any,
        models: Any,
        sample: Sample,
        prefix_tokens: Tensor | None = None,
        constraints: Tensor | None = None,
    ) -> Hypotheses:
        """A blank or bad typed line gets an empty output, so that outputs and lines stay aligned."""
        if "id" in sample:  # a batch of a split
            return self.generate(
                generator, models, sample, prefix_tokens=prefix_tokens, constraints=constraints
            )
        is_read = sample["net_input"]["src_lengths"] > 1
        found: Hypotheses = []
        if is_read.any():
            read = {"net_input": {name: rows[is_read] for name, rows in sample["net_input"].items()}}
            constraints = None if constraints is None else constraints[is_read]
            found = self.generate(generator, models, read, constraints=constraints)
        end = torch.tensor([self.dictionary.eos()])
        return [found.pop(0) if each else [hypothesis(end, 0.0)] for each in is_read]
