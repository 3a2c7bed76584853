"""An engine proposes, the guards judge, and the first candidate that passes is the sentence's output."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fairseq_styleeq.controls.counting import count_words, resolve_settings, sets_parse_count, unmet_settings
from fairseq_styleeq.controls.wordlists import PARSE_NAMES
from fairseq_styleeq.documents.units import Sentence, Unit
from fairseq_styleeq.engines.guards import Guards, Reading
from fairseq_styleeq.engines.protocol import Brief, Candidate, Engine
from fairseq_styleeq.engines.records import Rewrite
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.tallies import count_texts
from fairseq_styleeq.text.passages import Edit, apply_edits
from fairseq_styleeq.text.tokens import words


class _Output(NamedTuple):
    """A candidate that has passed, the edits of the source that write it, and its counts."""

    candidate: Candidate
    edits: Sequence[Edit]
    counts: dict[str, int]


@dataclass
class _Choosing:
    """One sentence's outputs so far. `refusal` says why the first candidate that failed did so."""

    unit: Unit
    source: _Output
    requested: dict[str, int]
    outputs: dict[str, _Output] = field(default_factory=dict)
    refusal: str | None = None


def choose(units: Sequence[Unit], engine: Engine | None, request: Request) -> list[Sentence]:
    """Each unit rewritten. Without an engine, each stays as it is."""
    parses = engine is not None and sets_parse_count(request.counts)
    parsed = count_texts([unit.prompt for unit in units], parses=True) if parses else [{}] * len(units)
    choosings = []
    for unit, parse in zip(units, parsed, strict=True):
        counts = parse | count_words(unit.reading.norms if unit.prompt == unit.source else words(unit.source))
        requested = resolve_settings(request.counts, counts) if unit.source else {}
        choosings.append(_Choosing(unit, _Output(Candidate(unit.prompt), (), counts), requested))
    if engine is not None:
        guards = Guards(request, vouches=engine.vouches_for_words)
        for attempt in engine.attempts(request):
            if wanting := [each for each in choosings if len(each.outputs) < request.n_best]:
                briefs = [Brief(each.unit.prompt, each.unit.unhidden(each.requested)) for each in wanting]
                for choosing, candidates in zip(wanting, attempt(briefs), strict=True):
                    _judge(choosing, candidates, guards, request.n_best)
    if parses:
        _add_parse_counts([output for each in choosings for output in each.outputs.values()])
    return [_sentence(choosing, request) for choosing in choosings]


def _judge(choosing: _Choosing, candidates: Iterable[Candidate], guards: Guards, wanted: int) -> None:
    """A candidate is written whole or not at all, so the guards see what the user will."""
    unit = choosing.unit
    for candidate in candidates:
        if candidate.text == unit.prompt:
            choosing.outputs.setdefault(unit.source, choosing.source)
        elif refusal := guards.broken(unit.reading, reading := Reading(candidate.text)):
            choosing.refusal = choosing.refusal or refusal
        elif (edits := unit.edits(candidate.text)) is None:
            choosing.refusal = choosing.refusal or "markup"
        else:
            text = apply_edits(unit.source, edits)
            counts = count_words(reading.norms if text == candidate.text else words(text))
            choosing.outputs.setdefault(text, _Output(candidate, edits, counts))
        if len(choosing.outputs) == wanted:
            return


def _add_parse_counts(outputs: Sequence[_Output]) -> None:
    parsed = count_texts([output.candidate.text for output in outputs], parses=True)
    for output, counts in zip(outputs, parsed, strict=True):
        output.counts.update({name: counts[name] for name in PARSE_NAMES & counts.keys()})


def _sentence(choosing: _Choosing, request: Request) -> Sentence:
    unit, requested = choosing.unit, choosing.requested
    outputs = choosing.outputs or {unit.source: choosing.source}
    settings = request.counts if unit.source else ()
    unmet = {text: unmet_settings(settings, requested, output.counts) for text, output in outputs.items()}
    text, *others = outputs
    best = outputs[text]
    # An alternative has no record of its own, so it may miss only the counts that the best output misses.
    others = [other for other in others if unmet[other] == unmet[text]]
    choices = tuple(unit.choices(best.candidate, text))
    rewrite = Rewrite(
        unit.source, text, request.style, requested, best.counts, unmet[text], tuple(others), choices
    )
    stayed = choosing.refusal if text == unit.source else None
    return unit.sentence(rewrite, best.edits, [outputs[other].edits for other in others], stayed=stayed)
