"""Web pages. Only the text of paragraphs changes; the parser's own spelling of the page is never written."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from html import escape, unescape
from html.entities import codepoint2name
from itertools import pairwise

from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.text.formats.entities import literals_between, references
from fairseq_styleeq.text.formats.html_elements import BLOCKS, Element, OpenElements, Scanner
from fairseq_styleeq.text.formats.markdown_blocks import front_matter_length
from fairseq_styleeq.text.passages import Mark, Passage, Role, Span, merge_spans
from fairseq_styleeq.text.typography import Typography

#: A page is read whole, with about 300 bytes for each tag.
MAX_PAGE_CHARACTERS = 50_000_000

# The typography of a page is that of its first paragraphs.
_SAMPLE_RUNS = 1000
_TAG_START = re.compile(r"<[A-Za-z/!?]")


@dataclass
class _Run:
    """The text and the inline markup since the last block's tag. Places count from the start of the page."""

    start: int
    marks: list[Mark] = field(default_factory=list)
    protected: list[Span] = field(default_factory=list)
    has_prose: bool = False


def read_html(pieces: Iterable[str], *, whole: bool = False) -> Iterator[Passage]:
    """Each paragraph, item or other run of text between the tags of blocks."""
    page = ""
    for piece in pieces:
        page += piece
        if len(page) > MAX_PAGE_CHARACTERS:
            raise StyleEQError(f"the page has over {MAX_PAGE_CHARACTERS:,} characters; break it up")
    runs = list(_runs(page))
    texts = (_without_tags(page, run, end) for run, end in runs[:_SAMPLE_RUNS])
    typography, spell = Typography().updated(unescape("\n".join(texts))), _speller(page)
    position = 0
    for run, end in runs:
        raw = page[run.start : end]
        marks = [mark._replace(start=mark.start - run.start, end=mark.end - run.start) for mark in run.marks]
        protected = [(left - run.start, right - run.start) for left, right in run.protected]
        protected = merge_spans(protected + literals_between(raw, marks))
        yield Passage(page[position : run.start])
        yield Passage(raw, True, marks, protected, whole, typography, spell, _TAG_START.findall)
        position = end
    yield Passage(page[position:])


def _runs(page: str) -> Iterator[tuple[_Run, int]]:
    """The runs that have prose, each with its end."""
    events = Scanner(page, front_matter_length(page)).events
    elements = OpenElements()
    run = _Run(events[0].start)
    for (start, kind, name), (end, _, _) in pairwise(events):
        outer = elements.innermost
        if kind == "opens":
            elements.open(name, page[start:end])
        elif kind == "closes":
            elements.close(name)
        inner = elements.innermost
        if name in BLOCKS and not (outer.unseen and inner.unseen):
            if run.has_prose:
                yield run, start
            run = _Run(end)
        elif kind == "text" and not inner.unseen:
            run.marks += references(page, start, end)
            has_words = bool(page[start:end].strip())
            run.has_prose |= has_words and not inner.kept
            if has_words and inner.kept:
                run.protected.append((start, end))
        else:
            run.marks.append(Mark(start, end, _role(kind, name, outer, inner)))
        # Kept text is protected from its first word to the end of the outermost element that keeps it.
        if inner.kept and run.protected and run.protected[-1][1] == start:
            run.protected[-1] = (run.protected[-1][0], end)
    if run.has_prose:
        yield run, events[-1].start


def _role(kind: str, name: str, outer: Element, inner: Element) -> Role:
    """What a tag is to the words around it, given the innermost elements before and after it."""
    if name == "br":
        return Role.BREAK
    if name == "wbr" or (outer.kept and inner.kept):
        return Role.SEAM
    if outer is inner:
        return Role.OBJECT
    return Role.OPENS if kind == "opens" else Role.CLOSES


def _without_tags(page: str, run: _Run, end: int) -> str:
    tags = [mark for mark in run.marks if page[mark.start] != "&"]
    starts, ends = [run.start, *(tag.end for tag in tags)], [*(tag.start for tag in tags), end]
    return "".join(page[left:right] for left, right in zip(starts, ends, strict=True))


def _speller(page: str) -> Callable[[str], str]:
    """A character that is new to the page is written as a reference, which any charset can hold."""
    present = set(page)

    def spell(character: re.Match[str]) -> str:
        code = ord(character[0])
        return character[0] if character[0] in present else f"&{codepoint2name.get(code, f'#{code}')};"

    return lambda text: re.sub("[^\0-\x7f]", spell, escape(text, quote=False))
