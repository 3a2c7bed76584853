"""What a request asks of each sentence's counts: `--set` an exact one, and `--max` an upper limit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fairseq_styleeq.controls.counting import resolve_settings
from fairseq_styleeq.engines.request import Request


class Goal(NamedTuple):
    """`target` is None for a change to a count that cannot be taken, for want of a parser."""

    name: str
    target: int | None
    is_limit: bool

    def change_needed(self, counts: Mapping[str, int]) -> int | None:
        """What must be added to a sentence with `counts`, or None if there is no telling."""
        if self.target is None or self.name not in counts:
            return None
        change = self.target - counts[self.name]
        return min(change, 0) if self.is_limit else change

    def is_met(self, counts: Mapping[str, int]) -> bool:
        return self.change_needed(counts) == 0


def goals_of(request: Request, source: Mapping[str, int]) -> list[Goal]:
    """For a sentence with the counts `source`. A change stops at zero. Limits come last, so they hold."""
    exact = {name: max(count, 0) for name, count in resolve_settings(request.counts, source).items()}
    return [
        *(Goal(name, exact.get(name), is_limit=False) for name in request.counts),
        *(Goal(name, count, is_limit=True) for name, count in request.limits.items()),
    ]


def unmet_goals(goals: Sequence[Goal], counts: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(goal.name for goal in goals if not goal.is_met(counts)))
