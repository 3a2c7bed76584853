"""A document as a run of passages, and the plain view of one that the models read.

Every reader (text, Markdown, DOCX) yields passages whose `raw` texts add up to the document. A `View` strips
a passage of markup and wrapping, and remembers where each character came from, so that edits can be put back.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from fairseq_styleeq.text.sentences import split_sentences
from fairseq_styleeq.text.typography import Typography

Span = tuple[int, int]

# White space other than one plain space, and characters that are written with more than one code point.
_IRREGULAR = re.compile(r"(?P<space>\s{2,}|[^\S ])|\S[\u0300-\u036f\u00ad\u200b\u2060\ufeff]+")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
_WORD = re.compile(r"\w+")
_LINE_BREAK = re.compile("[\n\r\v\f\x85\u2028\u2029]")


class Role(Enum):
    """What a stretch of markup is to the words around it."""

    OPENS = auto()  # formatting starts here
    CLOSES = auto()  # formatting ends here
    SEAM = auto()  # a boundary that a reader cannot see, which an edit may cross
    SPACE = auto()  # reads as a space: a line break with the next line's `> `


class Mark(NamedTuple):
    """Markup in a passage's raw text."""

    start: int
    end: int
    role: Role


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
    """

    raw: str
    prose: bool = False
    marks: Sequence[Mark] = ()
    protected: Sequence[Span] = ()
    whole: bool = False
    typography: Typography = field(default_factory=Typography)


class View:
    """A passage's single-spaced `text` without markup, and its `protected` spans in that text."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        # Character i is raw[starts[i]:ends[i]]. Markup lies in the room between two characters.
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._openings: dict[int, int] = {}
        self._borders: set[int] = set()
        self._formatted: list[Span] = []
        unclosed: list[int] = []
        self._pieces: list[str] = []
        position = 0
        for mark in passage.marks:
            self._read(position, mark.start)
            position = mark.end
            if mark.role is Role.SPACE:
                self._add(" ", mark.start, mark.end)
            elif mark.role is not Role.SEAM:
                self._borders.add(len(self._starts))
                if mark.role is Role.OPENS:
                    self._openings.setdefault(len(self._starts), mark.start)
                    unclosed.append(len(self._starts))
                elif unclosed:
                    self._formatted.append((unclosed.pop(), len(self._starts)))
        self._read(position, len(passage.raw))
        self.text = "".join(self._pieces)
        self.protected = [
            (bisect_left(self._starts, start), bisect_left(self._starts, end))
            for start, end in passage.protected
        ]

    def sentences(self) -> list[Span]:
        """The units of `text`. None ends inside a protected span."""
        if self.passage.whole:
            end = len(self.text.rstrip())
            return [(min(end, len(self.text) - len(self.text.lstrip())), end)]
        spans: list[Span] = []
        for start, end in split_sentences(self.text):
            if spans and any(left < start < right for left, right in self.protected):
                start = spans.pop()[0]
            spans.append((start, end))
        return spans

    def raw_span(self, span: Span) -> Span:
        """Where `span` of the text lies in the raw passage, with the markup that hugs it."""
        return self._cut(span[0]), self._cut(span[1])

    def harms_markup(self, edit: Edit) -> bool:
        """Whether `edit` crosses a change of formatting, or leaves formatting with nothing in it."""
        if not self._borders or edit.start == edit.end:
            return False
        if not edit.text and edit.start in self._openings and edit.end in self._borders:
            return True
        return any(edit.start < border < edit.end for border in self._borders)

    def moves_formatted(self, edits: Sequence[Edit]) -> bool:
        """Whether `edits` take a word out of its formatting, which would be left on something else."""
        for start, end in self._formatted:
            inside = [edit for edit in edits if start <= edit.start < edit.end <= end]
            removed = {word.lower() for edit in inside for word in _WORD.findall(self.text, *edit[:2])}
            outside = " ".join(edit.text for edit in edits if edit not in inside).lower()
            is_emptied = any(edit[:2] == (start, end) and not _WORD.search(edit.text) for edit in inside)
            if removed and (is_emptied or not removed.isdisjoint(_WORD.findall(outside))):
                return True
        return False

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
            for part in re.split("( )", text):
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

    def _read(self, start: int, end: int) -> None:
        for match in _IRREGULAR.finditer(self.passage.raw, start, end):
            self._copy(start, match.start())
            start = match.end()
            plain = " " if match["space"] else unicodedata.normalize("NFC", match[0].translate(_INVISIBLE))
            if len(plain) == 1:
                self._add(plain, match.start(), start)
            else:
                self._copy(match.start(), start)
        self._copy(start, end)

    def _copy(self, start: int, end: int) -> None:
        if start < end and self.passage.raw[start] == " ":
            self._add(" ", start, start + 1)
            start += 1
        if start < end:
            self._pieces.append(self.passage.raw[start:end])
            self._starts += range(start, end)
            self._ends += range(start + 1, end + 1)

    def _add(self, character: str, start: int, end: int) -> None:
        if character == " " and self._pieces and self._pieces[-1][-1] == " ":
            return  # Spaces on both sides of markup read as one; the second stays with the markup.
        self._pieces.append(character)
        self._starts.append(start)
        self._ends.append(end)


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
