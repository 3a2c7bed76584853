"""A draft as the moves that lead to it from its source. Most drafts that fail do so by one move.

>>> [(move.old, move.new) for move in find_moves("He saw a ghost.", "He beheld a spectre.")]
[(['saw'], ['beheld']), (['ghost'], ['spectre'])]
"""

from bisect import bisect_left
from typing import NamedTuple

from fairseq_styleeq.text.edits import Change, changes
from fairseq_styleeq.text.tokens import Token, tokenize

#: Stands for what lies beyond either end of a sentence.
_EDGE = "|"
CONTEXT = 2


class Move(NamedTuple):
    """The tokens `old` became `new`. Both are also given in their sentence, with `CONTEXT` on either side."""

    place: Change
    old_phrase: list[str]
    new_phrase: list[str]

    @property
    def old(self) -> list[str]:
        return self.old_phrase[CONTEXT:-CONTEXT]

    @property
    def new(self) -> list[str]:
        return self.new_phrase[CONTEXT:-CONTEXT]


def find_moves(source: str, draft: str) -> list[Move]:
    """In the text's order. A change of letter case is no move. Two with only a comma between are one."""
    old, new = tokenize(source), tokenize(draft)
    places: list[Change] = []
    for place in changes(source, draft):
        if places and source[places[-1].end : place.start].strip() in ("", ","):
            first = places.pop()
            place = place._replace(start=first.start, new_start=first.new_start)
        if source[place.start : place.end].lower() != draft[place.new_start : place.new_end].lower():
            places.append(place)
    return [Move(place, _phrase(old, *place[:2]), _phrase(new, *place[2:])) for place in places]


def _phrase(tokens: list[Token], start: int, end: int) -> list[str]:
    first, last = (bisect_left(tokens, place, key=lambda token: token.start) for place in (start, end))
    padded = [*[_EDGE] * CONTEXT, *(token.norm for token in tokens), *[_EDGE] * CONTEXT]
    return padded[first : last + 2 * CONTEXT]
