"""BLEU, chrF and PINC as statistics for each segment, which add up over a corpus and can be resampled."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
import sacrebleu

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.bootstrap import Floats


@dataclass(frozen=True)
class Metric:
    """A score from 0 to 100. `counter` counts n-grams, and scores them unless there is a `formula`."""

    name: str
    counter: Any
    formula: Callable[[Floats], float] | None = None

    def statistics(self, outputs: Sequence[str], *references: Sequence[str]) -> Floats:
        """Return the n-gram counts of each segment, in shape (segments, k), against one reference or more."""
        for lines in references:
            if len(outputs) != len(lines):
                raise StyleEQError(
                    f"cannot score {len(outputs):,} outputs against {len(lines):,} lines; give one for each"
                )
        if not outputs:
            raise StyleEQError("there are no segments to score; give at least one")
        present = list(zip_longest(*by_segment(references)))  # sacreBLEU passes over a None
        # sacreBLEU's own significance tests read these two methods; it has no public ones for statistics.
        return np.array(self.counter._extract_corpus_statistics(outputs, present), dtype=np.float64)

    def score(self, totals: Floats) -> float:
        """Return the score of a corpus from the column sums of its statistics."""
        if self.formula:
            return self.formula(totals)
        return float(self.counter._compute_score_from_stats(totals.tolist()).score)

    def corpus_score(self, outputs: Sequence[str], *references: Sequence[str]) -> float:
        return self.score(self.statistics(outputs, *references).sum(axis=0))

    def signature(self, references: int = 1) -> str:
        """sacreBLEU's record of its settings and version, for this many files of references."""
        signature = self.counter.get_signature()
        signature.update("nrefs", references)
        return str(signature)


def by_segment(references: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each segment's references. A blank line stands for none, unless the segment has no other."""
    return [[line for line in lines if line.strip()] or [""] for lines in zip(*references, strict=True)]


def _pinc(totals: Floats) -> float:
    """Return 100 x (1 - the mean 1- to 4-gram precision), over the orders that the outputs have."""
    matched, written = totals[2:6], totals[6:10]
    present = written > 0
    return float(100 * (1 - np.mean(matched[present] / written[present]))) if present.any() else 0.0


# sacreBLEU gives no signature until it has seen references.
_ONE_REFERENCE = [[""]]
_WHITESPACE_BLEU = sacrebleu.BLEU(tokenize="none", force=True, references=_ONE_REFERENCE)

BLEU = Metric("BLEU", _WHITESPACE_BLEU)
"""BLEU as in Carlson et al. (2018): cased, on whitespace tokens, so punctuation is part of its word."""

SACREBLEU = Metric("sacreBLEU", sacrebleu.BLEU(force=True, references=_ONE_REFERENCE))
CHRF = Metric("chrF", sacrebleu.CHRF(references=_ONE_REFERENCE))

PINC = Metric("PINC", _WHITESPACE_BLEU, _pinc)
"""The share of new n-grams (Chen and Dolan, 2011), pooled over the corpus. Its references are the sources."""
