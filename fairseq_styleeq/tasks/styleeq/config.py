"""The options of the `styleeq` task."""

# fairseq cannot make a flag from `str | None`.
# ruff: noqa: UP045
from dataclasses import dataclass
from typing import Optional

from omegaconf import II, MISSING

from fairseq_styleeq.models.options import option
from fairseq_styleeq.tasks.base import TaskConfig


@dataclass
class StyleEQConfig(TaskConfig):
    data: str = option(MISSING, "the bin folder of `styleeq prepare`, after fairseq-preprocess")

    vocabulary_size: int = option(18000, "the commonest words that get an embedding; the rest are copied")
    least_count: int = option(0, "and only those that the training split has this many times")
    objectives: str = option("gaps,wordings", "styleeq_slot: the networks to train, of gaps and wordings")
    wordings: Optional[str] = option(
        None, "styleeq_slot: files of further interchangeable wordings, between commas"
    )
    only_styles: bool = option(False, "styleeq_slot: train the styles' own vectors and nothing else")
    eval_bleu: bool = option(
        False, "log the BLEU of reconstruction; on by itself with --best-checkpoint-metric bleu"
    )
    eval_bleu_beam: int = option(1, "the beam for that")
    held_out_sentences: int = option(
        0, "use this many evenly spaced sentences of valid and test; 0 takes all"
    )

    target_style: Optional[str] = option(None, "transfer to this style instead of reconstructing")
    set_counts: Optional[str] = option(None, "counts to set, as NAME=N, NAME=+N or NAME=-N between commas")
    siblings: int = option(16, "transfer with the counts of this many siblings; 0 goes by the style alone")
    no_enforce_counts: bool = option(False, "only tell the model the counts, as the paper does")

    seed: int = II("common.seed")
    train_subset: str = II("dataset.train_subset")
    gen_subset: str = II("dataset.gen_subset")
    num_shards: int = II("dataset.num_shards")
    shard_id: int = II("dataset.shard_id")
    best_checkpoint_metric: str = II("checkpoint.best_checkpoint_metric")
