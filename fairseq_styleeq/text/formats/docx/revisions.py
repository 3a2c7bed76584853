"""The words that a rewrite keeps, deletes and inserts in each run."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from fairseq_styleeq.text.edits import Change, changes
from fairseq_styleeq.text.formats.docx.texts import Line
from fairseq_styleeq.text.sentences import split_sentences

_MARGINS = re.compile(r"(\s*)(.*\S|)(\s*)", re.DOTALL)
# Comparing words takes time in the cube of their number, so only about this many sentences are taken at once.
_SENTENCES_AT_ONCE = 4
# The words on each side of a sentence's start by which that place is found in the rewrite.
_BORDER_WORDS = 4


class Piece(NamedTuple):
    """Some text, and the name of the revision that it is in, if any."""

    text: str
    revision: Literal["del", "ins"] | None = None


def revised(line: Line, new: Sequence[str]) -> list[list[Piece]]:
    """The pieces of each text in `line`, which has become `new`. A word in several runs is still one word."""
    seams = [at for at in range(1, len(line)) if not line[at].continues(line[at - 1])]
    return [
        pieces
        for first, last in pairwise([0, *seams, len(line)])
        for pieces in _shared_out([text.text for text in line[first:last]], "".join(new[first:last]))
    ]


def _shared_out(texts: Sequence[str], new: str) -> list[list[Piece]]:
    """Each text keeps its own characters, and an insertion follows the character before it."""
    pieces: list[list[Piece]] = [[] for _ in texts]
    index, room = 0, len(texts[0])
    for text, revision in _pieces("".join(texts), new):
        if revision == "ins":
            pieces[index].append(Piece(text, revision))
            continue
        taken = 0
        while taken < len(text):
            if not room:
                index += 1
                room = len(texts[index])
            share = text[taken : taken + room]
            pieces[index].append(Piece(share, revision))
            taken, room = taken + len(share), room - len(share)
    return pieces


def _pieces(old: str, new: str) -> Iterator[Piece]:
    pairs = filter(any, _pairs(old, new))
    for is_kept, group in groupby(pairs, key=lambda pair: pair[0] == pair[1]):
        before, after = map("".join, zip(*group, strict=True))
        pieces = [Piece(before)] if is_kept else [Piece(before, "del"), Piece(after, "ins")]
        yield from (piece for piece in pieces if piece.text)


def _pairs(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Both texts, cut where they correspond."""
    before, after = _sentences(old), _sentences(new)
    for kind, first, last, new_first, new_last in SequenceMatcher(None, before, after).get_opcodes():
        if kind == "equal":
            yield from zip(before[first:last], after[new_first:new_last], strict=True)
        else:
            yield from _changed_pairs(before[first:last], after[new_first:new_last])


def _changed_pairs(before: list[str], after: list[str]) -> Iterator[tuple[str, str]]:
    """Sentences may have been split or joined, so the middle of one text is looked for in the other."""
    if min(len(before), len(after)) <= _SENTENCES_AT_ONCE:
        yield from _word_pairs("".join(before), "".join(after))
        return
    middle = len(before) // 2
    border, reach = _border(before, middle), abs(len(after) - len(before)) + _SENTENCES_AT_ONCE
    cut = max(
        range(max(1, middle - reach), min(len(after), middle + reach)),
        key=lambda at: (len(border & _border(after, at)), -abs(at - len(after) // 2)),
    )
    yield from _changed_pairs(before[:middle], after[:cut])
    yield from _changed_pairs(before[middle:], after[cut:])


def _border(sentences: list[str], at: int) -> set[str]:
    return {*sentences[at - 1].split()[-_BORDER_WORDS:], *sentences[at].split()[:_BORDER_WORDS]}


def _sentences(text: str) -> list[str]:
    starts = [start for start, _ in split_sentences(text)[1:]]
    return [text[start:end] for start, end in pairwise([0, *starts, len(text)])]


def _word_pairs(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Both texts, cut at the edges of each change. The spaces next to one are compared on their own."""
    position = new_position = 0
    for start, end, new_start, new_end in [*_phrases(old, new), (len(old), len(old), len(new), len(new))]:
        between = (old[position:start], new[new_position:new_start])
        yield from zip(*(_MARGINS.findall(text)[0] for text in between), strict=True)
        yield old[start:end], new[new_start:new_end]
        position, new_position = end, new_end


def _phrases(old: str, new: str) -> list[Change]:
    """Changes with only a space between them are one, to be accepted or rejected together."""
    phrases: list[Change] = []
    for change in changes(old, new):
        if phrases and not old[phrases[-1].end : change.start].strip():
            phrases[-1] = phrases[-1]._replace(end=change.end, new_end=change.new_end)
        else:
            phrases.append(change)
    return phrases
