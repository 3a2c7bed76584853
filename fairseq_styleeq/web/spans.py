"""Gathers a sentence's edits into spans that can each be switched without harm to the others.

"He left, but it hurt." and "He left; yet it pained him." have five, of which two are changes: ", but" to
"; yet", and " hurt" to " pained him". The space before a word goes with it.
"""

import re
from collections.abc import Iterable, Sequence

from fairseq_styleeq.text.passages import Edit, Span, merge_spans, overlaps
from fairseq_styleeq.web.places import Place
from fairseq_styleeq.web.schema import Stretch

Edits = Sequence[Edit]

_WORD = re.compile(r"\w+")
_TO_NEXT_WORD = re.compile(r"\S* \S+")
# A word that leaves one change and enters another within this many words has moved, as in "said he".
_LONGEST_MOVE = 4


def find_spans(
    place: Place, edits: Edits, *, choices: Sequence[Edits] = (), rivals: Iterable[Edits] = ()
) -> list[Stretch]:
    """Spans whose sources add up to the raw sentence, and whose outputs add up to it with `edits` made.

    `choices` are `edits` with one wording changed; spans grow to hold them. `rivals` are the edits of other
    outputs altogether, and give wordings only where they happen to fit a span.
    """
    length = len(place.source)
    differences = (set(edits) ^ set(choice) for choice in choices)
    hulls = [(min(each).start, max(edit.end for edit in each)) for each in differences if each]
    ranges = merge_spans([*_changes(place, edits), *hulls])
    others = [(other, _changes(place, other)) for other in rivals] + [(choice, []) for choice in choices]

    spans, done = [], 0
    for start, end in ranges:
        spans.append(_span(place, done, start))
        fitting = (other for other, changes in others if _fit(changes, start, end))
        spans.append(_span(place, start, end, edits, fitting))
        _take_space(*spans[-2:])
        done = end
    spans.append(_span(place, done, length))
    for span, following in zip(spans[1::2], spans[2::2], strict=True):
        _give_space(span, following)
    if "".join(span.output for span in spans) != place.written(0, length, edits):
        # Several line breaks were displaced, and each took a space that another one needed.
        return [_span(place, 0, length, edits, choices)]
    return [span for span in spans if span.source or span.output or span.wordings]


def _changes(place: Place, edits: Edits) -> list[Span]:
    """The ranges of the source that change. Neighbouring edits are one change, as are the ends of a move."""
    source = place.source
    groups: list[list[Edit]] = []
    for edit in edits:
        if groups and not source[groups[-1][-1].end : edit.start].strip():
            groups[-1].append(edit)
        else:
            groups.append([edit])
        if len(groups) > 1 and _is_move(source, *groups[-2:]):
            groups[-2:] = [groups[-2] + groups[-1]]
    homeless = (edit for edit in edits if " " not in edit.text and place.breaks_line(edit))
    return merge_spans(
        [
            *((group[0].start, group[-1].end) for group in groups),
            *(_with_a_space(source, edit) for edit in homeless),
        ]
    )


def _is_move(source: str, first: Edits, second: Edits) -> bool:
    def words(texts: Iterable[str]) -> set[str]:
        return set(_WORD.findall(" ".join(texts).lower()))

    return len(source[first[-1].end : second[0].start].split()) <= _LONGEST_MOVE and any(
        words(source[edit.start : edit.end] for edit in one) & words(edit.text for edit in other)
        for one, other in ((first, second), (second, first))
    )


def _with_a_space(source: str, edit: Edit) -> Span:
    """An edit that displaces a line break reaches to the space that takes it: the next, or else the last."""
    if following := _TO_NEXT_WORD.match(source, edit.end):
        return edit.start, following.end()
    return max(source.rfind(" ", 0, edit.start), 0), edit.end


def _fit(changes: Iterable[Span], start: int, end: int) -> bool:
    """Whether each of `changes` lies either within the range or clear of it."""
    return all(
        start <= left and right <= end
        for left, right in changes
        if overlaps(start - 1, end + 1, [(left, right)])
    )


def _span(place: Place, start: int, end: int, edits: Edits = (), others: Iterable[Edits] = ()) -> Stretch:
    source, output = place.written(start, end), place.written(start, end, edits)
    wordings = dict.fromkeys(place.written(start, end, other) for other in others)
    return Stretch(
        source=source, output=output, wordings=[text for text in wordings if text not in (source, output)]
    )


def _take_space(before: Stretch, span: Stretch) -> None:
    """Move the space that ends the unchanged span `before` to the start of `span`."""
    if before.source.endswith(" "):
        before.source = before.output = before.source[:-1]
        span.source, span.output, *span.wordings = (f" {text}" for text in _texts(span))


def _give_space(span: Stretch, following: Stretch) -> None:
    """Move a space that ends every text of `span` to the unchanged span `following`."""
    if all(text.endswith(" ") for text in _texts(span)):
        following.source = following.output = f" {following.source}"
        span.source, span.output, *span.wordings = (text[:-1] for text in _texts(span))


def _texts(span: Stretch) -> list[str]:
    return [span.source, span.output, *span.wordings]
