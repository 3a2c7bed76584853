"""From a rewritten sentence to the smallest edits of its source that the document around it can take."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from fairseq_styleeq.text.passages import Edit

_WORD = re.compile(r"([\w\ue000-\uf8ff]+(?:['’-][\w\ue000-\uf8ff]+)*|-{2,}|[—–]+|\.{3}|\S)")
_PLAIN = str.maketrans("“”‘’`", "\"\"'''")


class Change(NamedTuple):
    """The characters `start` to `end` of a source became `new_start` to `new_end` of its output."""

    start: int
    end: int
    new_start: int
    new_end: int


class _Words:
    """A sentence's words and marks. Those that differ only in typography have the same key."""

    def __init__(self, text: str) -> None:
        self.text = text
        parts = _WORD.split(text.translate(_PLAIN))  # a space, a word, a space, ...
        borders = list(accumulate(map(len, parts)))
        self.starts, self.ends = borders[::2], borders[1::2]
        self.keys = list(map(_key, parts[1::2]))

    def around(self, first: int, last: int) -> tuple[int, int]:
        """The characters of the words from `first` to `last`, with the space on both sides."""
        return self.ends[first - 1] if first else 0, self.starts[last]

    def within(self, first: int, last: int) -> tuple[int, int]:
        return self.starts[first], self.ends[last - 1] if last > first else self.starts[first]

    def is_dash(self, index: int) -> bool:
        return 0 <= index < len(self.keys) and self.keys[index] == "--"


class _Difference(NamedTuple):
    """Words `first` to `last` of the source became words `new_first` to `new_last`."""

    first: int
    last: int
    new_first: int
    new_last: int


def changes(source: str, output: str) -> list[Change]:
    """The word-level differences between two sentences."""
    old, new = _Words(source), _Words(output)
    return [
        Change(*old.within(first, last), *new.within(new_first, new_last))
        for first, last, new_first, new_last in _differences(old, new)
    ]


def find_edits(source: str, output: str, cost: Callable[[Edit], int | None]) -> list[Edit] | None:
    """Edits that give `source` the words of `output`; whatever else the two differ in stays as in `source`.

    Where there are several ways (the space before a dropped word, or the one after it), the least `cost`
    wins. If every way to make some change costs None, the answer is None: half of a rewrite may say anything.
    """
    old, new = _Words(source), _Words(output)
    edits: list[Edit] = []
    for difference in _differences(old, new):
        priced: list[tuple[int, int, list[Edit]]] = []
        for way in _ways(old, new, difference):
            costs = [cost(edit) for edit in way]
            if None not in costs:
                priced.append((sum(filter(None, costs)), len(priced), way))
                if not any(costs):
                    break
        if not priced:
            return None
        edits += min(priced)[2]
    return edits


@lru_cache(maxsize=1 << 15)
def _key(word: str) -> str:
    return "--" if word[0] in "-—–" else word.replace("…", "...")


def _differences(old: _Words, new: _Words) -> Iterator[_Difference]:
    """A word that only changes its case is a difference of its own, so that it keeps its formatting."""
    old_lower, new_lower = ([key.lower() for key in words.keys] for words in (old, new))
    for kind, first, last, new_first, new_last in _opcodes(old_lower, new_lower):
        if kind != "equal":
            yield _Difference(first, last, new_first, new_last)
        elif old.keys[first:last] != new.keys[new_first:new_last]:
            for index, new_index in zip(range(first, last), range(new_first, new_last), strict=True):
                if old.keys[index] != new.keys[new_index]:
                    yield _Difference(index, index + 1, new_index, new_index + 1)


def _opcodes(old: list[str], new: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    """As difflib's, but words move round a placeholder, which cannot move itself."""
    anchors = [[at for at, key in enumerate(keys) if "\ue000" <= key[0] <= "\uf8ff"] for keys in (old, new)]
    if [old[at] for at in anchors[0]] != [new[at] for at in anchors[1]]:
        anchors = [[], []]
    start = new_start = 0
    for end, new_end in zip([*anchors[0], len(old)], [*anchors[1], len(new)], strict=True):
        matcher = SequenceMatcher(None, old[start:end], new[new_start:new_end], autojunk=False)
        for kind, first, last, new_first, new_last in matcher.get_opcodes():
            yield kind, start + first, start + last, new_start + new_first, new_start + new_last
        start, new_start = end + 1, new_end + 1


def _ways(old: _Words, new: _Words, difference: _Difference) -> Iterator[list[Edit]]:
    first, last, new_first, new_last = difference
    pairs = list(zip(range(first, last), range(new_first, new_last), strict=False))
    one_for_one = [
        Edit(*old.within(index, index + 1), new.text[slice(*new.within(new_index, new_index + 1))])
        for index, new_index in pairs
    ]
    if last - first == new_last - new_first and all(
        old.keys[index][0].isalnum() and new.keys[new_index][0].isalnum() for index, new_index in pairs
    ):
        spacing = [words.text[slice(*words.around(*place))] for words, place in _sides(old, new, difference)]
        if _is_case_change(old, new, difference) or _spaces(spacing[0]) == _spaces(spacing[1]):
            yield one_for_one
            return

    start, end = old.around(first, last)
    before, after = old.text[start:end], new.text[slice(*new.around(new_first, new_last))]
    # A dash that stays keeps its own spacing.
    if old.is_dash(first - 1):
        after = " " * before.startswith(" ") + after.lstrip()
    if old.is_dash(last):
        after = after.rstrip() + " " * before.endswith(" ")
    leading = int(before[:1] == after[:1] == " ")
    trailing = int(before[-1:] == after[-1:] == " ")
    # A lone space can stand for the leading or for the trailing one.
    trims = [(1, 0), (0, 1)] if leading and trailing and " " in (before, after) else [(leading, trailing)]
    for left, right in trims:
        yield [Edit(start + left, end - right, after[left : len(after) - right])]


def _sides(old: _Words, new: _Words, difference: _Difference) -> list[tuple[_Words, tuple[int, int]]]:
    return [(old, (difference.first, difference.last)), (new, (difference.new_first, difference.new_last))]


def _spaces(text: str) -> list[bool]:
    return [bool(word) for word in text.split(" ")]


def _is_case_change(old: _Words, new: _Words, difference: _Difference) -> bool:
    sides = _sides(old, new, difference)
    removed, added = ({key.lower() for key in words.keys[first:last]} for words, (first, last) in sides)
    return removed == added
