"""Which pairs the shipped rewriter learns from, and how often. pairs/README.md describes the tables."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from fairseq_styleeq.controls.narrators import NARRATORS
from fairseq_styleeq.corpora.bible import Version, verse_pairs
from fairseq_styleeq.corpora.literary import seeded_hash, split_of_sentence
from fairseq_styleeq.corpora.rewriting import Pair
from fairseq_styleeq.engines.rewriter.prompt import (
    FREE_LEVEL,
    LEVELS,
    PLAIN,
    SAME_STYLE,
    SPLIT,
    USUAL_LEVEL,
    level_of_change,
)
from fairseq_styleeq.text.tokens import is_word, words

DESCRIPTIONS = {
    "gothic": "Gothic novels: grave and cadenced",
    "philosophy": "Philosophical prose: exact and measured",
    "scifi": "Magazine science fiction: quick and dry",
    "kjv": "King James Version (1611): thou, hath and unto",
    PLAIN: "Today's clear English",
}
#: How often an epoch shows each pair of a kind. A real book's sentence holds detail that its paraphrase has
#: lost, so as a target it teaches the model to invent; a pair that is far apart teaches it to lose its place.
SHARES = {
    "listed": 1.0,
    "listed-back": 0.04,
    "corrected": 1.5,
    "passed": 0.5,
    "other-levels": 0.02,
    "edits-corrected": 1.0,
    "modern": 0.0,
    "modern-far": 0.0,
    "modern-back": 0.01,
    "modern-across": 0.0,
    "modern-same": 0.02,
    "plain": 1.0,
    "edits": 1.0,
    "edits-back": 0.1,
    "books": 0.0,
    "books-back": 0.25,
    "verses": 0.0,
    "verses-back": 0.0,
}
#: The edits whose names are not a count and its change.
_EDITS = {
    "split": SPLIT,
    "active": {"passive": -1},
    **{name: {name: 1} for name in NARRATORS},
}
_LONGEST_VERSE = 30  # words
_ONE_VALID_IN = 100
_LITERARY_SEED = 1  # of the literary corpus's splits


class Correction(NamedTuple):
    """Where the model's draft was good, it is the `target`, and `draft` is empty."""

    style: str
    level: str
    verdict: str
    source: str
    draft: str
    target: str


def read_corrections(folder: Path) -> list[Correction]:
    return [Correction(**row) for row in _rows(folder, "corrected/*.tsv")]


def read_pairs(folder: Path, bibles: Mapping[str, Version]) -> dict[str, dict[str, list[Pair]]]:
    """The pairs of `train` and `valid`, by kind. All the pairs of one row are in the same split."""
    held_out = {
        line for path in folder.glob("held-out/*.txt") for line in path.read_text("utf-8").splitlines()
    }
    splits: dict[str, dict[str, list[Pair]]] = {"train": defaultdict(list), "valid": defaultdict(list)}
    written = *_written(folder), *_listed(folder), *_corrected(folder)
    for kind, row_key, pair in (*written, *_books(folder), *_verses(bibles)):
        if row_key not in held_out:
            splits["train" if seeded_hash(0, row_key) % _ONE_VALID_IN else "valid"][kind].append(pair)
    return splits


def draw_pairs(kinds: Mapping[str, list[Pair]], shares: Mapping[str, float], seed: int) -> list[Pair]:
    chance = random.Random(seed)
    drawn: list[Pair] = []
    for kind, pairs in kinds.items():
        whole, part = divmod(shares[kind], 1)
        drawn += pairs * int(whole) + chance.sample(pairs, round(part * len(pairs)))
    return drawn


def _rows(folder: Path, pattern: str) -> Iterator[dict[str, str]]:
    for path in sorted(folder.glob(pattern)):
        heading, *lines = (line.split("\t") for line in path.read_text("utf-8").splitlines())
        yield from (dict(zip(heading, cells, strict=True)) for cells in lines)


def _written(folder: Path) -> Iterator[tuple[str, str, Pair]]:
    for row in _rows(folder, "modern/*.tsv"):
        plain = row.pop(PLAIN)
        yield "modern-same", plain, Pair(PLAIN, plain, plain)
        for style, text in row.items():
            is_far = level_of_change(plain, text) == LEVELS[-1]
            yield "modern-far" if is_far else "modern", plain, Pair(style, plain, text)
            if style != "scifi":  # which is plain enough
                yield "modern-back", plain, Pair(PLAIN, text, plain)
        for source, style in permutations(row, 2):
            yield "modern-across", plain, Pair(style, row[source], row[style])
    for row in _rows(folder, "plain/*.tsv"):
        yield "plain", row["source"], Pair(PLAIN, row["source"], row[PLAIN], level=USUAL_LEVEL)
    for row in _rows(folder, "edits/*.tsv"):
        changes = _changes_of(row["edit"])
        yield "edits", row["source"], Pair(SAME_STYLE, row["source"], row["target"], changes)
        if row["source"] != row["target"] and row["edit"] not in NARRATORS and "words" not in changes:
            undone = {name: -change for name, change in changes.items()}
            yield "edits-back", row["source"], Pair(SAME_STYLE, row["target"], row["source"], undone)


def _changes_of(edit: str) -> Mapping[str, int]:
    return _EDITS.get(edit) or {edit[:-2]: int(edit[-2:])}


def _listed(folder: Path) -> Iterator[tuple[str, str, Pair]]:
    for style in DESCRIPTIONS:
        for row in _rows(folder, f"listed/{style}.tsv"):
            yield "listed", row["source"], Pair(style, row["source"], row["target"], level=USUAL_LEVEL)
            if style not in (PLAIN, "scifi"):
                yield (
                    "listed-back",
                    row["source"],
                    Pair(PLAIN, row["target"], row["source"], level=USUAL_LEVEL),
                )


def _corrected(folder: Path) -> Iterator[tuple[str, str, Pair]]:
    """Each is taught at the level that its row gives, however much it changes."""
    for style, level, _, source, draft, target in read_corrections(folder):
        if style in DESCRIPTIONS:
            kind = "other-levels" if int(level) != USUAL_LEVEL else "corrected" if draft else "passed"
            yield kind, source, Pair(style, source, target, level=int(level))
        elif target != source:
            yield "edits-corrected", source, Pair(SAME_STYLE, source, target, _changes_of(style))


def _books(folder: Path) -> Iterator[tuple[str, str, Pair]]:
    for row in _rows(folder, "books.tsv"):
        original, plain = row["original"], row[PLAIN]
        split = split_of_sentence(seeded_hash(_LITERARY_SEED, [*filter(is_word, words(original))]))
        if split == "train":
            yield "books-back", plain, Pair(PLAIN, original, plain, level=FREE_LEVEL)
            if level_of_change(plain, original) < LEVELS[-1]:
                yield "books", plain, Pair(row["style"], plain, original)


def _verses(bibles: Mapping[str, Version]) -> Iterator[tuple[str, str, Pair]]:
    """Verses that are one sentence in both versions, without the name that only one of them spells out."""
    if bibles:
        for old, modern in verse_pairs(bibles["kjv"], bibles["web"], "train"):
            is_sentence = old[0].isupper() and modern[0].isupper() and old[-1] == modern[-1] in ".?"
            if (
                is_sentence
                and len(old.split()) <= _LONGEST_VERSE
                and not re.search('Yah|LORD|["“”]', old + modern)
            ):
                yield "verses", modern, Pair("kjv", modern, old)
                yield "verses-back", modern, Pair(PLAIN, old, modern, level=FREE_LEVEL)
