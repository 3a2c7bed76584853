"""The content and the counts of a document's sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.shape import count_shape
from fairseq_styleeq.controls.wordlists import LISTED, PARSE_CONTROLS
from fairseq_styleeq.text.passages import Passage, View
from fairseq_styleeq.text.tokens import tokenize

if TYPE_CHECKING:
    from fairseq_styleeq.controls.annotators import Annotator


@dataclass(frozen=True)
class Counted:
    """A sentence's `tokens` as spelt, its `content` (those on no control's list), and its `counts`."""

    text: str
    tokens: tuple[str, ...]
    content: tuple[str, ...]
    counts: Mapping[str, int]

    def to_json(self) -> dict[str, Any]:
        """The record of `styleeq controls --format jsonl`, which `styleeq compose` reads."""
        return {"text": self.text, "content": list(self.content), "counts": dict(self.counts)}


def count_passages(passages: Iterable[Passage], *, shape: bool = False) -> Iterator[Counted]:
    """Each sentence with its word-list counts, and with `shape` its length and passives."""
    for passage in passages:
        if passage.prose:
            view = View(passage)
            for start, end in view.sentences():
                text = view.text[start:end]
                tokens = tokenize(text)
                yield Counted(
                    text,
                    tokens=tuple(token.text for token in tokens),
                    content=tuple(token.text for token in tokens if token.norm not in LISTED),
                    counts=count_words(token.norm for token in tokens) | (count_shape(text) if shape else {}),
                )


def with_parse_counts(sentences: Sequence[Counted], annotator: Annotator) -> list[Counted]:
    """The same sentences with the counts that need a parser too."""
    annotations = iter(
        annotator.annotate([list(sentence.tokens) for sentence in sentences if sentence.tokens])
    )
    parsed = []
    for sentence in sentences:
        found = next(annotations).counts if sentence.tokens else {}
        counts = {control.name: found.get(control.name, 0) for control in PARSE_CONTROLS}
        parsed.append(replace(sentence, counts=counts | dict(sentence.counts)))
    return parsed
