"""Pairs of sentences to the data set of the task `style_rewriting`.

DIR/SPLIT.src, SPLIT.tgt   prompts and targets, in pieces
DIR/bin/                   the same through fairseq-preprocess, with pieces.json and corpus.json
"""

import json
import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.corpora.binarize import binarize, write_dictionary
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, SAME_STYLE, Prompt, level_of_change, typed_plainly
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.byte_pieces import PIECES_FILE, SPECIALS, BytePieces
from fairseq_styleeq.text.tokens import words

FORMAT_VERSION = 1
SOURCE, TARGET = "src", "tgt"
_CORPUS_FILE = "corpus.json"
#: Shares of the training pairs that show one count's change, and that get a placeholder for one word.
_COUNT_SHARE = 0.12
_PLACEHOLDER_SHARE = 0.05
_MASKABLE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b|(?<= the )[a-z]{4,}\b")


class Pair(NamedTuple):
    """`changes` names the edit that the pair teaches, if it teaches one. `level` is by default measured."""

    style: str
    source: str
    target: str
    changes: Mapping[str, int] = {}
    level: int | None = None


@dataclass(frozen=True)
class RewritingCorpus:
    """`styles` has each style's name and description."""

    styles: list[dict[str, object]]

    @property
    def names(self) -> list[str]:
        return [str(style["name"]) for style in self.styles]

    @classmethod
    def read(cls, folder: Path) -> "RewritingCorpus":
        if not (folder / PIECES_FILE).is_file() or not (folder / _CORPUS_FILE).is_file():
            raise StyleEQError(f"{folder} is no data set of style_rewriting; give a prepared bin folder")
        stored = json.loads((folder / _CORPUS_FILE).read_bytes())
        if stored.pop("version", None) != FORMAT_VERSION:
            raise StyleEQError(f"{folder} has a newer format; upgrade fairseq-styleeq to read it")
        return cls(**stored)

    def write(self, folder: Path, pieces: BytePieces) -> None:
        """All that the task needs in order to decode."""
        folder.mkdir(parents=True, exist_ok=True)
        write_dictionary(folder / "dict.txt", dict.fromkeys(pieces.pieces[len(SPECIALS) :], 1))
        (folder / PIECES_FILE).write_text(json.dumps(pieces.to_json()), "utf-8")
        (folder / _CORPUS_FILE).write_text(json.dumps({"version": FORMAT_VERSION, **asdict(self)}), "utf-8")


def write_pairs(
    folder: Path, splits: Mapping[str, Sequence[Pair]], corpus: RewritingCorpus, pieces: BytePieces, seed: int
) -> None:
    corpus.write(folder / "bin", pieces)
    chance = random.Random(seed)
    for split, pairs in splits.items():
        examples = [_example(_varied(pair, chance) if split == "train" else pair, chance) for pair in pairs]
        for side, rows in (
            (SOURCE, [prompt.encode(pieces) for prompt, _ in examples]),
            (TARGET, [pieces.encode(target) for _, target in examples]),
        ):
            (folder / f"{split}.{side}").write_text("".join(" ".join(row) + "\n" for row in rows), "utf-8")
    binarize(folder, sides=(SOURCE, TARGET), dictionary=folder / "bin" / "dict.txt", quiet=True)


def _example(pair: Pair, chance: random.Random) -> tuple[Prompt, str]:
    source, target = typed_plainly(pair.source), typed_plainly(pair.target)
    if pair.level is not None:
        level = pair.level
    elif pair.style == SAME_STYLE:
        level = 0
    elif source == target:  # a scrap stays, however much change is asked for
        level = chance.choice(LEVELS)
    else:
        level = level_of_change(source, target)
    return Prompt(pair.style, level, pair.changes, source), target


def _varied(pair: Pair, chance: random.Random) -> Pair:
    """Now and then, `pair` with a placeholder for a word that it copies, or with one count's change shown."""
    if chance.random() < _PLACEHOLDER_SHARE and "{" not in pair.source:
        candidates = [word for word in _MASKABLE.findall(pair.source) if word in pair.target]
        for number, word in enumerate(dict.fromkeys(candidates[: chance.randint(1, 3)])):
            source, target = (re.sub(rf"\b{word}\b", f"{{{number}}}", text) for text in pair[1:3])
            if source.count("{") == target.count("{"):
                pair = pair._replace(source=source, target=target)
    if chance.random() < _COUNT_SHARE and not pair.changes:
        before, after = count_words(words(pair.source)), count_words(words(pair.target))
        if present := [name for name in before if before[name] or after[name]]:
            name = chance.choice(present)
            pair = pair._replace(changes={name: after[name] - before[name]})
    return pair
