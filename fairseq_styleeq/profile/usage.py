"""How often each shipped style uses the common words. `preprocess/word_usage.py` counts them."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.text.tokens import CLOSERS, OPENERS, Token, tokenize

USAGE_FILE = Path(__file__).with_name("usage.json")
_WORDS_PER_STYLE = 3000
#: Each style is mixed with this much of their mean, so that no one word can decide a sentence.
_POOLED_SHARE = 0.1
#: A user's own text counts for as much as the nearest shipped style when it has so many tokens.
_LENT_TOKENS = 10_000


class Usage:
    """The file's fields. `words` and `others` give a count for each of the `styles`."""

    def __init__(self, styles: Sequence[str], words: Mapping[str, list[int]], others: list[int]) -> None:
        self._rows = {word: row for row, word in enumerate(words)}
        counts = np.array([*words.values(), others], np.float32)
        shares = counts / counts.sum(axis=0)
        mixed = (1 - _POOLED_SHARE) * shares + _POOLED_SHARE * shares.mean(axis=1, keepdims=True)
        self._shares = dict(zip(styles, mixed.T, strict=True))

    def with_style(self, style: str, texts: Iterable[str], lender: str) -> "Usage":
        """With one more style, which is like `lender` as far as its `texts` do not show otherwise."""
        rows = [row for text in texts for row in self._rows_of(text)]
        counts = np.bincount(rows, minlength=len(self._rows) + 1) + _LENT_TOKENS * self._shares[lender]
        usage = copy(self)
        usage._shares = self._shares | {style: counts / counts.sum()}
        return usage

    def likelihoods(self, sentences: Sequence[str]) -> dict[str, Floats]:
        """For each style, the log-probability of each sentence's words, taken one by one."""
        rows = [self._rows_of(text) for text in sentences]
        return {
            style: np.array([np.log(shares[each]).sum() for each in rows], np.float32)
            for style, shares in self._shares.items()
        }

    def _rows_of(self, text: str) -> list[int]:
        return [self._rows.get(token.norm, len(self._rows)) for token in _tokens(text)]


@cache
def shipped_usage() -> Usage:
    return Usage(**json.loads(USAGE_FILE.read_text("utf-8")))


def count_usage(texts: Mapping[str, Iterable[str]]) -> dict[str, Any]:
    """The fields of a `Usage`. Its words are those that a style writes most in lower case, so no names."""
    totals, words = [], {"i"}
    for own in texts.values():
        uses = Counter(
            (token.norm, token.text == token.text.lower()) for text in own for token in _tokens(text)
        )
        words.update([norm for (norm, is_lower), _ in uses.most_common() if is_lower][:_WORDS_PER_STYLE])
        totals.append(uses)
    counts = {word: [uses[word, True] + uses[word, False] for uses in totals] for word in sorted(words)}
    others = [sum(count for (norm, _), count in uses.items() if norm not in words) for uses in totals]
    return {"styles": list(texts), "words": counts, "others": others}


def _tokens(text: str) -> list[Token]:
    """Without quotation marks and brackets, which say nothing of a style's words."""
    return [token for token in tokenize(text) if token.norm not in OPENERS and token.norm not in CLOSERS]
