"""SARI (Xu et al., 2016): whether an output adds, keeps and deletes the n-grams that its references do.

This is the corpus form of EASSE (Alva-Manchego et al., 2019): counts are pooled over the segments, and the
score is the mean F1 of the three operations and four orders.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from fairseq_styleeq.evaluation.bootstrap import Floats
from fairseq_styleeq.evaluation.metrics import by_segment

NAME = "SARI"

_ORDERS = range(1, 5)
_tokenize = Tokenizer13a()

Ngrams = Counter[tuple[str, ...]]


def statistics(outputs: Sequence[str], sources: Sequence[str], references: Sequence[Sequence[str]]) -> Floats:
    """A row a segment. For each order and operation: n-grams of both, of the output, of the references."""
    return np.array(
        [
            [
                count
                for done, wanted in _operations(output, source, others)
                for count in ((done & wanted).total(), done.total(), wanted.total())
            ]
            for output, source, others in zip(outputs, sources, by_segment(references), strict=True)
        ],
        dtype=np.float64,
    )


def score(totals: Floats) -> float:
    """The score from 0 to 100, from the column sums of the statistics."""
    agreeing, done, wanted = totals.reshape(-1, 3).T
    return float(100 * np.mean(2 * agreeing / np.maximum(done + wanted, 1)))


def signature(references: int) -> str:
    return f"nrefs:{references}|case:lc|tok:13a|order:{_ORDERS[-1]}|delete:f1|pooled:corpus"


def _operations(output: str, source: str, references: Sequence[str]) -> Iterator[tuple[Ngrams, Ngrams]]:
    """What the output and the references add, keep and delete. Only an addition counts once for them all."""
    for order in _ORDERS:
        before = _ngrams([source] * len(references), order)
        after = _ngrams([output] * len(references), order)
        wanted = _ngrams(references, order)
        yield Counter(after.keys() - before.keys()), Counter(wanted.keys() - before.keys())
        yield before & after, before & wanted
        yield before - after, before - wanted


def _ngrams(texts: Sequence[str], order: int) -> Ngrams:
    return Counter(
        tuple(tokens[start : start + order])
        for tokens in (_tokenize(text.lower()).split() for text in texts)
        for start in range(len(tokens) - order + 1)
    )
