"""What the critic looks up about a move: its words, its neighbours, and the phrases that it makes."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.engines.guards.terms import GRAMMAR, term_of
from fairseq_styleeq.engines.rewriter.moves import CONTEXT, Move, find_moves
from fairseq_styleeq.text.tokens import is_word, words

#: Signs are millions, so each is known only by its place in a table of this size.
TABLE_SIZE = 1 << 24
_ENDING = re.compile("(?:ing|ed|eth|est|ly|s)$")


class Signs(NamedTuple):
    """`places` has, for each kind of sign, the places of those that `move` shows.

    `sizes` says how many tokens the move takes and gives, how many terms it loses and gains, and the like.
    """

    move: Move
    places: list[list[int]]
    sizes: list[int]


def read_signs(style: str, source: str, draft: str) -> list[Signs]:
    """Those of each move from `source` to `draft`."""
    before, after = (Counter(map(term_of, words(text))) for text in (source, draft))
    fewer, more = before - after, after - before
    moves, found = find_moves(source, draft), []
    names = ["", *(f"{move.old} {move.new}" for move in moves), ""]
    for at, move in enumerate(moves):
        lost = [term for term in map(term_of, move.old) if term in fewer]
        gained = [term for term in map(term_of, move.new) if term in more]
        kinds = [
            *_of_wording(style, move),
            *_of_terms(lost, gained),
            *_of_syntax(move),
            # One move may call for another, as "so that he wins" does in "that he may win".
            [names[at] + names[at + 1]],
            [names[at + 1] + names[at + 2]],
        ]
        places = [
            [crc32(sign.encode(), number) % TABLE_SIZE for sign in signs]
            for number, signs in enumerate(kinds)
        ]
        said_again = [term for term in _content(gained) if term in before]
        parts = (
            move.old,
            move.new,
            lost,
            gained,
            _content(lost),
            _content(gained),
            said_again,
            before,
            moves,
        )
        found.append(Signs(move, places, list(map(len, parts))))
    return found


def _of_wording(style: str, move: Move) -> list[list[str]]:
    old, new = " ".join(move.old), " ".join(move.new)
    return [
        [f"{style} {old} > {new}"],
        [f"{old} > {new}"],
        [f"{move.old_phrase[CONTEXT - 1]} {old} > {new}"],
        [f"{old} > {new} {move.old_phrase[-CONTEXT]}"],
        [old],
        [f"{style} {new}"],
        [f"{style} {word}" for word in move.new],
        move.new,
        _runs(move.old_phrase[1:-1], 2),
        _runs(move.new_phrase[1:-1], 2),
        _runs(move.new_phrase, 3),
    ]


def _of_terms(lost: list[str], gained: list[str]) -> list[list[str]]:
    exchanges = [f"{old} > {new}" for old in _content(lost) or [""] for new in _content(gained) or [""]]
    return [[f"{lost} > {gained}"], exchanges, lost]


def _of_syntax(move: Move) -> list[list[str]]:
    old, new = ([*map(_class, phrase)] for phrase in (move.old_phrase, move.new_phrase))
    return [
        [f"{old[CONTEXT:-CONTEXT]} > {new[CONTEXT:-CONTEXT]}"],
        [f"{old[1:-1]} > {new[1:-1]}"],
        _runs(new, 3),
        _runs(new, 4),
    ]


def _content(terms: Sequence[str]) -> list[str]:
    return [term for term in terms if is_word(term) and term not in GRAMMAR]


@lru_cache(maxsize=1 << 15)
def _class(norm: str) -> str:
    """A small word or a mark is a class of its own, and any other word is known by its ending."""
    if norm in LISTED or term_of(norm) in GRAMMAR or not is_word(norm):
        return norm
    return f"-{ending[0]}" if (ending := _ENDING.search(norm)) else "-"


def _runs(tokens: Sequence[str], length: int) -> list[str]:
    return [" ".join(tokens[start : start + length]) for start in range(len(tokens) - length + 1)]
