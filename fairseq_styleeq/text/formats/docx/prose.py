"""A line of a Word file as a passage, and the new text of each run from the rewritten passages."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from fairseq_styleeq.text.formats.docx.texts import Gap, Line, Standing, Text
from fairseq_styleeq.text.formats.inline import protected_spans
from fairseq_styleeq.text.passages import Mark, Passage, Role, Span, View, merge_spans
from fairseq_styleeq.text.typography import Typography

# XML cannot hold these characters, so no document does.
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
#: Stands after the text of each run.
JOINT = "\x00"
# Stands where no run could take new words, as before a link that starts its line. They would part the two.
_FENCE = "\x01\x02"
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*\s*$")


def protect_code(lines: Sequence[Line]) -> None:
    """Fix the text in a monospaced font, unless the manuscript itself is typed in that font."""
    letters: Counter[str] = Counter()
    for line in lines:
        fonts = {text.look.code_font for text in line if any(map(str.isalpha, text.text))}
        whole = "".join(text.text for text in line)
        letters[fonts.pop() if len(fonts) == 1 else ""] += len(whole) if _SENTENCE_END.search(whole) else 0
    body_font = max(letters, key=letters.__getitem__)
    for line in lines:
        for index, text in enumerate(line):
            if text.look.code_font not in ("", body_font) and text.text.strip():
                line[index] = text.fixed()


def passage_of(line: Line, typography: Typography, *, whole: bool) -> Passage:
    """The texts of `line`, with a `JOINT` between each two."""
    raw: list[str] = []
    marks: list[Mark] = []
    places: list[Span] = []
    position = 0
    for left, right in zip([None, *line], [*line, None], strict=True):
        between = {}
        if _needs_fence(left, right):
            between = dict(zip(_FENCE, (Role.OBJECT, Role.OPENS), strict=True))
        if left and right:
            between[JOINT] = _role(left, right)
        for character, role in between.items():
            raw.append(character)
            marks.append(Mark(position, position + 1, role))
            position += 1
        if right:
            raw.append(right.text)
            places.append((position, position := position + len(right.text)))
    fixed = [place for text, place in zip(line, places, strict=True) if text.standing is Standing.FIXED]
    protected = merge_spans(fixed + _literals(line, places), reach=len(JOINT))
    passage = Passage(
        "".join(raw),
        prose=True,
        marks=marks,
        protected=protected,
        whole=whole,
        typography=typography,
        escape=partial(_CONTROL.sub, ""),
        structure=lambda piece: piece.count(_FENCE),
    )
    if revisions := _revisions(line, places):
        return replace(passage, protected=merge_spans(protected + _sentences_with(revisions, passage)))
    return passage


def new_texts(pieces: Iterable[str]) -> list[str]:
    """The text of each run in the rewritten passages."""
    return "".join(pieces).replace(_FENCE, "").split(JOINT)[:-1]


def _needs_fence(left: Text | None, right: Text | None) -> bool:
    """Two fixed texts need none, for they make one protected span."""
    standings = {text and text.standing for text in (left, right)}
    return Standing.PROSE not in standings and standings != {Standing.FIXED}


def _role(left: Text, right: Text) -> Role:
    """New words at a change of formatting join the plainer side."""
    if right.continues(left):
        return Role.SEAM
    before, after = ((text.standing, text.look.ranges, len(text.look.settings)) for text in (left, right))
    if before != after:
        return Role.OPENS if after > before else Role.CLOSES
    return Role.OBJECT if left.look == right.look else Role.CLOSES


def _literals(line: Line, places: Sequence[Span]) -> list[Span]:
    """The addresses and the like, however they are cut into runs."""
    starts = [0, *accumulate(len(text.text) for text in line)]

    def in_raw(offset: int) -> int:
        index = bisect_right(starts, offset) - 1
        return places[index][0] + offset - starts[index]

    spans = protected_spans("".join(text.text for text in line))
    return [(in_raw(start), in_raw(end - 1) + 1) for start, end in spans]


def _revisions(line: Line, places: Sequence[Span]) -> list[Span]:
    """Where the revised texts are. A deletion is an empty span."""
    return [
        (start, end if text.standing is Standing.REVISED else start)
        for text, (start, end) in zip(line, places, strict=True)
        if text.standing is Standing.REVISED or text.gap is Gap.DELETION
    ]


def _sentences_with(revisions: Sequence[Span], passage: Passage) -> list[Span]:
    view = View(replace(passage, marks=[mark._replace(role=Role.SEAM) for mark in passage.marks]))
    touched = []
    for start, end in map(view.raw_span, view.sentences()):
        before = bisect_left(revisions, (end, 0))
        if before and start < revisions[before - 1][1]:
            touched.append((start, end))
    return touched
