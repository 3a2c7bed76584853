"""How often two words stand together in English prose. `preprocess/word_pairs.py` counts them."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairseq_styleeq.controls.wordings.sentence import wordset
from fairseq_styleeq.text.tokens import is_word

PAIRS_FILE = Path(__file__).with_name("word_pairs.npz")
#: A count is stored in one byte.
MOST_COUNT = 255

#: Words stand together across these, as in "break the ice" and "hold your horses"...
DETERMINERS = wordset("a an the my your his her its our their")
#: ...and across one of these, as in "safe and sound", "state of the art" and "devil's advocate".
LINKS = wordset("and or of 's")


def partner(norms: Sequence[str], place: int, step: int) -> int | None:
    """The place of the word that `place` stands with, after it for a `step` of 1 and before it for -1.

    >>> partner("state of the art".split(), 0, 1), partner("well , no".split(), 2, -1)
    (3, None)
    """
    place += step
    while 0 <= place < len(norms) and (norms[place] in DETERMINERS or norms[place] in LINKS):
        place += step
    return place if 0 <= place < len(norms) and is_word(norms[place]) else None


class WordPairs:
    """The file's arrays. All forms of a word count as one lemma, and lemmas are numbered from the commonest.

    forms     each lemma's forms between spaces, a line a lemma, in UTF-8
    totals    how often each lemma occurs; 0 if no wording has it, so that not all its pairs were counted
    sizes     how many different lemmas follow each
    gaps      those lemmas, in rising order, each as the difference from the one before: low and high bytes
    counts    how often each of these pairs occurs, up to `MOST_COUNT`
    """

    def __init__(self, stored: Mapping[str, NDArray[Any]]) -> None:
        lines = stored["forms"].tobytes().decode().splitlines()
        self._lemmas = {form: lemma for lemma, line in enumerate(lines) for form in line.split()}
        self._totals = stored["totals"].tolist()
        self._starts = [0, *np.cumsum(stored["sizes"]).tolist()]
        self._low, self._high = stored["gaps"]
        self._counts = stored["counts"]
        self._followers = cache(self._read_followers)

    def total(self, word: str) -> int:
        """How often `word` occurs, or 0 if the table cannot speak for it."""
        return self._totals[self._lemmas[word]] if word in self._lemmas else 0

    def count(self, first: str, second: str) -> int:
        """How often `second` is the partner after `first`."""
        if first not in self._lemmas or second not in self._lemmas:
            return 0
        followers, counts = self._followers(self._lemmas[first])
        place = followers.searchsorted(lemma := self._lemmas[second])
        return int(counts[place]) if place < len(followers) and followers[place] == lemma else 0

    def _read_followers(self, lemma: int) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
        row = slice(self._starts[lemma], self._starts[lemma + 1])
        return np.cumsum(self._low[row] + 256 * self._high[row].astype(np.intp)), self._counts[row]


@cache
def shipped_pairs() -> WordPairs:
    with np.load(PAIRS_FILE, allow_pickle=False) as stored:
        return WordPairs(stored)
