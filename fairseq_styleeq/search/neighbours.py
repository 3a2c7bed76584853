"""Which tokens may stand next to which, as a table of penalties.

The penalty is large but finite: a rule gives way when a count cannot be met otherwise, so no search
dead-ends.
"""

from functools import lru_cache

import numpy as np

from fairseq_styleeq.controls.wordlists import BUILT_IN, find_control
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.search.stepping import actions_of
from fairseq_styleeq.text.tokens import CLITICS, CLOSERS, NT_STEMS, OPENERS, STOPS, is_word

PENALTY = -15.0
_BUILT_IN = actions_of(BUILT_IN)

#: A word on a built-in list is its own kind. These are the kinds of other tokens, and of a sentence's ends.
WORD, TAKES_NT, NEEDS_NT, APOSTROPHE_S, OPENER, CLOSER, STOP, SIGN, EDGE = range(
    len(_BUILT_IN.words), len(_BUILT_IN.words) + 9
)

_KINDS = (
    dict.fromkeys(NT_STEMS, TAKES_NT)
    | dict.fromkeys(("ai", "sha"), NEEDS_NT)
    | dict.fromkeys(OPENERS, OPENER)
    | dict.fromkeys(CLOSERS, CLOSER)
    | dict.fromkeys(STOPS, STOP)
    | {"'s": APOSTROPHE_S}
    | _BUILT_IN.ids
)


@lru_cache(maxsize=1 << 14)
def kind_of(norm: str) -> int:
    return _KINDS.get(norm, WORD if is_word(norm) else SIGN)


def _kinds(words: str) -> list[int]:
    return [kind_of(word) for word in words.split()]


def _penalties() -> Floats:
    table = np.zeros((EDGE + 1, EDGE + 1), np.float32)
    everything = list(range(EDGE + 1))
    marks = [kind_of(mark) for mark in find_control("punctuation").words]
    pauses = _kinds(", ; : --")
    clitics = [kind_of(clitic) for clitic in CLITICS]
    not_words = [*marks, OPENER, CLOSER, STOP, SIGN, EDGE]

    def bar(left: list[int], right: list[int]) -> None:
        table[np.ix_(left, right)] = PENALTY

    def but(allowed: list[int]) -> list[int]:
        return [kind for kind in everything if kind not in allowed]

    for word, action in _BUILT_IN.ids.items():
        if word != "had":
            bar([action], [action])
    bar([*marks, OPENER, EDGE], _kinds(", ; :"))
    bar([*marks, EDGE], _kinds("--"))
    bar(_kinds(", ; : ("), [STOP, EDGE])
    bar(_kinds("("), [CLOSER])
    bar(_kinds("and or nor but"), [*_kinds("; : and or nor but"), CLOSER, STOP, EDGE])
    bar(_kinds("a an the my your our their thy"), [*pauses, *_kinds("a an the"), CLOSER, STOP, EDGE])
    bar([*not_words, *clitics], clitics)
    bar(but([kind_of(stem) for stem in NT_STEMS]), _kinds("n't"))
    bar(_kinds("ca wo ai"), but(_kinds("n't")))
    bar(but(_kinds("i")), _kinds("'m"))
    return table


#: The penalty for a token of one kind (row) before a token of another (column).
PENALTIES = _penalties()
