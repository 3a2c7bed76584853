"""Reversible tokens and subwords for the parallel models.

Text becomes *pieces*. A join mark on either side of a piece says that no space stood there, so `join_pieces`
gives single-spaced text back exactly. Punctuation carries the marks between itself and a word, and a cut
inside a word is marked on both sides. A piece without marks is therefore always a whole word:

    "Naomi's sons don't."   ->   "￭ Na￭ ￭omi ￭'s sons do ￭n't ￭. ￭"

Merges are learned by subword-nmt and applied here, so that a bundle runs without that package.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

JOIN = "￭"
_ESCAPED_JOIN = "&#xffed;"
_MARKS = re.compile(f" ?{JOIN}+ ?|{_ESCAPED_JOIN}")
_END_OF_WORD = "</w>"
_CLITIC = r"(?:n't|'(?:s|ll|d|m|re|ve)|(?<=\b[Cc]an)not)\b"
_LETTER = rf"(?:(?!{_CLITIC})[^\W_])"
_TOKEN = re.compile(rf"{_CLITIC}|{_LETTER}+(?:(?:(?!{_CLITIC})['-]|(?<=\d)[,.:](?=\d)){_LETTER}+)*|--+|\S")

Tokenizer = Callable[[str], list[str]]


def plain_tokens(text: str) -> list[str]:
    """Split off punctuation and clitics; hyphenated words and numbers such as ``6,171`` stay whole."""
    return _TOKEN.findall(text)


def plain_words(text: str) -> list[str]:
    """The plain tokens that are words or numbers."""
    return [token for token in plain_tokens(text) if token[-1].isalnum()]


def is_wordlike(token: str) -> bool:
    """Whether a token or piece, apart from its marks, is more than punctuation."""
    return any(character.isalnum() for character in token)


def mark_joins(text: str, tokens: Sequence[str]) -> list[str]:
    """Add join marks to `tokens`, which must spell `text` apart from its white space."""
    marked: list[str] = []
    end = 0
    for index, token in enumerate(tokens):
        start = text.index(token, end)
        piece = token.replace(JOIN, _ESCAPED_JOIN)
        if marked and start == end:
            if token[0].isalnum() and not is_wordlike(tokens[index - 1]):
                marked[-1] += JOIN
            else:
                piece = JOIN + piece
        marked.append(piece)
        end = start + len(token)
    return marked


def join_pieces(pieces: Iterable[str]) -> str:
    """The text that `pieces` spell."""
    return _MARKS.sub(lambda mark: JOIN if mark[0] == _ESCAPED_JOIN else "", " ".join(pieces))


def continues_word(piece: str) -> bool:
    """Whether `piece` is a part of a word, and not the last."""
    return piece.endswith(JOIN) and is_wordlike(piece)


class Subwords:
    """Byte-pair encoding of marked tokens.

    Args:
        merges: subword-nmt's merges, best first, each as ``"left right"``.
        vocabulary: if given, a word in it stays whole, and merges that lead outside it are undone.
    """

    def __init__(self, merges: Sequence[str], vocabulary: Collection[str] | None = None) -> None:
        self._ranks = {tuple(merge.split(" ")): rank for rank, merge in enumerate(merges)}
        self._parts = {"".join(pair): pair for pair in reversed(self._ranks)}
        self._vocabulary = vocabulary
        self.split_token = lru_cache(maxsize=1 << 16)(self._split_token)

    def encode(self, text: str, tokenizer: Tokenizer = plain_tokens) -> list[str]:
        """The pieces of `text`."""
        return [piece for token in mark_joins(text, tokenizer(text)) for piece in self.split_token(token)]

    def _split_token(self, token: str) -> tuple[str, ...]:
        """The pieces of one marked token."""
        word = token.strip(JOIN)
        if not is_wordlike(word) or _ESCAPED_JOIN in word or token in (self._vocabulary or ()):
            return (token,)
        symbols = self._merge([*word[:-1], word[-1] + _END_OF_WORD])
        pieces: list[str] = []
        while symbols:
            symbol = symbols.pop(0)
            before = JOIN if pieces or token.startswith(JOIN) else ""
            after = JOIN if symbols or token.endswith(JOIN) else ""
            piece = before + symbol.removesuffix(_END_OF_WORD) + after
            if self._vocabulary is not None and piece not in self._vocabulary and symbol in self._parts:
                symbols[:0] = self._parts[symbol]
            else:
                pieces.append(piece)
        return tuple(pieces)

    def _merge(self, symbols: list[str]) -> list[str]:
        while found := [(self._ranks[p], at) for at, p in enumerate(pairwise(symbols)) if p in self._ranks]:
            _, at = min(found)
            symbols[at : at + 2] = [symbols[at] + symbols[at + 1]]
        return symbols
