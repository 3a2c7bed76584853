"""A sentence on its way: the guards and the document judge each candidate for it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.shape import count_shape
from fairseq_styleeq.controls.wordlists import PARSE_NAMES, SHAPE_NAMES
from fairseq_styleeq.documents.goals import Goal
from fairseq_styleeq.documents.units import Unit
from fairseq_styleeq.engines.guards import Guards, Reading
from fairseq_styleeq.engines.protocol import Candidate
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.tallies import count_texts
from fairseq_styleeq.text.passages import Edit, apply_edits
from fairseq_styleeq.text.tokens import words


class Output(NamedTuple):
    """A candidate that has passed: as the guards read it, as `edits` of the source, and as written."""

    candidate: Candidate
    reading: Reading
    edits: Sequence[Edit]
    text: str
    counts: dict[str, int]


@dataclass(eq=False)
class Progress:
    """`outputs` holds the best so far and then its alternatives. `refusal` is the first guard that failed."""

    unit: Unit
    outputs: list[Output]
    goals: list[Goal] = field(default_factory=list)
    refusal: str | None = None
    keeps_narrator: bool = False

    @classmethod
    def of(cls, unit: Unit) -> Progress:
        return cls(unit, [_output(unit, Candidate(unit.prompt), Reading(unit.prompt), ())])

    @property
    def best(self) -> Output:
        return self.outputs[0]

    def passing(self, candidates: Iterable[Candidate], guards: Guards) -> Iterator[Output]:
        """Those that keep what the best so far has. Each is written whole or not at all."""
        best = self.best
        for candidate in candidates:
            if candidate.text == best.candidate.text:
                yield best
            elif refusal := guards.broken(best.reading, reading := Reading(candidate.text)):
                self.refusal = self.refusal or refusal
            elif (edits := self.unit.edits(candidate.text)) is None:
                self.refusal = self.refusal or "markup"
            else:
                yield _output(self.unit, candidate, reading, edits)


def add_counts(outputs: Sequence[Output], request: Request) -> None:
    """Give `outputs` those of the counts in `request` that take more than the built-in word lists."""
    wanted = set(request.controls)
    if request.own_controls:
        for output in outputs:
            output.counts.update(count_words(words(output.text), request.known))
    if wanted & SHAPE_NAMES:
        for output in outputs:
            output.counts.update(count_shape(output.text))
    if wanted & PARSE_NAMES:
        unparsed = [output for output in outputs if PARSE_NAMES.isdisjoint(output.counts)]
        parsed = count_texts([output.candidate.text for output in unparsed], parses=True)
        for output, counts in zip(unparsed, parsed, strict=True):
            output.counts.update(counts | output.counts)


def _output(unit: Unit, candidate: Candidate, reading: Reading, edits: Sequence[Edit]) -> Output:
    text = apply_edits(unit.source, edits)
    counts = count_words(reading.norms if text == candidate.text else words(text))
    return Output(candidate, reading, edits, text, counts)
