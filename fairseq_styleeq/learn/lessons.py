"""The pairs that a style is fitted on. A bundle keeps them, so that it can be fitted to a later model."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from fairseq_styleeq.corpora import rewriting
from fairseq_styleeq.corpora.literary import seeded_hash
from fairseq_styleeq.engines.rewriter.prompt import MILD_LEVEL, SPLIT, USUAL_LEVEL, share_changed
from fairseq_styleeq.text.sentences import split_sentences

#: A source, and the same in the style.
Pair = tuple[str, str]
_Item = TypeVar("_Item")
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.1, 100
_MILD_SHARE = 0.15


class Lessons(NamedTuple):
    """`longest` is the most words in a usual sentence, for an author who writes short ones."""

    training: list[Pair]
    held_out: list[Pair]
    longest: int | None = None

    def taught(self, style: str) -> list[rewriting.Pair]:
        """The pairs that change least are shown at a lower strength too."""
        mildest = sorted(self.training, key=lambda pair: share_changed(*pair))
        return [
            rewriting.Pair(style, *pair, SPLIT if self.longest and _splits(*pair) else {}, level)
            for level, pairs in (
                (USUAL_LEVEL, self.training),
                (MILD_LEVEL, mildest[: round(_MILD_SHARE * len(mildest))]),
            )
            for pair in pairs
        ]


def set_aside(items: Sequence[_Item], seed: int) -> tuple[list[_Item], list[_Item]]:
    """`items`, shuffled, as those to train on and those to hold out."""
    shuffled = sorted(items, key=lambda item: seeded_hash(seed, item))
    held = min(round(_HELD_OUT_SHARE * len(items)), _MOST_HELD_OUT)
    return shuffled[held:], shuffled[:held]


def _splits(source: str, target: str) -> bool:
    return len(split_sentences(target)) > len(split_sentences(source))
