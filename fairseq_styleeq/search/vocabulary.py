"""The pieces that a parallel model knows, and tables of facts about them.

Ids are those of the fairseq dictionary: its four special symbols, the pieces by falling frequency, the
placeholders, and last the tag of each style. A placeholder stands for a word that the model is only to copy.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fairseq_styleeq.search.beam import Ints
from fairseq_styleeq.search.budget import UNLISTED, word_classes
from fairseq_styleeq.text.subwords import JOIN, Subwords, continues_word, is_wordlike
from fairseq_styleeq.text.tokens import CLITICS, STOPS, normalize

SPECIALS = ("<s>", "<pad>", "</s>", "<unk>")
START, PAD, END, UNKNOWN = range(len(SPECIALS))
PLACEHOLDERS = {kind: [f"<{kind}{n}>" for n in range(8)] for kind in ("name", "word", "number")}


def style_tag(style: str) -> str:
    """The symbol that asks for `style`, as in the paper: ``<ASV>``."""
    return f"<{style.upper()}>"


def placeholder_kind(word: str) -> str:
    """Which of `PLACEHOLDERS` stands for `word`."""
    if any(character.isdigit() for character in word):
        return "number"
    return "name" if word[0].isupper() else "word"


class PieceVocabulary:
    """Pieces by id. `symbols` is the dictionary without its tags."""

    def __init__(self, symbols: Sequence[str], merges: Sequence[str]) -> None:
        self.symbols = list(symbols)
        self.merges = list(merges)
        self.ids = {symbol: index for index, symbol in enumerate(symbols)}

    def __len__(self) -> int:
        return len(self.symbols)

    def lookup(self, pieces: Iterable[str]) -> list[int]:
        """The id of each piece."""
        return [self.ids.get(piece, UNKNOWN) for piece in pieces]

    @cached_property
    def subwords(self) -> Subwords:
        """Splits text into these pieces."""
        return Subwords(self.merges, self.ids)

    @cached_property
    def placeholders(self) -> Ints:
        """The ids of all placeholders."""
        return np.array([self.ids[symbol] for kind in PLACEHOLDERS.values() for symbol in kind])

    @cached_property
    def stops(self) -> Ints:
        """The ids of the marks that end a sentence."""
        return np.flatnonzero([symbol.strip(JOIN) in STOPS for symbol in self.symbols])

    @cached_property
    def ends_content(self) -> NDArray[np.bool_]:
        """For each id, whether it completes a word that is on no control's list."""
        return (
            np.array([is_wordlike(symbol) for symbol in self.symbols])
            & ~self.continues
            & (self.classes == UNLISTED)
        )

    @cached_property
    def folded(self) -> Ints:
        """For each id, the commonest id that differs from it in letter case at most."""
        first: dict[str, int] = {}
        return np.array(
            [first.setdefault(symbol.lower(), index) for index, symbol in enumerate(self.symbols)]
        )

    @cached_property
    def continues(self) -> NDArray[np.bool_]:
        """For each id, whether more of the same word must follow."""
        return np.array([continues_word(symbol) for symbol in self.symbols])

    @cached_property
    def classes(self) -> Ints:
        """For each id, the control whose list it is on, as `budget.word_classes` numbers them."""
        norms = [normalize(symbol.strip(JOIN)) for symbol in self.symbols]
        is_token = [
            JOIN not in symbol
            or not is_wordlike(symbol)
            or (norm in (*CLITICS, "not") and not continues_word(symbol))
            for symbol, norm in zip(self.symbols, norms, strict=True)
        ]
        return np.where(is_token, word_classes(norms), UNLISTED)
