"""What an engine is asked, and what it proposes. docs/code.md says how to add one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from fairseq_styleeq.engines.records import Choice, Outline, Rewrite
from fairseq_styleeq.engines.request import Request

if TYPE_CHECKING:
    from fairseq_styleeq.search.beam import Floats


class Brief(NamedTuple):
    """A plain, single-spaced sentence, and the counts that its output should have.

    A private-use character stands for each stretch that is not prose, and must come back in its place.
    """

    text: str
    counts: Mapping[str, int] = {}


class Candidate(NamedTuple):
    """An output that the guards have yet to judge."""

    text: str
    choices: tuple[Choice, ...] = ()


#: Gives each brief its candidates, best first. They are read only until enough have passed.
Attempt = Callable[[Sequence[Brief]], Sequence[Iterable[Candidate]]]


class Engine(Protocol):
    """Runs one kind of bundle, which its constructor is given."""

    #: Whether it changes only words that are listed as meaning the same, so that no guard need check them.
    vouches_for_words: bool

    def attempts(self, request: Request) -> Sequence[Attempt]:
        """Ways to propose, in order. Each gets only the sentences that those before it left wanting.

        The style of `request` is spelt as the bundle spells it, and its mode is one that the bundle serves.
        """


class Adjustment(NamedTuple):
    """A plain sentence, and how much is to be added to its count of one control."""

    text: str
    control: str
    amount: int


class Editor(Engine, Protocol):
    """The engine of a bundle that serves the request `edit`. It leaves the style alone."""

    def edit(self, changes: Sequence[Adjustment]) -> Sequence[Iterable[Candidate]]:
        """Candidates that make each change, or a step towards it."""


class Narrator(Engine, Protocol):
    """The engine of a bundle that serves the request `narrate`."""

    def narrate(self, sentences: Sequence[str], narrator: str) -> Sequence[Iterable[Candidate]]:
        """Candidates in which each sentence's first person is `narrator`."""


@runtime_checkable
class Scorer(Protocol):
    """An engine that can tell its styles apart in a sentence."""

    def likelihoods(self, sentences: Sequence[str], style: str) -> Mapping[str, Floats]:
        """The log-probability of each sentence as it stands, for `style` and for each of its rivals."""


class Route(NamedTuple):
    """A request, and how to load the engines that it needs. Its `editors` are tried in turn."""

    request: Request
    engine: Callable[[], Engine] | None = None
    editors: Sequence[Callable[[], Editor]] = ()
    narrator: Callable[[], Narrator] | None = None

    @property
    def is_idle(self) -> bool:
        return not (self.engine or self.editors or self.narrator)


class Composer(Engine, Protocol):
    """The engine of a bundle that serves the request `compose`."""

    def compose(self, outlines: Sequence[Outline]) -> list[Rewrite]: ...
