"""Where the characters speak."""

from __future__ import annotations

from fairseq_styleeq.text.passages import Span
from fairseq_styleeq.text.tokens import tokenize

_CLOSER_OF = {"“": "”", "‘": "’", "`": "’", "«": "»"}


def speech_spans(paragraph: str) -> list[Span]:
    """The outermost quotations of a paragraph, with their marks. One that is left open runs to the end."""
    marks = [token for token in tokenize(paragraph) if token.norm in "“”‘’`«»"]
    spans: list[Span] = []
    start, closer = 0, None
    for index, mark in enumerate(marks):
        if closer is None and mark.norm in _CLOSER_OF:
            start, closer = mark.start, _CLOSER_OF[mark.norm]
        elif closer is None and mark.norm == "”" and not spans and not paragraph[mark.start - 1].isdigit():
            spans.append((0, mark.end))
        elif mark.norm == closer:
            # In `'The boys' room,' he said` the first closing mark is an apostrophe.
            closes_again = index + 1 < len(marks) and marks[index + 1].norm == "’"
            if not (closer == "’" and closes_again and paragraph[mark.start - 1].isalpha()):
                spans.append((start, mark.end))
                closer = None
    # A lone single mark in the middle of a clause is an elision: `just 'cause`.
    if closer is not None and (closer != "’" or not paragraph[:start].rstrip()[-1:].isalpha()):
        spans.append((start, len(paragraph)))
    return spans
