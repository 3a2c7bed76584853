"""A document as a run of passages, and the plain view of one that the models read.

Every format yields passages whose `raw` texts add up to the document. A `View` strips a passage of markup and
wrapping, and remembers where each character came from, so that edits can be put back.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from fairseq_styleeq.text.characters import Characters
from fairseq_styleeq.text.sentences import split_sentences
from fairseq_styleeq.text.typography import Typography

Span = tuple[int, int]

_WORD = re.compile(r"\w+")
_LINE_BREAK = re.compile("[\n\r\v\f\x85\u2028\u2029]")
# How much of its neighbours is read with a sentence: enough to show whether it starts a line.
_CONTEXT_CHARACTERS = 8


class Role(Enum):
    """What a stretch of markup is to the words around it."""

    OPENS = auto()  # formatting starts here
    CLOSES = auto()  # formatting ends here
    SEAM = auto()  # a boundary that a reader cannot see, which an edit may cross
    OBJECT = auto()  # has no text, but a place among the words: a picture, a note's mark, a comment
    SPACE = auto()  # reads as a space: a line break with the next line's `> `
    BREAK = auto()  # reads as a space, which no edit may move: a hard line break
    CHARACTER = auto()  # reads as the mark's `character`: `&rsquo;`, `\*`


class Mark(NamedTuple):
    """Markup in a passage's raw text."""

    start: int
    end: int
    role: Role
    character: str = " "


class Edit(NamedTuple):
    """`text` in place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Passage:
    """A paragraph of `prose`, or else what lies between paragraphs.

    `marks` and `protected` (code, links, addresses) are in order and do not overlap their own kind. A `whole`
    passage is one unit, however many sentences it has. `typography` is that of the document around it.
    `escape` spells new text as the format needs, and `structure` gives what the format would make of a piece
    of raw text besides its words, which no edit may change.
    """

    raw: str
    prose: bool = False
    marks: Sequence[Mark] = ()
    protected: Sequence[Span] = ()
    whole: bool = False
    typography: Typography = field(default_factory=Typography)
    escape: Callable[[str], str] = str
    structure: Callable[[str], object] | None = None


class View:
    """A passage's single-spaced `text` without markup, and its `protected` spans in that text."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        characters = Characters(passage.raw)
        self._starts, self._ends = characters.starts, characters.ends
        self._openings: dict[int, int] = {}
        self._borders: list[int] = []
        self._hard_breaks: list[int] = []
        self._formatted: list[Span] = []
        unclosed: list[int] = []
        position = 0
        for mark in passage.marks:
            characters.read(position, mark.start)
            position = mark.end
            if mark.role in (Role.SPACE, Role.BREAK, Role.CHARACTER):
                characters.add(mark.character, mark.start, mark.end)
            elif mark.role is not Role.SEAM:
                self._borders.append(len(characters))
            if mark.role is Role.BREAK:
                self._hard_breaks.append(len(characters) - 1)
            elif mark.role is Role.OPENS:
                self._openings.setdefault(len(characters), mark.start)
                unclosed.append(len(characters))
            elif mark.role is Role.CLOSES and unclosed:
                self._formatted.append((unclosed.pop(), len(characters)))
        characters.read(position, len(passage.raw))
        self.text = str(characters)
        self.protected = [
            (bisect_left(self._starts, start), bisect_left(self._starts, end))
            for start, end in passage.protected
        ]

    def sentences(self) -> list[Span]:
        """The units of `text`. None ends inside a protected span."""
        return list(self._sentences)

    @cached_property
    def _sentences(self) -> list[Span]:
        if self.passage.whole:
            end = len(self.text.rstrip())
            return [(min(end, len(self.text) - len(self.text.lstrip())), end)]
        spans: list[Span] = []
        for start, end in split_sentences(self.text):
            before = bisect_left(self.protected, (start, 0))
            if spans and before and start < self.protected[before - 1][1]:
                start = spans.pop()[0]
            spans.append((start, end))
        return spans

    def raw_span(self, span: Span) -> Span:
        """Where `span` of the text lies in the raw passage, with the markup that hugs it."""
        return self._cut(span[0]), self._cut(span[1])

    def harms_markup(self, edit: Edit) -> bool:
        """Whether `edit` crosses a change of formatting or a hard break, or empties some formatting."""
        start, end, text = edit
        if start == end:
            return False
        if not text and start in self._openings and _any_within(self._borders, end, end + 1):
            return True
        return _any_within(self._borders, start + 1, end) or _any_within(self._hard_breaks, start, end)

    def spoils_format(self, edits: Sequence[Edit]) -> bool:
        """Whether one sentence's `edits` leave its formatting on other words, or make or unmake any."""
        if not edits:
            return False
        span = self._sentences[bisect_right(self._sentences, (edits[0].start, len(self.text))) - 1]
        edges = self._formatted_by_edge
        formatted = {
            each for _, each in edges[bisect_left(edges, (span[0],)) : bisect_left(edges, (span[1] + 1,))]
        }
        return any(self._moves_out_of(each, edits) for each in formatted) or self._restructures(span, edits)

    @cached_property
    def _formatted_by_edge(self) -> list[tuple[int, Span]]:
        return sorted((edge, each) for each in self._formatted for edge in each)

    def _moves_out_of(self, formatted: Span, edits: Sequence[Edit]) -> bool:
        inside = [edit for edit in edits if formatted[0] <= edit.start < edit.end <= formatted[1]]
        removed = {word.lower() for edit in inside for word in _WORD.findall(self.text, *edit[:2])}
        outside = " ".join(edit.text for edit in edits if edit not in inside).lower()
        is_emptied = any(edit[:2] == formatted and not _WORD.search(edit.text) for edit in inside)
        return bool(removed) and (is_emptied or not removed.isdisjoint(_WORD.findall(outside)))

    def _restructures(self, span: Span, edits: Sequence[Edit]) -> bool:
        raw, structure = self.passage.raw, self.passage.structure
        if structure is None:
            return False
        start, end = self.raw_span(span)
        before, after = raw[max(0, start - _CONTEXT_CHARACTERS) : start], raw[end : end + _CONTEXT_CHARACTERS]
        old, new = (before + self.put_back(span, each) + after for each in ((), edits))
        return structure(old) != structure(new)

    def breaks_line(self, edit: Edit) -> bool:
        """Whether a line ends within `edit`."""
        if edit.start == edit.end:
            return False
        return bool(_LINE_BREAK.search(self.passage.raw, self._starts[edit.start], self._ends[edit.end - 1]))

    def put_back(self, span: Span, edits: Sequence[Edit]) -> str:
        """The raw text of `span` with `edits` made. A displaced line break takes the next space."""
        if not edits:
            return self.passage.raw[slice(*self.raw_span(span))]
        cells: list[str] = []
        spaces: list[int] = []
        breaks: list[tuple[int, str]] = []
        for cell, is_space, lost in self._cells(span, edits):
            if lost:
                breaks.append((len(cells), cell))
                continue
            if is_space:
                spaces.append(len(cells))
            cells.append(cell)
        for place, line_break in breaks:
            if spaces:
                cells[spaces.pop(min(bisect_left(spaces, place), len(spaces) - 1))] = line_break
        return "".join(cells)

    def _cells(self, span: Span, edits: Sequence[Edit]) -> Iterator[tuple[str, bool, bool]]:
        """Pieces of the new raw text, each with whether it is a plain space, and a displaced line break."""
        raw, position = self.passage.raw, span[0]
        displaced = any(map(self.breaks_line, edits))
        for start, end, text in (*edits, Edit(span[1], span[1], "")):
            if displaced:
                for index in range(position, start):
                    cell = raw[self._cut(index) : self._cut(index + 1)]
                    yield cell, cell == " " and not overlaps(index, index + 1, self.protected), False
            else:
                yield raw[self._cut(position) : self._cut(start)], False, False
            if start < end:
                yield raw[self._cut(start) : self._starts[start]], False, False
            for index in range(start, end if displaced else start):
                old = raw[self._starts[index] : self._ends[index]]
                if _LINE_BREAK.search(old):
                    yield old, False, True
            for part in re.split("( )", self.passage.escape(text)):
                yield part, part == " ", False
            for index in range(start, end):
                following = self._starts[index + 1] if index + 1 < end else self._cut(end)
                yield raw[self._ends[index] : following], False, False
            position = end

    def _cut(self, position: int) -> int:
        """The raw offset of a position in the text: after markup that closes there, before any that opens."""
        if position in self._openings:
            return self._openings[position]
        return self._starts[position] if position < len(self._starts) else len(self.passage.raw)


def _any_within(places: Sequence[int], start: int, end: int) -> bool:
    """Whether one of the sorted `places` is at least `start` and less than `end`."""
    return bisect_left(places, start) < bisect_left(places, end)


def overlaps(start: int, end: int, spans: Iterable[Span]) -> bool:
    """Whether the range shares a character with one of `spans`, or is empty and inside one."""
    return any(left < end and start < right for left, right in spans)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """`text` with `edits` made, which are in order and do not overlap."""
    pieces: list[str] = []
    position = 0
    for start, end, new in edits:
        pieces += text[position:start], new
        position = end
    return "".join(pieces) + text[position:]


def merge_spans(spans: Iterable[Span], *, reach: int = 0) -> list[Span]:
    """`spans` in order, those joined that overlap or are at most `reach` apart."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + reach:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged
