"""The splits that `styleeq prepare` wrote, seeded samples of them, and their sizes (the paper's Table 1)."""

import random
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from fairseq_styleeq.corpora.literary import SPLITS
from fairseq_styleeq.corpora.rows import Row, read_rows
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.evaluation.cache import Cache, fingerprint
from fairseq_styleeq.evaluation.literary import paper
from fairseq_styleeq.evaluation.report import Cell, Table


class PreparedCorpus:
    """A prepared corpus, of which one split is evaluated."""

    def __init__(self, folder: Path, *, split: str = "test", seed: int = 0) -> None:
        self.folder, self.split, self.seed = folder, split, seed
        for name in SPLITS:
            if not self.path(name).is_file():
                raise StyleEQError(
                    f"{folder} has no {name}.jsonl; name a folder that `styleeq prepare` wrote"
                )

    def path(self, split: str) -> Path:
        return self.folder / f"{split}.jsonl"

    def read(self, split: str) -> Iterator[Row]:
        damaged = StyleEQError(f"{self.path(split)} is damaged; run `styleeq prepare` again")
        try:
            for row in read_rows(self.path(split)):
                if not Row.__required_keys__.issubset(row):
                    raise damaged
                yield row
        except (ValueError, TypeError) as error:
            raise damaged from error

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(*map(self.path, SPLITS))

    @cached_property
    def by_style(self) -> dict[str, list[Row]]:
        """The evaluated split's sentences of each style, shuffled."""
        groups: dict[str, list[Row]] = {}
        for row in self.read(self.split):
            groups.setdefault(row["style"], []).append(row)
        if len(groups) < 2:
            raise StyleEQError(
                f"{self.path(self.split)} has fewer than two styles; prepare a corpus with more"
            )
        for style, rows in groups.items():
            random.Random(f"{self.seed} {style}").shuffle(rows)
        return dict(sorted(groups.items()))

    @property
    def styles(self) -> list[str]:
        return list(self.by_style)

    def sample(self, size: int) -> list[Row]:
        """Up to `size` sentences of each style. A smaller sample is part of a larger one."""
        return [row for rows in self.by_style.values() for row in rows[:size]]


def size_table(corpus: PreparedCorpus, cache: Cache) -> Table:
    """Table 1: the tokens and sentences of each style and split."""

    def measure(split: str) -> dict[str, list[int]]:
        tokens: Counter[str] = Counter()
        sentences: Counter[str] = Counter()
        for row in corpus.read(split):
            tokens[row["style"]] += len(row["tokens"])
            sentences[row["style"]] += 1
        return {style: [tokens[style], sentences[style]] for style in tokens}

    sizes = cache.map(
        ["sizes", corpus.fingerprint], SPLITS, lambda splits: [measure(name) for name in splits]
    )
    rows: list[list[Cell]] = [
        [
            style,
            *(number for split in sizes for number in split.get(style, [0, 0])),
            paper.SIZES.get(style, "-"),
        ]
        for style in corpus.styles
    ]
    columns = [f"{split} {unit}" for split in SPLITS for unit in ("tokens", "sentences")]
    return Table("Table 1: the corpus", ["Style", *columns, "Paper's train words / sentences"], rows)
