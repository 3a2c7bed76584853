"""The records that users get: styles, and rewritten sentences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Style:
    """A named way of writing that a model knows.

    `rates` gives each control's mean count per 100 tokens, and `usual` the 10th and 90th percentile of that
    rate over the style's sentences.
    """

    name: str
    description: str = ""
    rates: Mapping[str, float] = field(default_factory=dict)
    usual: Mapping[str, Sequence[float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Choice:
    """Other wordings for the characters `start` to `end` of an output, best first."""

    start: int
    end: int
    wordings: tuple[str, ...]


@dataclass(frozen=True)
class Rewrite:
    """One rewritten sentence.

    `requested` holds the counts that were set, with changes worked out. `counts` are the output's, counted
    afresh, and `unmet` names the requested ones that it misses. `alternatives` are the further `n_best - 1`
    outputs at most.
    """

    source: str
    output: str
    style: str | None
    requested: Mapping[str, int]
    counts: Mapping[str, int]
    unmet: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The record of `styleeq transfer --format jsonl`."""
        return {
            "source": self.source,
            "output": self.output,
            "style": self.style,
            "requested": dict(self.requested),
            "counts": dict(self.counts),
            "unmet": list(self.unmet),
            "alternatives": list(self.alternatives),
        }


@dataclass(frozen=True)
class Outline:
    """What `compose` makes a sentence from. Counts that are left out are the model's to choose."""

    content: Sequence[str]
    counts: Mapping[str, int] = field(default_factory=dict)
    style: str | None = None
