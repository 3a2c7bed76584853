"""How often each shipped style uses the common words. `preprocess/word_usage.py` counts them."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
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


class Usage:
    """The file's fields. `words` and `others` give a count for each of the `styles`."""

    def __init__(self, styles: Sequence[str], words: Mapping[str, list[int]], others: list[int]) -> None:
        self._styles = styles
        self._rows = {word: row for row, word in enumerate(words)}
        counts = np.array([*words.values(), others], np.float32)
        shares = counts / counts.sum(axis=0)
        self._logs = np.log((1 - _POOLED_SHARE) * shares + _POOLED_SHARE * shares.mean(axis=1, keepdims=True))

    def likelihoods(self, sentences: Sequence[str]) -> dict[str, Floats]:
        """For each style, the log-probability of each sentence's words, taken one by one."""
        rows = ([self._rows.get(token.norm, -1) for token in _tokens(text)] for text in sentences)
        totals = np.stack([self._logs[each].sum(axis=0) for each in rows], axis=1)
        return dict(zip(self._styles, totals, strict=True))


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
