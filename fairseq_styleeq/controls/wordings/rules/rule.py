"""How a rule is declared, and how it builds its slots."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from fairseq_styleeq.controls.wordings.sentence import TaggedSentence
from fairseq_styleeq.controls.wordings.slots import Pieces, Slot, Wording


class Alternation(NamedTuple):
    """What a rule finds: ways to word the tokens ``start:end``.

    Attributes:
        options: Pieces by the name of the option. The sentence has the first one that spells its words.
        barred: Options that count in training but are not safe to write here.
        case: Which of the rule's cases this is; each case is learned apart.
        doubtful: Options that are written only where the model finds them likely.
    """

    start: int
    end: int
    options: Mapping[str, Pieces]
    barred: Collection[str] = ()
    case: str = ""
    doubtful: Collection[str] = ()


Finder = Callable[[TaggedSentence, int], Alternation | None]


def _key(name: str, case: str, option: str) -> str:
    return f"{name}/{case}:{option}" if case else f"{name}:{option}"


@lru_cache(maxsize=1 << 13)
def _wording(name: str, case: str, option: str, pieces: Pieces, writable: bool, doubtful: bool) -> Wording:
    return Wording(_key(name, case, option), pieces, writable, doubtful)


class Rule(NamedTuple):
    """A finder, the words or Penn tags at which it is tried, and the options and cases that it may return."""

    name: str
    triggers: frozenset[str]
    options: tuple[str, ...]
    cases: tuple[str, ...]
    find: Finder

    @property
    def keys(self) -> list[str]:
        return [_key(self.name, case, option) for case in self.cases for option in self.options]

    def slot(self, choice: Alternation, sentence: TaggedSentence, *, open_only: bool) -> Slot | None:
        """Return the slot for `choice`, or None if the sentence has none of its options.

        With `open_only`, also None if all other options are barred.
        """
        start, end, options, barred, case, doubtful = choice
        words = sentence.words
        present = words[start:end]
        for current, (own, pieces) in enumerate(options.items()):
            if len(pieces) == len(present) and present == [
                words[p] if isinstance(p, int) else p for p in pieces
            ]:
                if open_only and not options.keys() - barred - {own}:
                    return None
                wordings = [
                    _wording(self.name, case, name, way, name == own or name not in barred, name in doubtful)
                    for name, way in options.items()
                ]
                return Slot(start, end, tuple(wordings), current) if len(wordings) > 1 else None
        return None


def rule(
    *, at: Iterable[str], options: Iterable[str], cases: Iterable[str] = ("",), name: str = ""
) -> Callable[[Finder], Rule]:
    """Turn a finder into a rule that is tried wherever a word or tag of `at` stands.

    Its keys begin with the finder's name, or with `name` where two finders share their keys.
    """

    def declare(find: Finder) -> Rule:
        return Rule(name or find.__name__, frozenset(at), tuple(options), tuple(sorted(cases)), find)

    return declare
