"""The counts that each hypothesis has still to spend.

Counts travel as rows of integers in the order of a `ControlSet`, with `AUTO` where a count is not set.

>>> budget = Budget(count_rows([{"third_person": 2, "third_male": 1}]))
>>> she, he = word_classes(["she", "he"])
>>> budget.advance(np.array([0]), np.array([she]))
>>> budget.allowed()[0, [she, he]].tolist(), budget.owed().tolist()
([False, True], [1])
"""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fairseq_styleeq.controls.wordlists import BUILT_IN, CONTROLS, NAMES, ControlSet
from fairseq_styleeq.search.beam import Ints

AUTO = -1
#: The class of a listed word is the index of its control. All other words are of this class, the last.
UNLISTED = -1

_TOTALS = {
    index: [NAMES.index(part) for part in control.parts]
    for index, control in enumerate(CONTROLS)
    if control.parts
}
_ENDLESS = 1 << 30


@cache
def class_costs(controls: ControlSet = BUILT_IN) -> Ints:
    """What one word of each class adds to each count, (classes, controls)."""
    costs = np.eye(len(controls.all) + 1, len(controls.all), dtype=np.intp)
    for total, parts in _TOTALS.items():
        costs[parts, total] = 1
    return costs


def word_classes(norms: Iterable[str], controls: ControlSet = BUILT_IN) -> Ints:
    """The class of each word."""
    names, listed = controls.names, controls.listed
    return np.array([names.index(listed[norm]) if norm in listed else UNLISTED for norm in norms], np.intp)


def word_costs(norms: Iterable[str], controls: ControlSet) -> Ints:
    """What each word adds to each count, (words, controls)."""
    return class_costs(controls)[word_classes(norms, controls)]


def count_rows(counts: Iterable[Mapping[str, int]], controls: ControlSet = BUILT_IN) -> Ints:
    """Counts by name as rows, (sentences, controls). A count below zero becomes the nearest possible one."""
    rows = [[max(each[name], 0) if name in each else AUTO for name in controls.names] for each in counts]
    return np.array(rows, np.intp).reshape(-1, len(controls.names))


def override_counts(counts: Ints, requested: Mapping[str, int], controls: ControlSet = BUILT_IN) -> Ints:
    """A row of `counts` with the `requested` ones set, and a total and its parts kept in step.

    A total that was not requested follows its parts. Under one that was, the other parts are left on auto
    unless they add up to it.
    """
    (wanted,) = count_rows([requested], controls)
    is_set = wanted != AUTO
    row = np.where(is_set, wanted, counts)
    for total, parts in _TOTALS.items():
        loose = [part for part in parts if not is_set[part]]
        if not is_set[total] and len(loose) < len(parts):
            row[total] = AUTO if AUTO in row[parts] else row[parts].sum()
        elif is_set[total] and loose and (AUTO in row[parts] or row[parts].sum() != row[total]):
            row[loose] = AUTO
    return row


def spend(counts: Ints, classes: Ints, controls: ControlSet = BUILT_IN) -> Ints:
    """What a model is told is left of `counts` (rows, controls) after a word of `classes` (rows,)."""
    return np.where(counts > 0, counts - class_costs(controls)[classes], counts)


class Budget:
    """Which classes of words each row may still write, and how many words it must.

    Each class draws on one pool: its own count, or else what a total leaves after its parts that are set, or
    else an endless one. Pools do not overlap, so no permitted word can make the rest unreachable. Where a
    total contradicts its parts, the parts win.
    """

    def __init__(self, counts: Ints, controls: ControlSet = BUILT_IN) -> None:
        is_set = counts != AUTO
        lists = self._lists = [index for index, control in enumerate(controls.all) if control.words]
        self._left = np.zeros((len(counts), len(controls.all) + 1), np.intp)
        self._left[:, UNLISTED] = _ENDLESS
        self._left[:, lists] = np.maximum(counts[:, lists], 0)
        self._pools = np.full_like(self._left, UNLISTED)
        self._pools[:, lists] = np.where(is_set[:, lists], lists, UNLISTED)
        for total, parts in _TOTALS.items():
            shared = is_set[:, [total]] & ~is_set[:, parts]
            self._pools[:, parts] = np.where(shared, total, self._pools[:, parts])
            rest = np.maximum(counts[:, total] - self._left[:, parts].sum(axis=1), 0)
            self._left[:, total] = np.where(shared.any(axis=1), rest, 0)

    def left(self) -> Ints:
        """How many more words of each class may be written, (rows, classes)."""
        return self._left[np.arange(len(self._left))[:, None], self._pools]

    def allowed(self) -> NDArray[np.bool_]:
        """Whether one more word of each class may be written, (rows, classes)."""
        return self.left() > 0

    def owing(self) -> NDArray[np.bool_]:
        """Whether a word of each class would pay off something that is owed, (rows, classes)."""
        owing: NDArray[np.bool_] = self.allowed() & (self._pools != UNLISTED)
        return owing

    def is_fixed(self) -> NDArray[np.bool_]:
        """Whether every class of listed words has a count, (rows,)."""
        fixed: NDArray[np.bool_] = (self._pools[:, self._lists] != UNLISTED).all(axis=1)
        return fixed

    def owed(self) -> Ints:
        """How many listed words must still be written, (rows,)."""
        owed: Ints = self._left[:, :UNLISTED].sum(axis=1)
        return owed

    def advance(self, parents: Ints, classes: Ints) -> None:
        """New row `i` is old row `parents[i]` after a word of class `classes[i]`."""
        self._left, self._pools = self._left[parents], self._pools[parents]
        rows = np.arange(len(parents))
        self._left[rows, self._pools[rows, classes]] -= 1
