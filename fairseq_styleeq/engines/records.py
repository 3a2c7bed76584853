"""What an engine is asked, and what it answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from fairseq_styleeq.controls.counting import check_settings
from fairseq_styleeq.errors import StyleEQError, unknown_name

MODES = ("faithful", "free")
KEEPS = ("negation", "pronouns", "dialogue")
MAX_ALTERNATIVES = 64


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


@dataclass(frozen=True, kw_only=True)
class Request:
    """How to rewrite each sentence.

    `strength` None is the bundle's default. In `counts`, an integer is a count and a string with a sign is a
    change. `siblings` above 0 makes free mode take its counts from that many siblings, as the paper does.
    `choices` asks for the alternatives of each changed wording.
    """

    style: str | None = None
    mode: str = "faithful"
    strength: float | None = None
    counts: Mapping[str, int | str] = field(default_factory=dict)
    keep: frozenset[str] = frozenset()
    keep_words: tuple[str, ...] = ()
    n_best: int = 1
    seed: int = 0
    siblings: int = 0
    choices: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "counts", check_settings(self.counts))
        if self.mode not in MODES:
            raise unknown_name("mode", self.mode, MODES)
        for kind in sorted(self.keep):
            if kind not in KEEPS:
                raise unknown_name("thing to keep", kind, KEEPS)
        if self.strength is not None and not 0 <= self.strength <= 1:
            raise StyleEQError(f"strength is {self.strength}; give a number from 0 to 1")
        if not 1 <= self.n_best <= MAX_ALTERNATIVES:
            raise StyleEQError(f"n-best is {self.n_best}; give a number from 1 to {MAX_ALTERNATIVES}")
        if not 0 <= self.siblings <= MAX_ALTERNATIVES:
            raise StyleEQError(f"siblings is {self.siblings}; give a number from 0 to {MAX_ALTERNATIVES}")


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


class Engine(Protocol):
    """Rewrites plain, single-spaced sentences with one bundle."""

    @property
    def styles(self) -> Mapping[str, Style]: ...

    def rewrite(self, sentences: Sequence[str], request: Request) -> list[Rewrite]: ...
