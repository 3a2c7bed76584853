"""Pairs of aligned texts, batched by length."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from fairseq.data import FairseqDataset

from fairseq_styleeq.corpora.parallel import MISSING
from fairseq_styleeq.search.beam import Ints
from fairseq_styleeq.search.vocabulary import END, PAD
from fairseq_styleeq.tasks.pair_noise import PairNoise

#: A pair is its two line numbers and the index of its two styles. The source's may be `MISSING`.
PAIR = np.dtype(
    [("source", np.int64), ("target", np.int64), ("source_style", np.int64), ("target_style", np.int64)]
)
Pairs = np.ndarray[Any, np.dtype[np.void]]

_LENGTH_BUCKET = 3


def all_pairs(table: Ints, directions: Sequence[tuple[int, int]]) -> Pairs:
    """Every pair in `directions` from a `table` ``[rows, styles]`` of line numbers."""
    parts = []
    for source, target in directions:
        rows = np.flatnonzero((table[:, source] != MISSING) & (table[:, target] != MISSING))
        parts.append(make_pairs(table[rows, source], table[rows, target], source, target))
    return np.concatenate(parts)


def sample_pairs(
    table: Ints, weights: Mapping[tuple[int, int], float], size: int, seed: Sequence[int]
) -> Pairs:
    """About `size` pairs, drawn by weight. No target text comes twice before all have come once."""
    random = np.random.default_rng(seed)
    parts = []
    for target in sorted({target for _, target in weights}):
        shares = np.array([weights.get((source, target), 0) for source in range(table.shape[1])])
        odds = shares * (table != MISSING)
        usable = np.flatnonzero((table[:, target] != MISSING) & odds.any(axis=1))
        rows = np.resize(random.permutation(usable), round(size * shares.sum() / sum(weights.values())))
        rows = rows if len(usable) else usable
        sources = (odds[rows] / random.exponential(size=odds[rows].shape)).argmax(axis=1)
        parts.append(make_pairs(table[rows, sources], table[rows, target], sources, target))
    return np.concatenate(parts)


def choose_pairs(
    pairs: Pairs, weights: Mapping[tuple[int, int], float], size: int, seed: Sequence[int]
) -> Pairs:
    """Those of `pairs` whose direction has a weight: all in their order, or about `size` drawn by weight."""
    places = {
        (source, target): np.flatnonzero(
            (pairs["source_style"] == source) & (pairs["target_style"] == target)
        )
        for source, target in weights
    }
    if size:
        random = np.random.default_rng(seed)
        total = sum(weights[direction] for direction, own in places.items() if len(own))
        places |= {
            direction: np.resize(random.permutation(own), round(size * weights[direction] / total))
            for direction, own in places.items()
            if len(own)
        }
    return pairs[np.sort(np.concatenate(list(places.values())))]


def make_pairs(source: Ints, target: Ints, source_style: Ints | int, target_style: Ints | int) -> Pairs:
    """Columns as one array of `PAIR`."""
    pairs = np.empty(len(source), PAIR)
    pairs["source"], pairs["target"] = source, target
    pairs["source_style"], pairs["target_style"] = source_style, target_style
    return pairs


@dataclass(frozen=True, kw_only=True)
class Noise:
    """How often each of `changes` is made to a pair."""

    changes: PairNoise
    swap_share: float
    cut_share: float


class Example(NamedTuple):
    id: int
    source: list[int]
    target: list[int]
    source_style: int


class PairDataset(FairseqDataset):
    """`pairs` of the lines of two binarized files. Ids from `first_tag` on are tags.

    Each source gets its target's tag in front; texts are cut to `max_pieces`. Only the pairs in `shard` are
    batched.
    """

    def __init__(
        self,
        sources: Any,
        targets: Any,
        pairs: Pairs,
        *,
        first_tag: int,
        max_pieces: int,
        noise: Noise | None = None,
        seed: int = 0,
        shard: slice = slice(None),
    ) -> None:
        self._sources, self._targets, self._pairs = sources, targets, pairs
        self._first_tag, self._max_pieces, self._noise, self._seed = first_tag, max_pieces, noise, seed
        self._epoch, self._shard = 0, shard
        self._sizes = np.minimum(
            [sources.sizes[pairs["source"]], targets.sizes[pairs["target"]]], max_pieces + 2
        )

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, index: int) -> Example:
        source_line, target_line, source_style, target_style = self._pairs[index].tolist()
        source, target = self._pieces(self._sources[source_line]), self._pieces(self._targets[target_line])
        if self._noise:
            random = Random(f"{self._seed} {self._epoch} {index}")
            if random.random() < self._noise.cut_share:
                source, target = self._noise.changes.cut(source, target, random)
            if random.random() < self._noise.swap_share:
                source, target = self._noise.changes.swap(source, target, random)
        source, target = source[: self._max_pieces], target[: self._max_pieces]
        return Example(
            int(index), [self._first_tag + target_style, *source, END], [*target, END], source_style
        )

    def _pieces(self, line: torch.Tensor) -> list[int]:
        ids: list[int] = line.tolist()
        return ids[ids[0] >= self._first_tag : -1]

    def set_epoch(self, epoch: int) -> None:
        self._epoch = epoch

    def size(self, index: int) -> tuple[int, int]:
        return int(self._sizes[0, index]), int(self._sizes[1, index])

    def num_tokens(self, index: int) -> int:
        return max(self.size(index))

    def num_tokens_vec(self, indices: Ints) -> Ints:
        sizes: Ints = self._sizes[:, indices].max(axis=0).astype(np.int64)
        return sizes

    def ordered_indices(self) -> Ints:
        """Shuffled, then in buckets of like source and target length, to save padding."""
        order = np.random.permutation(np.arange(len(self))[self._shard])  # fairseq seeds this generator
        source, target = self._sizes[:, order].astype(np.int64)
        bucket = target // _LENGTH_BUCKET
        # Sources run up in one bucket and down in the next, so a batch that spans two is still even.
        return order[np.lexsort((np.where(bucket % 2, -source, source) // _LENGTH_BUCKET, bucket))]

    def filter_indices_by_size(self, indices: Ints, max_sizes: object) -> tuple[Ints, list[int]]:
        """Nothing is too long: texts are cut instead."""
        return indices, []

    def collater(self, samples: Sequence[Example]) -> dict[str, Any]:
        if not samples:
            return {}
        return {
            "id": torch.tensor([sample.id for sample in samples]),
            "nsentences": len(samples),
            "ntokens": sum(len(sample.target) for sample in samples),
            "net_input": {
                "src_tokens": _pad([sample.source for sample in samples]),
                "src_lengths": torch.tensor([len(sample.source) for sample in samples]),
                "prev_output_tokens": _pad([[END, *sample.target[:-1]] for sample in samples]),
            },
            "target": _pad([sample.target for sample in samples]),
            "source_style": torch.tensor([sample.source_style for sample in samples]),
        }


def _pad(rows: Sequence[list[int]]) -> torch.Tensor:
    padded = np.full((len(rows), max(map(len, rows))), PAD, np.int64)
    for index, row in enumerate(rows):
        padded[index, : len(row)] = row
    return torch.from_numpy(padded)
