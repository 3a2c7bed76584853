"""What the rewriter reads: a style, how much to change, changes to counts, and then the sentence.

>>> str(Prompt("gothic", 3, {"conjunction": -1}, "He left, and she stayed."))
'gothic 3 conjunction -1: He left, and she stayed.'

Counts are given as changes, because a small model can add a comma far more easily than it can count them.
"""

from bisect import bisect
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import NamedTuple

from fairseq_styleeq.text.byte_pieces import BEGIN, BytePieces
from fairseq_styleeq.text.tokens import words
from fairseq_styleeq.text.typography import Typography

#: The style of an edit that leaves the style alone.
SAME_STYLE = "same"
PLAIN = "plain"
#: The change that asks for shorter sentences.
SPLIT = {"words": -1}
#: The share of tokens that differ at which each level of change gives way to the next.
_LEVEL_BOUNDS = (0.15, 0.3, 0.42, 0.55)
LEVELS = range(len(_LEVEL_BOUNDS) + 1)
MILD_LEVEL, USUAL_LEVEL, FREE_LEVEL = 1, 2, 3


class Prompt(NamedTuple):
    style: str
    level: int
    changes: Mapping[str, int]
    sentence: str

    def __str__(self) -> str:
        changes = "".join(f" {name} {change:+}" for name, change in self.changes.items())
        return f"{self.style} {self.level}{changes}: {self.sentence}"

    def encode(self, pieces: BytePieces) -> list[str]:
        return [BEGIN, *pieces.encode(str(self))]


def task_name(style: str, changes: Mapping[str, int]) -> str:
    """As the critic knows it: the style, or for an edit such as `conjunction-1`."""
    return "".join(f"{name}{change:+}" for name, change in changes.items()) if style == SAME_STYLE else style


def share_changed(source: str, target: str) -> float:
    return 1 - SequenceMatcher(None, words(source), words(target), autojunk=False).ratio()


def level_of_change(source: str, target: str) -> int:
    """Which of `LEVELS` a pair teaches."""
    return bisect(_LEVEL_BOUNDS, share_changed(source, target))


def typed_plainly(sentence: str) -> str:
    """With straight quotation marks and `--`, the only typography that the model sees."""
    return Typography().apply(sentence)
