"""Engines propose, the guards judge, and the first candidate that passes is the sentence's output.

A sentence first changes its narrator, then its style, and then its counts.
"""

from __future__ import annotations

from collections.abc import Sequence

from fairseq_styleeq.documents.editing import change_narrator, meet_goals
from fairseq_styleeq.documents.goals import goals_of, unmet_goals
from fairseq_styleeq.documents.progress import Output, Progress, add_counts
from fairseq_styleeq.documents.units import Sentence, Unit
from fairseq_styleeq.engines.guards import Guards
from fairseq_styleeq.engines.protocol import Brief, Engine, Route
from fairseq_styleeq.engines.records import Rewrite
from fairseq_styleeq.engines.request import Request


def choose(units: Sequence[Unit], route: Route) -> list[Sentence]:
    """Each unit rewritten. On a route with no engines, each stays as it is."""
    request = route.request
    sentences = [Progress.of(unit) for unit in units]
    if sentences and route.narrator:
        change_narrator(sentences, route.narrator(), request)
    _set_goals(sentences, request)
    if sentences and route.engine:
        _restyle(sentences, route.engine(), request.without_edits())
    if sentences and route.editors:
        meet_goals(sentences, route.editors, request)
    return [_finished(sentence, request) for sentence in sentences]


def _set_goals(sentences: Sequence[Progress], request: Request) -> None:
    spoken = [sentence for sentence in sentences if sentence.unit.source and request.controls]
    add_counts([sentence.best for sentence in spoken], request)
    for sentence in spoken:
        sentence.goals = goals_of(request, sentence.best.counts)


def _restyle(sentences: Sequence[Progress], engine: Engine, request: Request) -> None:
    guards = Guards(request, vouches=engine.vouches_for_words)
    found: list[dict[str, Output]] = [{} for _ in sentences]
    for attempt in engine.attempts(request):
        wanting = [each for each in zip(sentences, found, strict=True) if len(each[1]) < request.n_best]
        if not wanting:
            break
        proposed = attempt([_brief(sentence, request) for sentence, _ in wanting])
        for (sentence, outputs), candidates in zip(wanting, proposed, strict=True):
            for output in sentence.passing(candidates, guards):
                outputs.setdefault(output.text, output)
                if len(outputs) == request.n_best:
                    break
    for sentence, outputs in zip(sentences, found, strict=True):
        if outputs:
            sentence.outputs = list(outputs.values())
        elif not sentence.refusal:  # the engine would not even try
            sentence.refusal = "doubt"
    add_counts([output for sentence in sentences if sentence.goals for output in sentence.outputs], request)


def _brief(sentence: Progress, request: Request) -> Brief:
    counts = {
        name: count
        for name, count, is_limit in sentence.goals
        if name in request.counts and count is not None and not is_limit
    }
    return Brief(sentence.best.candidate.text, sentence.unit.unhidden(counts, request.known))


def _finished(sentence: Progress, request: Request) -> Sentence:
    unit, goals = sentence.unit, sentence.goals
    best, *others = sentence.outputs
    unmet = unmet_goals(goals, best.counts)
    # An alternative has no record of its own, so it may miss only the counts that the best output misses.
    others = [other for other in others if unmet_goals(goals, other.counts) == unmet]
    rewrite = Rewrite(
        source=unit.source,
        output=best.text,
        style=request.style,
        requested={goal.name: goal.target for goal in goals if goal.target is not None},
        counts=best.counts,
        unmet=(*unmet, "narrator") if sentence.keeps_narrator else unmet,
        alternatives=tuple(other.text for other in others),
        choices=tuple(unit.choices(best.candidate, best.text)),
    )
    stayed = sentence.refusal if best.text == unit.source else None
    return unit.sentence(rewrite, best.edits, [other.edits for other in others], stayed=stayed)
