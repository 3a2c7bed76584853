"""The paragraphs of a plain text as people write one: wrapped, a paragraph a line, or a sentence a line."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fairseq_styleeq.text.gutenberg import plain_typography, trimmed

#: The columns at which editors and mailers wrap.
_WRAP_WIDTHS = range(30, 133)
#: Text that was edited after it was wrapped has ragged lines, so this share of the width counts as full.
_FULL = 0.8
#: Wrapped prose ends a sentence at least once in so many lines.
_LONGEST_SENTENCE_LINES = 10

_CLOSERS = r"[\"'”’)\]*_ ]*"
_SENTENCE_END = re.compile(rf"[.?!…]{_CLOSERS}(?:\s|$)")
_LINE_END = re.compile(rf"(?:[.?!…\U0001f000-\U0001faff\u2600-\u27bf\ufe0f]|://\S+){_CLOSERS}$")
_PUNCTUATED = re.compile(rf"(?:[.?!:;,]|--){_CLOSERS}$")
_BULLET = re.compile(r"(?:[-*+•◦▪]|\d{1,3}[.)]) +")
_QUOTING = re.compile(r"^(?:> ?)+")
#: A marked heading, a row of a table, or a line of contents.
_LAYOUT = re.compile(r"^#{1,6} |^\|.*\|$|^\+[-=]{2}|(?:\. ?){6}\d+$")
_NUMBERED_HEADING = re.compile(r"(?i:chapter|book|part|section|volume|letter) (?:\d+|[IVXLC]+)(?:[.:]|--|$)")
_EMPHASIS = re.compile(r"(?<![\w/])([*_]{1,3})(?=[^\s*_])(.{1,500}?)(?<=\S)\1(?![\w/])")
_NOTE_MARK = re.compile(r"(?<=\S)\[\d{1,3}\]")


def ordinary_paragraphs(text: str) -> Iterator[str]:
    """All but headings and tables, each paragraph on one line and in plain typography."""
    lines = [_QUOTING.sub("", line.strip()) for line in text.splitlines()]
    lines = [line if any(map(str.isalnum, line)) and not _LAYOUT.search(line) else "" for line in lines]
    width = _wrap_width(lines)
    held: list[str] = []
    for line in [*lines, ""]:
        if held and not (line and _runs_on(held, line, width)):
            paragraph = _NOTE_MARK.sub("", _EMPHASIS.sub(r"\2", plain_typography("\n".join(held))))
            if _is_prose(paragraph):
                yield trimmed(paragraph)
            held = []
        if line:
            bullet = None if held else _BULLET.match(line)
            held.append(line[bullet.end() :] if bullet else line)


def _wrap_width(lines: Sequence[str]) -> int | None:
    """The column at which the text is wrapped, if most of its line breaks fall there and in mid-sentence."""
    breaks = [(line, following) for line, following in pairwise(lines) if line and following]
    if not breaks:
        return None
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    wraps = sum(_is_full(line, following, width) and not _LINE_END.search(line) for line, following in breaks)
    has_sentences = _LONGEST_SENTENCE_LINES * len(_SENTENCE_END.findall(" ".join(lines))) >= len(breaks)
    return width if width in _WRAP_WIDTHS and 2 * wraps > len(breaks) and has_sentences else None


def _is_full(line: str, following: str, width: int) -> bool:
    return len(line) + len(following.split()[0]) >= _FULL * width


def _runs_on(held: Sequence[str], following: str, width: int | None) -> bool:
    """Whether `following` belongs to the paragraph whose lines so far are `held`."""
    line = held[-1]
    if (bullet := _BULLET.match(following)) and (not width or not bullet[0][0].isdigit()):
        return False
    if width and _is_full(line, following, width):
        return True
    # A small letter says that a sentence goes on, but not where sentences start with one too.
    goes_on = following[0].islower() and not held[0][0].islower()
    return not _LINE_END.search(line) and (goes_on or line.endswith((",", ";")))


def _is_prose(paragraph: str) -> bool:
    letters = "".join(filter(str.isalpha, paragraph))
    if 2 * len(letters.encode("ascii", "ignore")) <= len(letters):
        return False
    if _NUMBERED_HEADING.match(paragraph) and len(_SENTENCE_END.findall(paragraph)) <= 2:
        return False
    if _PUNCTUATED.search(paragraph) or _SENTENCE_END.search(paragraph) or _LINE_END.search(paragraph):
        return True
    # A title has small letters only at the start of its short words.
    words = [word for word in paragraph.split() if word[0].isalpha()]
    small = [word for word in words if word[0].islower()]
    return any(len(word) > len("from") for word in small) or 3 * len(small) >= 2 * len(words) > 0
