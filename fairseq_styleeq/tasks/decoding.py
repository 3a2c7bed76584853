"""Decode rows of a split's `.jsonl` with a checkpoint of the `styleeq` task, in this process."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import fairseq_styleeq.plugin  # noqa: F401

# isort: split
import numpy as np
from fairseq import checkpoint_utils

from fairseq_styleeq.batching import batched
from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.tasks.styleeq import StyleEQTask
from fairseq_styleeq.tasks.styleeq.decoder import Wish
from fairseq_styleeq.tasks.styleeq.scoring import log_likelihoods

_BATCH = 64

#: A sentence's outputs, best first, each as lower-cased tokens.
Ranked = list[list[str]]


class CheckpointDecoder:
    """Like fairseq-generate, this builds whatever a checkpoint names: give it only those that you trust."""

    def __init__(self, checkpoint: Path, data: Path) -> None:
        """`data` is the binarized data set that the checkpoint was trained on."""
        if not Path(checkpoint).is_file():
            raise StyleEQError(f"{checkpoint} is not a file; give a checkpoint that fairseq-train wrote")
        (model,), self.cfg, task = checkpoint_utils.load_model_ensemble_and_task(
            [str(checkpoint)], {"data": str(data)}
        )
        if not isinstance(task, StyleEQTask):
            raise StyleEQError(f"{checkpoint} is not of the styleeq task; give one that is")
        self.task, self.model = task, model.eval()
        self.architecture = str(self.cfg.model._name)

    def reconstruct(
        self,
        rows: Sequence[Row],
        counts: Sequence[Mapping[str, int]] | None = None,
        *,
        enforce: bool = True,
        beam: int = 8,
    ) -> list[Ranked]:
        """Rebuild each row from its content and its counts, with those in `counts` set instead."""
        wishes = [Wish(None, own) for own in counts] if counts else [Wish()] * len(rows)
        return self._decode(rows, wishes, enforce=enforce, beam=beam)

    def transfer(
        self, rows: Sequence[Row], style: str, n: int = 16, *, enforce: bool = True, beam: int = 8
    ) -> list[Ranked]:
        """The best output for each of `n` siblings; one beam of `n` for a model that reads no counts."""
        beam = beam if self.model.reads_counts else n
        return self._decode(
            rows, [self.task.wish(style, {})] * len(rows), enforce=enforce, beam=beam, siblings=n
        )

    def perplexity(self, rows: Sequence[Row]) -> float:
        """Per token, the end included. `styleeq_slot` is sure of content words but for their place."""
        sentences = self.task.from_rows(rows)
        batches = map(sentences.select, _by_length(sentences.lengths))
        total = sum(float(log_likelihoods(self.model, batch).sum()) for batch in batches)
        return math.exp(-total / (sentences.lengths + 1).sum())

    def _decode(self, rows: Sequence[Row], wishes: Sequence[Wish], **options: int) -> list[Ranked]:
        sentences = self.task.from_rows(rows)
        decoder = self.task.decoder([self.model], max_len_a=3, max_len_b=10, **options)
        ranked: list[Ranked] = [[] for _ in rows]
        for chunk in _by_length(sentences.lengths):
            outputs = decoder.decode(sentences.select(chunk), [wishes[row] for row in chunk])
            for row, each in zip(chunk, outputs, strict=True):
                ranked[row] = [one.norms for one in each]
        return ranked


def _by_length(lengths: np.ndarray) -> list[np.ndarray]:
    return [np.array(rows) for rows in batched(np.argsort(lengths, kind="stable"), _BATCH)]
