"""A system's first answers for a sample of sentences, and the measures' shared arithmetic."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fairseq_styleeq.corpora.rows import Row
from fairseq_styleeq.evaluation.bootstrap import Interval, interval


class RankedTransfer(NamedTuple):
    """The outputs for one sentence and one target style, best first."""

    row: Row
    target: str
    outputs: Sequence[str]

    @property
    def source(self) -> str:
        return self.row["text"]

    @property
    def output(self) -> str:
        return self.outputs[0]

    @property
    def crosses(self) -> bool:
        return self.target != self.row["style"]


Rewriting = Callable[[Sequence[Row], str], list[list[str]]]


def transfer_all(
    rewriting: Rewriting, rows: Sequence[Row], styles: Sequence[str], *, across_only: bool = False
) -> list[RankedTransfer]:
    """Rewrite each row in every style, or in every style but its own."""
    transfers = []
    for target in styles:
        sources = [row for row in rows if not across_only or row["style"] != target]
        outputs = rewriting(sources, target)
        transfers += [RankedTransfer(row, target, each) for row, each in zip(sources, outputs, strict=True)]
    return transfers


def mean_by_source(sources: Sequence[str], values: Sequence[float]) -> Interval:
    """The mean of `values`. The outputs of one source are not independent, so they are resampled together."""
    _, groups = np.unique(sources, return_inverse=True)
    totals = np.stack([np.bincount(groups, np.asarray(values, dtype=float)), np.bincount(groups)], axis=1)
    return interval(totals, lambda total: total[0] / total[1])
