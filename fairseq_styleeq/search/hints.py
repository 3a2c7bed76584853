"""What it costs to depart from the listed words that the source had in each gap.

Each hypothesis points at the next of those words. Writing it is free. Writing another of its kind is a
substitution, any other word is an insertion, and leaving the gap deletes what is left.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairseq_styleeq.controls.wordlists import ControlSet, find_control
from fairseq_styleeq.search.beam import Floats, Ints
from fairseq_styleeq.search.stepping import SHIFT, actions_of

#: Replacing one of these seldom leaves a sentence that makes sense, so it costs double.
_RISKY = ("simple_preposition", "position_preposition", "helper_verb", "negation")


class EditCosts(NamedTuple):
    """In nats."""

    insert: float
    delete: float
    substitute: float


def _kind(action: str, controls: ControlSet) -> str:
    """Any pronoun can stand for another; other words only for those of their own list."""
    if action not in controls.listed:
        return action
    control = find_control(controls.listed[action], controls)
    return control.group if control.group == "pronouns" else control.name


@cache
def _substitutions(controls: ControlSet) -> tuple[NDArray[np.bool_], Ints]:
    """Which actions are of one kind, (actions, actions), and the factor of each one's cost, (actions,)."""
    kinds = np.array([_kind(action, controls) for action in actions_of(controls).words])
    return kinds[:, None] == kinds, 1 + np.isin(kinds, _RISKY)


class Hints:
    """`gaps` has the source's words in each gap of all frames, and `places` each row's first gap."""

    def __init__(
        self, gaps: Sequence[Sequence[str]], places: Ints, costs: EditCosts, controls: ControlSet
    ) -> None:
        ids = actions_of(controls).ids
        self._same_kind, risks = _substitutions(controls)
        # Each gap's words end with a shift, which no word is of a kind with.
        self._words = np.array([action for gap in gaps for action in (*map(ids.__getitem__, gap), SHIFT)])
        self._ends = np.cumsum([len(gap) + 1 for gap in gaps]) - 1
        self._starts = self._ends - [len(gap) for gap in gaps]
        self._pointers = self._starts[places]
        self._delete = costs.delete
        self._costs = np.where(self._same_kind, costs.substitute * risks, costs.insert).astype(np.float32)
        np.fill_diagonal(self._costs, 0)

    def writing(self) -> Floats:
        """The cost of each word, (rows, actions)."""
        costs: Floats = self._costs[self._words[self._pointers]]
        return costs

    def leaving(self, places: Ints) -> Floats:
        """The cost of leaving the gap, (rows,)."""
        costs: Floats = (self._delete * (self._ends[places] - self._pointers)).astype(np.float32)
        return costs

    def advance(self, parents: Ints, actions: Ints, places: Ints) -> None:
        """`places` are the new rows' gaps, and a shift among `actions` has just entered its gap."""
        pointers = self._pointers[parents]
        self._pointers = np.where(
            actions == SHIFT, self._starts[places], pointers + self._same_kind[self._words[pointers], actions]
        )
