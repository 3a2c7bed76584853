"""A sentence to rewrite, and drafts of it.

A draft is a list of pieces: indices of the source's tokens, and new words.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from fairseq_styleeq.engines.slot.model import Word, named_places
from fairseq_styleeq.text.render import Piece, render
from fairseq_styleeq.text.tokens import Token, is_word, tokenize

Draft = list[Piece]


@dataclass(frozen=True)
class Source:
    """`fixed` holds the places of names and of the `terms` to keep, which no rewrite touches.

    A listed word in a name, such as "May", gives way only to a count that cannot be met otherwise.

    `text` is None for content words that come without a sentence.
    """

    text: str | None
    tokens: Sequence[Token]
    words: Sequence[Word]
    norms: Sequence[str]
    fixed: frozenset[int] = frozenset()
    terms: frozenset[int] = frozenset()

    @classmethod
    def read(cls, text: str, keep_words: Sequence[Sequence[str]] = ()) -> "Source":
        """`keep_words` has the norms of each term to keep."""
        tokens = tokenize(text)
        words = [token[:2] for token in tokens]
        norms = [token.norm for token in tokens]
        terms: set[int] = set()
        for term in keep_words:
            for place in range(len(norms)):
                if norms[place : place + len(term)] == term:
                    terms.update(range(place, place + len(term)))
        fixed = terms | set(named_places(words))
        for place in range(1, len(tokens) - 1):  # the dash of "1914–18", and "and/or"
            left, mark, right = tokens[place - 1 : place + 2]
            in_range = mark.norm == "--" and left.norm[-1].isdigit() and right.norm[0].isdigit()
            if (in_range or mark.norm in "/&+=") and left.end == mark.start and mark.end == right.start:
                fixed.update((place - 1, place, place + 1))
        return cls(text, tokens, words, norms, frozenset(fixed), frozenset(terms))

    @property
    def whole(self) -> Draft:
        return list(range(len(self.tokens)))

    @property
    def has_words(self) -> bool:
        return any(map(is_word, self.norms))

    def words_of(self, draft: Sequence[Piece]) -> list[Word]:
        return [self.words[piece] if isinstance(piece, int) else (piece, piece) for piece in draft]

    def norms_of(self, draft: Sequence[Piece]) -> list[str]:
        return [self.norms[piece] if isinstance(piece, int) else piece for piece in draft]

    def closed_gaps(self, draft: Sequence[Piece]) -> list[int]:
        """The gaps of `draft` that lie inside a name, a term to keep, or an amount such as "$5" or "3%"."""
        closed = []
        for gap in range(1, len(draft)):
            left, right = draft[gap - 1], draft[gap]
            if isinstance(left, int) and right == left + 1:
                is_amount = self.norms[left] in "$£€#" or self.norms[left + 1] in "%°"
                is_title = self.norms[left].endswith(".") and is_word(self.norms[left])
                if is_amount or (right in self.fixed and (left in self.fixed or is_title)):
                    closed.append(gap)
        return closed

    def write(self, draft: Sequence[Piece], common: Container[str]) -> str:
        if self.text is not None and draft == self.whole:
            return self.text
        return render(draft, self.tokens, self.text, common=common)
