"""The pairs that a style is fitted on. A bundle keeps them, so that it can be fitted to a later model."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple, TypeVar

from fairseq_styleeq.corpora import rewriting
from fairseq_styleeq.corpora.literary import seeded_hash
from fairseq_styleeq.engines.rewriter.prompt import SPLIT, USUAL_LEVEL, share_changed
from fairseq_styleeq.text.sentences import split_sentences

#: A source, and the same in the style.
Pair = tuple[str, str]
_Item = TypeVar("_Item")
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 100


class Lessons(NamedTuple):
    """A source of more than `longest` words is to be split. For a user's own pairs there is no such rule."""

    training: list[Pair]
    held_out: list[Pair]
    longest: int | None = None

    def taught(self, style: str) -> list[rewriting.Pair]:
        """The half of an author's pairs that changes less is taught at a lower strength than the default."""
        if self.longest is None:
            return [rewriting.Pair(style, *pair, level=USUAL_LEVEL) for pair in self.training]
        shares = [share_changed(*pair) for pair in self.training]
        middle = median(shares)
        return [
            rewriting.Pair(style, *pair, SPLIT if _splits(*pair) else {}, USUAL_LEVEL - (share < middle))
            for pair, share in zip(self.training, shares, strict=True)
        ]


def set_aside(items: Sequence[_Item], seed: int) -> tuple[list[_Item], list[_Item]]:
    """`items`, shuffled, as those to train on and those to hold out."""
    shuffled = sorted(items, key=lambda item: seeded_hash(seed, item))
    held = min(round(_HELD_OUT_SHARE * len(items)), _MOST_HELD_OUT)
    return shuffled[held:], shuffled[:held]


def _splits(source: str, target: str) -> bool:
    return len(split_sentences(target)) > len(split_sentences(source))
