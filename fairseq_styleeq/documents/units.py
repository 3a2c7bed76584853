"""One sentence of a document on its way to an engine and back."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from operator import itemgetter
from typing import NamedTuple

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.engines.protocol import Candidate
from fairseq_styleeq.engines.records import Choice, Rewrite
from fairseq_styleeq.text.edits import changes, find_edits
from fairseq_styleeq.text.formats.inline import EMOJI
from fairseq_styleeq.text.passages import Edit, Span, View, apply_edits, merge_spans, overlaps
from fairseq_styleeq.text.tokens import words
from fairseq_styleeq.text.typography import Typography

_FIRST_PLACEHOLDER = 0xE000
_CAPITALS = re.compile(
    r"^\W*\w|\bi\b|\b(?:m(?=rs?\.)|d(?=r\.)|s(?=t\.))|(?<![\w'’])[a-z](?=\.)|(?<=[,:] [\"“])\w"
)
_SPOKEN_WORDS = re.compile(r"\w.*\w|\w")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True)
class Sentence:
    """The characters `start` to `end` of a document, and the `replacement` that takes their place.

    Those have the document's markup and line breaks, as have the `alternatives` to the replacement. `rewrite`
    has the plain sentence before and after, and `edits` make the one from the other. `stayed` names the guard
    that turned down the best candidate, if the sentence is unchanged for that reason. `alternative_edits` are
    the edits of each alternative, and `choice_edits` those of the output with each of its other wordings.
    """

    start: int
    end: int
    replacement: str
    rewrite: Rewrite
    edits: tuple[Edit, ...] = ()
    alternatives: tuple[str, ...] = ()
    stayed: str | None = None
    alternative_edits: tuple[Sequence[Edit], ...] = ()
    choice_edits: tuple[Sequence[Edit], ...] = ()


class Narration(NamedTuple):
    """`text` has a placeholder for each speech, and `speeches` what was said, by the placeholder's code."""

    text: str
    speeches: Mapping[int, str]

    def with_speech(self, output: str) -> str:
        return output.translate(self.speeches)


def _spare_placeholders(text: str) -> Iterator[str]:
    return (chr(code) for code in count(_FIRST_PLACEHOLDER) if chr(code) not in text)


class Unit:
    """A sentence, and the `prompt` that an engine gets for it.

    In the prompt, a private-use character stands for each protected span and for the words of each kept
    speech, and a sentence in capitals is in ordinary case.
    """

    def __init__(
        self,
        view: View,
        span: Span,
        *,
        speeches: Sequence[Span],
        hides_speech: bool,
        typography: Typography,
        offset: int,
    ) -> None:
        self._view, self._span, self._typography, self._offset = view, span, typography, offset
        self.source = view.text[slice(*span)]
        speeches = self._own(speeches)
        self._spoken = [
            match.span() for each in speeches if (match := _SPOKEN_WORDS.search(self.source, *each))
        ]
        self._hidden = merge_spans(self._own(view.protected) + (self._spoken if hides_speech else []))
        self._locked = self._hidden + (speeches if hides_speech else [])
        if not self.source.isascii():
            self._locked += [match.span() for match in EMOJI.finditer(self.source)]
        spare = _spare_placeholders(self.source)
        self._placeholders = [Edit(start, end, next(spare)) for start, end in self._hidden]
        self.prompt = apply_edits(self.source, self._placeholders)
        self._in_capitals = self.prompt.isupper() and len(self.prompt.lower()) == len(self.prompt) > 2
        if self._in_capitals:
            self.prompt = _CAPITALS.sub(lambda letter: letter[0].upper(), self.prompt.lower())

    @property
    def raw_start(self) -> int:
        """Where it starts in its passage, markup included."""
        return self._view.raw_span(self._span)[0]

    @property
    def has_words(self) -> bool:
        """Whether anything is left for an engine to work on."""
        return bool(_LETTER.search(self.prompt))

    def narration(self) -> Narration:
        """The prompt without its speech."""
        spoken = merge_spans((self._in_prompt(start), self._in_prompt(end)) for start, end in self._spoken)
        stand_ins = [
            Edit(*span, spare) for span, spare in zip(spoken, _spare_placeholders(self.prompt), strict=False)
        ]
        speeches = {ord(placeholder): self.prompt[start:end] for start, end, placeholder in stand_ins}
        return Narration(apply_edits(self.prompt, stand_ins), speeches)

    def unhidden(self, counts: Mapping[str, int], controls: ControlSet) -> Mapping[str, int]:
        """The counts to ask of the prompt, so that the whole sentence has `counts`."""
        if not (self._hidden and counts):
            return counts
        norms = [word for span in self._hidden for word in words(self.source[slice(*span)])]
        hidden = count_words(norms, controls)
        return {name: max(0, count - hidden.get(name, 0)) for name, count in counts.items()}

    def edits(self, output: str) -> list[Edit] | None:
        """The edits of the source that give `output`, or None if the document cannot take them all."""

        def cost(edit: Edit) -> int | None:
            moves_hidden = any(placeholder.text in edit.text for placeholder in self._placeholders)
            return None if moves_hidden else self._cost(self._in_source(edit))

        edits = find_edits(self.prompt, self._typography.apply(output), cost)
        if edits is None:
            return None
        edits = [self._in_source(edit) for edit in edits]
        return None if self._spoils_format(edits) else edits

    def sentence(
        self, rewrite: Rewrite, edits: Sequence[Edit], others: Sequence[Sequence[Edit]], *, stayed: str | None
    ) -> Sentence:
        """The sentence with `edits` made. `others` are the edits of each alternative."""
        start, end = (self._offset + place for place in self._view.raw_span(self._span))
        replacement, *alternatives = (
            self._view.put_back(self._span, [self._in_view(edit) for edit in each])
            for each in (edits, *others)
        )
        return Sentence(
            start,
            end,
            replacement,
            rewrite,
            tuple(edits),
            tuple(alternatives),
            stayed,
            alternative_edits=tuple(others),
            choice_edits=tuple(self._choice_edits(rewrite)),
        )

    def choices(self, candidate: Candidate, output: str) -> Iterator[Choice]:
        """A candidate's choices, moved to their places in `output`, which is how it was written."""
        if output == candidate.text:
            yield from candidate.choices
            return
        for choice in candidate.choices:
            wording = self._as_typed(candidate.text[choice.start : choice.end])
            before = self._as_typed(candidate.text[: choice.start])
            for start, end, placeholder in self._placeholders:
                before = before.replace(placeholder, self.source[start:end])
            start = len(before)
            if output.startswith(wording, start) and not changes(output[:start], before):
                yield Choice(start, start + len(wording), tuple(map(self._as_typed, choice.wordings)))

    def _choice_edits(self, rewrite: Rewrite) -> Iterator[list[Edit]]:
        for choice in rewrite.choices:
            for wording in choice.wordings:
                output = apply_edits(rewrite.output, [Edit(choice.start, choice.end, wording)])
                edits = find_edits(self.source, output, self._cost)
                if edits is not None and not self._spoils_format(edits):
                    yield edits

    def _cost(self, edit: Edit) -> int | None:
        """None for an edit of the source that the document cannot take, and 1 if it moves a line break."""
        if overlaps(edit.start, edit.end, self._locked) or self._view.harms_markup(self._in_view(edit)):
            return None
        return int(self._view.breaks_line(self._in_view(edit)))

    def _spoils_format(self, edits: Sequence[Edit]) -> bool:
        return self._view.spoils_format([self._in_view(edit) for edit in edits])

    def _as_typed(self, text: str) -> str:
        return self._in_case(self._typography.apply(text))

    def _own(self, spans: Sequence[Span]) -> list[Span]:
        """The parts of the paragraph's `spans` that lie in this sentence, counted from its start."""
        first, last = self._span
        own = spans[
            bisect_right(spans, first, key=itemgetter(1)) : bisect_left(spans, last, key=itemgetter(0))
        ]
        return [(max(start, first) - first, min(end, last) - first) for start, end in own]

    def _in_case(self, text: str) -> str:
        return text.upper() if self._in_capitals else text

    def _in_prompt(self, place: int) -> int:
        return place - sum(min(place, right) - left - 1 for left, right in self._hidden if left < place)

    def _in_source(self, edit: Edit) -> Edit:
        """An edit of the prompt as one of the source."""
        start, end = edit.start, edit.end
        for left, right in self._hidden:
            start += (right - left - 1) * (start > left)
            end += (right - left - 1) * (end > left)
        return Edit(start, end, self._in_case(edit.text))

    def _in_view(self, edit: Edit) -> Edit:
        return Edit(edit.start + self._span[0], edit.end + self._span[0], edit.text)
