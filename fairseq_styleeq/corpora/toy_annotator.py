"""Annotates typed sentences as the toy grammar annotates its own."""

from collections.abc import Sequence

from fairseq_styleeq.controls.annotators import Annotation
from fairseq_styleeq.controls.wordlists import PARSE_CONTROLS
from fairseq_styleeq.corpora.toy import toy_rows

#: Sentences enough to hold every word of the grammar.
_SAMPLE = 200


class ToyAnnotator:
    """A word from outside the grammar is a noun."""

    name = "toy grammar"

    def __init__(self) -> None:
        self._tags = {
            lemma: (tag, coarse)
            for row in toy_rows(_SAMPLE)
            for lemma, tag, coarse in zip(row["lemmas"], row["tags"], row["coarse_tags"], strict=True)
        }

    def annotate(self, sentences: Sequence[Sequence[str]]) -> list[Annotation]:
        return [self._annotation([token.lower() for token in tokens]) for tokens in sentences]

    def _annotation(self, lemmas: list[str]) -> Annotation:
        pairs = [self._tags.get(lemma, ("NN", "NOUN")) for lemma in lemmas]
        tags = [tag for tag, _ in pairs]
        # A compound sentence is a clause, and so is each of its halves.
        counts = {control.name: 0 for control in PARSE_CONTROLS} | {"s": 3 if "CC" in tags else 1}
        return Annotation(lemmas, tags, [coarse for _, coarse in pairs], counts)
