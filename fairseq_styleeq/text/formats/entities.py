"""Text with tags and character references, as HTML and WebVTT write it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from html import unescape

from fairseq_styleeq.text.formats.inline import protected_spans
from fairseq_styleeq.text.passages import Mark, Role, Span

_REFERENCE = re.compile(r"&#?\w{1,32};?")


def references(raw: str, start: int, end: int) -> Iterator[Mark]:
    """The references such as ``&rsquo;`` between `start` and `end`, each read as its character."""
    for reference in _REFERENCE.finditer(raw, start, end):
        character = unescape(reference[0])
        if character in ("", "\xad", "\u200b", "\u2060"):
            yield Mark(*reference.span(), Role.SEAM)
        elif character.isspace():
            yield Mark(*reference.span(), Role.SPACE)
        elif len(character) == 1:
            yield Mark(*reference.span(), Role.CHARACTER, character)


def literals_between(raw: str, marks: Sequence[Mark]) -> list[Span]:
    """The addresses and templates in `raw`, whose `marks` are not read as any."""
    pieces: list[str] = []
    position = 0
    for start, end, role, character in marks:
        pieces += raw[position:start], ("-" if role is Role.SEAM else character) * (end - start)
        position = end
    return protected_spans("".join(pieces) + raw[position:])
