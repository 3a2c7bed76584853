"""Plain text and Markdown as a stream of passages.

One reader serves both, since a pipe does not say which it carries and plain text has lists, rules and
`_italics_` too. Only indentation differs: it means code in Markdown, and nothing in a plain text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate, chain

from fairseq_styleeq.text.formats.embedded import read_around_data
from fairseq_styleeq.text.formats.lines import LINE, check_length, split_lines
from fairseq_styleeq.text.formats.markdown_blocks import Paragraph, find_paragraphs, front_matter_length
from fairseq_styleeq.text.formats.markdown_inline import inline_markup
from fairseq_styleeq.text.formats.markdown_structure import line_structure, markdown_structure
from fairseq_styleeq.text.gutenberg import END_MARKER, START_MARKER
from fairseq_styleeq.text.passages import Mark, Passage, Role
from fairseq_styleeq.text.typography import Typography

_CHUNK_CHARACTERS = 1 << 16
# A formula or a template is one only if it closes, so this much of what follows a block is read with it.
_LOOKAHEAD_CHARACTERS = 1 << 14

_LINE_PREFIX = re.compile(r"\s*(?:(?:[-*+•>]|#{1,6}|\d{1,3}[.)])\s+)*")
_LABEL = re.compile(r"\[[ xX]\]\s+|[•◦▪]\s+")
_SENTENCE_END = re.compile(r"[.?!][\"'”’)*_]*\s*$")
_PUNCTUATED = re.compile(r"[.?!,;:…—-][\"'”’)\]*_]*$")
_NUMBERED_HEADING = re.compile(r"(?i:chapter|book|part|volume|section|act|scene) (?:\d+|[IVXLC]+)(?:[.:]|$)")
_COLUMNS = re.compile(r"\w(?: {3,}|\t+)\w|^\s*(?:\||\+[-=])")
_CODE = re.compile(r"[=;{}]\s*$|\w\(.*\)| = |^\s*[$#>]", re.MULTILINE)


def read_passages(pieces: Iterable[str], *, markdown: bool | None = None) -> Iterator[Passage]:
    """Split a text that comes in pieces. If `markdown` is None, indented blocks go by their looks."""
    return read_around_data(partial(_read_blocks, markdown=markdown), pieces)


def read_lines(pieces: Iterable[str]) -> Iterator[Passage]:
    """Make each line, a blank one too, a unit that owes nothing to its neighbours. Only CR and LF end one."""
    return read_around_data(_read_lines, pieces)


def _read_blocks(pieces: Iterable[str], *, markdown: bool | None) -> Iterator[Passage]:
    lines = split_lines(pieces)
    chunk = _take(lines, _CHUNK_CHARACTERS)
    head = "".join(chunk)
    marker = START_MARKER.search(head)
    if count := len(LINE.findall(head[: marker.end() if marker else front_matter_length(head)])):
        yield Passage("".join(chunk[:count]))
        chunk = chunk[count:]
    typography = Typography().updated("".join(chunk))
    footer: list[str] = []
    lines = chain(chunk, lines)
    body = _until_footer(lines, footer)
    held: list[str] = []
    while True:
        size = sum(map(len, held))
        check_length(size, "block of code, table or paragraph without a sentence end")
        fresh = _take(body, max(_CHUNK_CHARACTERS, size))
        chunk = held + fresh
        final = sum(map(len, fresh)) < max(_CHUNK_CHARACTERS, size)
        paragraphs, blocks = find_paragraphs(chunk, markdown)
        cut = len(chunk) if final else _cut_between(chunk, blocks) or _cut_in_paragraph(chunk, paragraphs)
        yield from _passages(chunk[:cut], paragraphs, markdown, typography, final=final)
        held = chunk[cut:]
        if final:
            break
    for line in chain(footer, lines):
        yield Passage(line)


def _read_lines(pieces: Iterable[str]) -> Iterator[Passage]:
    for line in split_lines(pieces):
        text = line.rstrip("\r\n")
        start = _matched_length(_LINE_PREFIX, text)
        marks, protected = inline_markup(text[start:])
        if start:
            yield Passage(text[:start])
        yield Passage(text[start:], True, marks, protected, whole=True, structure=line_structure)
        yield Passage(line[len(text) :])


def _take(lines: Iterator[str], size: int) -> list[str]:
    taken = []
    for line in lines:
        taken.append(line)
        size -= len(line)
        if size <= 0:
            break
    return taken


def _until_footer(lines: Iterator[str], footer: list[str]) -> Iterator[str]:
    """The lines before Project Gutenberg's licence, whose first line is left in `footer`."""
    for line in lines:
        if END_MARKER.match(line):
            footer.append(line)
            return
        yield line


def _cut_between(lines: list[str], blocks: list[int]) -> int:
    """The start of the last block that leaves enough to look ahead at, or else of the second block."""
    offsets = [0, *accumulate(map(len, lines))]
    later = [block for block in blocks if block] or [0]
    early = (block for block in later if offsets[-1] - offsets[block] >= _LOOKAHEAD_CHARACTERS)
    return max(early, default=later[0])


def _cut_in_paragraph(lines: list[str], paragraphs: list[Paragraph]) -> int:
    """Where to part a text that has no blank lines: after its last line that ends a sentence."""
    if not paragraphs:
        return 0
    first, columns = paragraphs[-1]
    numbers = reversed(range(first, first + len(columns)))
    return next((number + 1 for number in numbers if _SENTENCE_END.search(lines[number][-20:])), first)


def _passages(
    lines: list[str],
    paragraphs: list[Paragraph],
    markdown: bool | None,
    typography: Typography,
    *,
    final: bool,
) -> Iterator[Passage]:
    text = "".join(lines)
    offsets = [0, *accumulate(map(len, lines))]
    position = 0
    for paragraph in paragraphs:
        numbers = range(paragraph.line, min(len(lines), paragraph.line + len(paragraph.columns)))
        own = lines[numbers.start : numbers.stop]
        is_last = final and paragraph is paragraphs[-1]
        if not own or not _is_prose(own, markdown, is_last=is_last):
            continue
        starts = [
            offsets[number] + column for number, column in zip(numbers, paragraph.columns, strict=False)
        ]
        ends = [offsets[number] + len(lines[number].rstrip()) for number in numbers]
        start = starts[0] + _matched_length(_LABEL, text[starts[0] : ends[0]])
        raw = text[start : ends[-1]]
        breaks = [
            _line_break(raw, end - start, following - start)
            for end, following in zip(ends, starts[1:], strict=False)
        ]
        yield Passage(text[position:start])
        yield _prose(raw, breaks, typography, markdown=markdown)
        position = ends[-1]
    yield Passage(text[position:])


def _line_break(raw: str, start: int, end: int) -> Mark:
    """What lies between two lines' texts. Two spaces make it a hard break, as does a backslash before it."""
    escaped = raw.endswith("\\", 0, start) and not raw.endswith("\\\\", 0, start)
    return Mark(start - escaped, end, Role.BREAK if escaped or raw.startswith("  ", start) else Role.SPACE)


def _prose(raw: str, breaks: list[Mark], typography: Typography, *, markdown: bool | None) -> Passage:
    unquoted = re.sub(r"(?<=[\r\n])[ \t>]+", lambda prefix: " " * len(prefix[0]), raw)
    marks, protected = inline_markup(unquoted, markdown=markdown)
    if marks:  # A line may also break inside markup, such as a link's address.
        marks = sorted(breaks + marks, key=lambda mark: mark.start)
        breaks = marks[:1]
        for mark in marks[1:]:
            if mark.start >= breaks[-1].end:
                breaks.append(mark)
    return Passage(raw, True, breaks, protected, typography=typography, structure=markdown_structure)


def _is_prose(lines: list[str], markdown: bool | None, *, is_last: bool) -> bool:
    """Tell prose from the headings, tables and code that no syntax marks as such."""
    first = lines[0].strip()
    if first.startswith(("$$", "Produced by ")):
        return False
    if len(lines) > 1 and all(_COLUMNS.search(line) for line in lines):
        return False
    if markdown is None and all(line.startswith(("    ", "\t")) for line in lines):
        block = "".join(lines).rstrip()
        if not _LINE_PREFIX.fullmatch(first[:2]) and not _SENTENCE_END.search(block[-20:]):
            return bool(_PUNCTUATED.search(block[-20:])) and not _CODE.search(block)
    if len(lines) > 1 or is_last or len(first) > 80:
        return True
    if _NUMBERED_HEADING.match(first):
        return False
    in_title_case = not first[:1].islower() and not any(w.islower() and len(w) > 4 for w in first.split())
    capitals = sum(word[0].isupper() for word in first.split())
    return bool(_PUNCTUATED.search(first)) or not in_title_case or 2 * capitals < len(first.split())


def _matched_length(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return len(match[0]) if match else 0
