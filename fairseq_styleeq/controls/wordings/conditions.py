"""The conditions that may follow a set in a data file, such as ``before to`` or ``not after DT``."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache

from fairseq_styleeq.controls.wordings.sentence import EDGE, MARKS, TaggedSentence, wordset

_FORM = re.compile(r"(not )?(before|after|as) (\S.*)")
_PENN_TAGS = wordset("""
    CC CD DT EX FW IN JJR JJS MD NNS NNPS PDT POS PRP$ RBR RBS RP TO UH VBD VBG VBN VBP VBZ WDT WP$ WRB
""")
_TAG_PREFIXES = frozenset(tag[:length] for tag in _PENN_TAGS for length in range(1, len(tag) + 1))


class Condition:
    """A test of a member's surroundings. It is met if any of `patterns`, each a run of items, is there."""

    def __init__(self, side: str, patterns: Iterable[tuple[str, ...]], *, negated: bool) -> None:
        self._side, self._negated = side, negated
        # Most patterns are one tag, or have a word next to the member; neither needs a loop over all of them.
        self._tags: tuple[str, ...] = ()
        self._by_word: dict[str, list[tuple[str, ...]]] = {}
        self._others: list[tuple[str, ...]] = []
        for pattern in patterns:
            nearest = pattern[-1] if side == "after" else pattern[0]
            if nearest not in (".", "$") and not nearest.isupper():
                self._by_word.setdefault(nearest, []).append(pattern)
            elif len(pattern) == 1 and nearest.isupper() and nearest != "CLAUSE":
                self._tags += (nearest,)
            else:
                self._others.append(pattern)

    def holds(self, sentence: TaggedSentence, start: int, end: int) -> bool:
        """Tell whether the member at ``start:end`` meets this condition."""
        after = self._side == "after"
        nearest = start - 1 if after else end if self._side == "before" else start
        if sentence.tags[nearest].startswith(self._tags):
            return not self._negated
        for pattern in (*self._by_word.get(sentence.words[nearest], ()), *self._others):
            for at, item in enumerate(pattern, start - len(pattern) if after else nearest):
                if not _matches(item, sentence, at):
                    break
            else:
                return not self._negated
        return self._negated


@cache
def parse_condition(text: str) -> Condition:
    """Read a condition, or raise ValueError with what is wrong."""
    form = _FORM.fullmatch(" ".join(text.split()))
    if form is None:
        raise ValueError(f"'{text.strip()}' is no condition; write '[not] before|after|as' and words or tags")
    patterns = [tuple(pattern.split("+")) for pattern in form[3].split()]
    for item in (item for pattern in patterns for item in pattern):
        is_word = item and item == item.lower()
        if not is_word and item not in _TAG_PREFIXES and item != "CLAUSE":
            raise ValueError(f"'{item}' is neither a lower-case word nor the start of a Penn tag")
    if any(len(pattern) > 4 for pattern in patterns):
        raise ValueError("a pattern joins more than four items with '+'; shorten it")
    return Condition(form[2], patterns, negated=bool(form[1]))


def _matches(item: str, sentence: TaggedSentence, at: int) -> bool:
    if item == ".":
        return sentence.words[at] in MARKS
    if item == "$":
        return sentence.words[at] in (EDGE, "“", "”", ".", "!", "?")
    if item == "CLAUSE":
        return 0 <= at < sentence.length and sentence.starts_clause(at)
    return sentence.tags[at].startswith(item) if item.isupper() else sentence.words[at] == item
