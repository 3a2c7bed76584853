"""Plain text and Markdown as a stream of passages.

One reader serves both, since a pipe does not say which it carries and plain text has lists, rules and
`_italics_` too. Only indentation differs: it means code in Markdown, and nothing in a plain text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.inline import inline_markup
from fairseq_styleeq.text.gutenberg import END_MARKER, START_MARKER
from fairseq_styleeq.text.passages import Mark, Passage, Role
from fairseq_styleeq.text.typography import Typography

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_BLOCK_CHARACTERS = 1_000_000
_CHUNK_CHARACTERS = 1 << 16

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_BLOCK_SYNTAX = re.compile(r"^(?: {4}| *(?:[\t#>*+=|<\[_-]|```|~~~|\d+[.)]\s))|\|", re.MULTILINE)
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)\s*^[\w-]+ ?[:=].*?^(?:\1|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE
)
_LINE_PREFIX = re.compile(r"\s*(?:(?:[-*+•>]|#{1,6}|\d{1,3}[.)])\s+)*")
_LABEL = re.compile(r"\[[ xX]\]\s+|\[\^[^\]\s]+\]:\s+|[•◦▪]\s+")
_SENTENCE_END = re.compile(r"[.?!][\"'”’)*_]*\s*$")
_PUNCTUATED = re.compile(r"[.?!,;:…—-][\"'”’)\]*_]*$")
_NUMBERED_HEADING = re.compile(r"(?i:chapter|book|part|volume|section|act|scene) (?:\d+|[IVXLC]+)(?:[.:]|$)")
_COLUMNS = re.compile(r"\w(?: {3,}|\t+)\w|^\s*(?:\||\+[-=])")
_CODE = re.compile(r"[=;{}]\s*$|\w\(.*\)| = |^\s*[$#>]", re.MULTILINE)


class _Paragraph(NamedTuple):
    """The number of a paragraph's first line, and the column where the text starts on each line."""

    line: int
    columns: list[int]


def read_passages(pieces: Iterable[str], *, markdown: bool | None = None) -> Iterator[Passage]:
    """Split a text that comes in pieces. If `markdown` is None, indented blocks go by their looks."""
    lines = split_lines(pieces)
    chunk = _take(lines, _CHUNK_CHARACTERS)
    head = "".join(chunk)
    wrapper = START_MARKER.search(head) or _FRONT_MATTER.match(head)
    if wrapper:
        count = len(_LINE.findall(head[: wrapper.end()]))
        yield Passage("".join(chunk[:count]))
        chunk = chunk[count:]
    typography = Typography().updated("".join(chunk))
    footer: list[str] = []
    lines = chain(chunk, lines)
    body = _until_footer(lines, footer)
    held: list[str] = []
    while True:
        size = sum(map(len, held))
        _check_length(size, "block of code, table or paragraph without a sentence end")
        fresh = _take(body, max(_CHUNK_CHARACTERS, size))
        chunk = held + fresh
        final = sum(map(len, fresh)) < max(_CHUNK_CHARACTERS, size)
        paragraphs, last_block = _paragraphs(chunk, markdown)
        cut = len(chunk) if final else last_block or _cut_in_paragraph(chunk, paragraphs)
        yield from _passages(chunk[:cut], paragraphs, markdown, typography, final=final)
        held = chunk[cut:]
        if final:
            break
    for line in chain(footer, lines):
        yield Passage(line)


def read_lines(pieces: Iterable[str]) -> Iterator[Passage]:
    """Make each line, a blank one too, a unit that owes nothing to its neighbours. Only CR and LF end one."""
    for line in split_lines(pieces):
        text = line.rstrip("\r\n")
        start = _matched_length(_LINE_PREFIX, text)
        marks, protected = inline_markup(text[start:])
        if start:
            yield Passage(text[:start])
        yield Passage(text[start:], True, marks, protected, whole=True)
        yield Passage(line[len(text) :])


def split_lines(pieces: Iterable[str]) -> Iterator[str]:
    """The lines of a text that comes in pieces, each with its line end."""
    rest = ""
    for piece in pieces:
        # The last line may go on in the next piece, if only with the LF of a CRLF.
        *complete, rest = _LINE.findall(rest + piece) or [""]
        _check_length(max(map(len, (rest, *complete))), "line")
        yield from complete
    if rest:
        yield rest


def _check_length(length: int, what: str) -> None:
    if length > MAX_BLOCK_CHARACTERS:
        raise StyleEQError(f"the input has a {what} of over {MAX_BLOCK_CHARACTERS:,} characters; break it up")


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


@cache
def _parser(*, indented_code: bool) -> MarkdownIt:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
    return parser if indented_code else parser.disable("code")


def _paragraphs(lines: list[str], markdown: bool | None) -> tuple[list[_Paragraph], int]:
    """The paragraphs among `lines`, and the last line from which parsing can start afresh."""
    bare = [line.rstrip("\r\n") if line.strip() else "" for line in lines]
    if markdown is False:  # In a plain text, a row of tildes parts two scenes.
        bare = [line if line.strip("~ ") else "" for line in bare]
    source = "\n".join(bare)
    paragraphs: list[_Paragraph] = []
    if not _BLOCK_SYNTAX.search(source):  # Most prose needs no parser, nor the time that importing one takes.
        for number, line in enumerate(bare):
            if line and (number == 0 or not bare[number - 1]):
                paragraphs.append(_Paragraph(number, []))
            if line:
                paragraphs[-1].columns.append(len(line) - len(line.lstrip()))
        return paragraphs, paragraphs[-1].line if paragraphs else len(lines)

    tokens = _parser(indented_code=bool(markdown)).parse(source)
    last_block = 0 if tokens else len(lines)
    for index, token in enumerate(tokens):
        if token.map and token.level == (token.type == "list_item_open"):
            last_block = token.map[0]
        if token.map and token.type == "paragraph_open":
            contents = zip(
                bare[token.map[0] : token.map[1]], tokens[index + 1].content.split("\n"), strict=False
            )
            columns = [len(line.rstrip()) - len(content.strip()) for line, content in contents]
            paragraphs.append(_Paragraph(token.map[0], columns))
    return paragraphs, last_block


def _cut_in_paragraph(lines: list[str], paragraphs: list[_Paragraph]) -> int:
    """Where to part a text that has no blank lines: after its last line that ends a sentence."""
    if not paragraphs:
        return 0
    first, columns = paragraphs[-1]
    numbers = reversed(range(first, first + len(columns)))
    return next((number + 1 for number in numbers if _SENTENCE_END.search(lines[number][-20:])), first)


def _passages(
    lines: list[str],
    paragraphs: list[_Paragraph],
    markdown: bool | None,
    typography: Typography,
    *,
    final: bool,
) -> Iterator[Passage]:
    text = "".join(lines)
    offsets = [0]
    for line in lines:
        offsets.append(offsets[-1] + len(line))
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
        breaks = [
            Mark(end - (text[end - 1] == "\\") - start, following - start, Role.SPACE)
            for end, following in zip(ends, starts[1:], strict=False)
        ]
        yield Passage(text[position:start])
        yield _prose(text[start : ends[-1]], breaks, typography)
        position = ends[-1]
    yield Passage(text[position:])


def _prose(raw: str, breaks: list[Mark], typography: Typography) -> Passage:
    marks, protected = inline_markup(raw)
    if marks:  # A line may also break inside markup, such as a link's address.
        marks = sorted(marks + breaks, key=lambda mark: mark.start)
        breaks = marks[:1]
        for mark in marks[1:]:
            if mark.start >= breaks[-1].end:
                breaks.append(mark)
    return Passage(raw, True, breaks, protected, typography=typography)


def _is_prose(lines: list[str], markdown: bool | None, *, is_last: bool) -> bool:
    """Tell prose from the headings, tables and code that no syntax marks as such."""
    first = lines[0].strip()
    if first.startswith(("$$", "Produced by ", ":::", "[!")):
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
