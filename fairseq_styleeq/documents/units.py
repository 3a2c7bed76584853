"""One sentence of a document on its way to an engine and back."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from fairseq_styleeq.controls.counting import count_words, resolve_settings, unmet_settings
from fairseq_styleeq.engines.records import Choice, Request, Rewrite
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

    Those have the document's markup and line breaks; `rewrite` has the plain sentence before and after.
    """

    start: int
    end: int
    replacement: str
    rewrite: Rewrite


class Unit:
    """A sentence, and the `prompt` that an engine gets for it.

    In the prompt, a private-use character stands for each protected span and for the words of each kept
    speech, and a sentence in capitals is in ordinary case.
    """

    def __init__(self, view: View, span: Span, *, speeches: Sequence[Span], offset: int) -> None:
        self._view, self._span, self._offset = view, span, offset
        self.source = view.text[slice(*span)]
        speeches = self._own(speeches)
        spoken = [_SPOKEN_WORDS.search(self.source, *speech) for speech in speeches]
        self._hidden = merge_spans(self._own(view.protected) + [match.span() for match in spoken if match])
        self._locked = self._hidden + speeches
        if not self.source.isascii():
            self._locked += [match.span() for match in EMOJI.finditer(self.source)]
        spare = (chr(code) for code in count(_FIRST_PLACEHOLDER) if chr(code) not in self.source)
        self._placeholders = [Edit(start, end, next(spare)) for start, end in self._hidden]
        self.prompt = apply_edits(self.source, self._placeholders)
        self._in_capitals = self.prompt.isupper() and len(self.prompt.lower()) == len(self.prompt) > 2
        if self._in_capitals:
            self.prompt = _CAPITALS.sub(lambda letter: letter[0].upper(), self.prompt.lower())

    @property
    def has_words(self) -> bool:
        """Whether anything is left for an engine to work on."""
        return bool(_LETTER.search(self.prompt))

    def settings(self, request: Request) -> Mapping[str, int | str]:
        """The counts to ask of the prompt, so that the whole sentence has those of `request`."""
        if not (self._hidden and request.counts):
            return request.counts
        hidden = count_words(word for span in self._hidden for word in words(self.source[slice(*span)]))
        return {
            name: value if isinstance(value, str) else max(0, value - hidden.get(name, 0))
            for name, value in request.counts.items()
        }

    def unchanged(self, request: Request) -> Sentence:
        """The sentence as it is."""
        counts = count_words(words(self.source))
        settings = request.counts if self.source else {}
        requested = resolve_settings(settings, counts)
        unmet = unmet_settings(settings, requested, counts)
        return self._sentence([], Rewrite(self.source, self.source, request.style, requested, counts, unmet))

    def rewritten(self, answer: Rewrite, request: Request, typography: Typography) -> Sentence:
        """The sentence with as much of an engine's `answer` as the document can take."""
        edits, whole = self._edits(answer.output, request, typography)
        output = apply_edits(self.source, edits)
        tried = [self._edits(text, request, typography) for text in answer.alternatives]
        # An alternative has no record of its own in which to own up to a spoilt count.
        others = [apply_edits(self.source, its) for its, is_whole in tried if is_whole or not request.counts]
        rewrite = replace(
            answer,
            source=self.source,
            output=output,
            alternatives=tuple(text for text in dict.fromkeys(others) if text != output),
            choices=tuple(self._choices(answer, output, typography)),
        )
        if output != answer.output:
            # An engine's parse counts hold for its own words, whatever their typography.
            counts = dict(answer.counts if whole else {}) | count_words(words(output))
            requested = dict(answer.requested) | resolve_settings(
                request.counts, count_words(words(self.source)) if request.counts else {}
            )
            unmet = unmet_settings(request.counts, requested, counts)
            rewrite = replace(rewrite, counts=counts, requested=requested, unmet=unmet)
        return self._sentence(edits, rewrite)

    def _sentence(self, edits: Sequence[Edit], rewrite: Rewrite) -> Sentence:
        start, end = self._view.raw_span(self._span)
        replacement = self._view.put_back(self._span, [self._in_view(edit) for edit in edits])
        return Sentence(self._offset + start, self._offset + end, replacement, rewrite)

    def _edits(self, output: str, request: Request, typography: Typography) -> tuple[list[Edit], bool]:
        """The edits of the source that give `output`, and whether the document can take them all."""
        if output == self.prompt:
            return [], True
        locked = self._locked + self._lost_terms(output, request.keep_words)
        refusals = []

        def cost(edit: Edit) -> int | None:
            edit = self._in_source(edit)
            moves_hidden = any(placeholder.text in edit.text for placeholder in self._placeholders)
            if (
                moves_hidden
                or overlaps(edit.start, edit.end, locked)
                or self._view.harms_markup(self._in_view(edit))
            ):
                refusals.append(edit)
                return None
            return int(self._view.breaks_line(self._in_view(edit)))

        output = typography.apply(output)
        edits = find_edits(self.prompt, output, cost)
        whole = not refusals or not changes(apply_edits(self.prompt, edits), output)
        return [self._in_source(edit) for edit in edits], whole

    def _lost_terms(self, output: str, terms: Sequence[str]) -> list[Span]:
        """Where the source has the terms to keep that `output` has fewer of."""
        spans = []
        for term in terms:
            spelling = re.sub("['’]", "['’]", re.escape(" ".join(term.split())))
            pattern = re.compile(rf"(?<!\w){spelling}(?!\w)", re.IGNORECASE)
            if len(pattern.findall(output)) < len(pattern.findall(self.prompt)):
                spans += [match.span() for match in pattern.finditer(self.source)]
        return spans

    def _choices(self, answer: Rewrite, output: str, typography: Typography) -> Iterator[Choice]:
        """An engine's choices, moved to their places in the final `output`."""
        if output == answer.output:
            yield from answer.choices
            return
        for choice in answer.choices:
            wording = self._in_case(typography.apply(answer.output[choice.start : choice.end]))
            before = self._in_case(typography.apply(answer.output[: choice.start]))
            for start, end, placeholder in self._placeholders:
                before = before.replace(placeholder, self.source[start:end])
            start = len(before)
            if output.startswith(wording, start) and not changes(output[:start], before):
                wordings = tuple(self._in_case(typography.apply(other)) for other in choice.wordings)
                yield Choice(start, start + len(wording), wordings)

    def _own(self, spans: Sequence[Span]) -> list[Span]:
        """The parts of the paragraph's `spans` that lie in this sentence, counted from its start."""
        first, last = self._span
        return [
            (max(start, first) - first, min(end, last) - first)
            for start, end in spans
            if start < last and first < end
        ]

    def _in_case(self, text: str) -> str:
        return text.upper() if self._in_capitals else text

    def _in_source(self, edit: Edit) -> Edit:
        """An edit of the prompt as one of the source."""
        start, end = edit.start, edit.end
        for left, right in self._hidden:
            start += (right - left - 1) * (start > left)
            end += (right - left - 1) * (end > left)
        return Edit(start, end, self._in_case(edit.text))

    def _in_view(self, edit: Edit) -> Edit:
        return Edit(edit.start + self._span[0], edit.end + self._span[0], edit.text)
