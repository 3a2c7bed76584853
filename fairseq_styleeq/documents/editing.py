"""Edits that leave the style alone: another narrator, and counts that are met in English or not at all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from fairseq_styleeq.controls.narrators import FIRST_PERSON
from fairseq_styleeq.documents.progress import Output, Progress, add_counts
from fairseq_styleeq.engines.guards import Guards
from fairseq_styleeq.engines.protocol import Adjustment, Candidate, Editor, Narrator
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.text.tokens import words

#: A count moves by about one at a time. A sentence that needs more steps than this would not survive them.
_MOST_STEPS = 6


def change_narrator(sentences: Sequence[Progress], narrator: Narrator, request: Request) -> None:
    """Put the narration of `sentences`, which are still as their sources, in the third person."""
    narrated = [
        (sentence, narration)
        for sentence in sentences
        if not FIRST_PERSON.isdisjoint(words((narration := sentence.unit.narration()).text))
    ]
    guards = Guards(request, edit="narrator")
    proposed = narrator.narrate([narration.text for _, narration in narrated], str(request.narrator))
    for (sentence, narration), candidates in zip(narrated, proposed, strict=True):
        spoken = (Candidate(narration.with_speech(candidate.text)) for candidate in candidates)
        output = next(sentence.passing(spoken, guards), None)
        sentence.outputs, sentence.keeps_narrator = [output or sentence.best], output is None


def meet_goals(
    sentences: Sequence[Progress], editors: Sequence[Callable[[], Editor]], request: Request
) -> None:
    """One goal after another. One that cannot be reached leaves its sentence as it was before."""
    sentences = [sentence for sentence in sentences if sentence.goals]
    add_counts([output for sentence in sentences for output in sentence.outputs], request)
    for index, name in enumerate(request.controls):
        if name in request.own_controls:  # no editor knows it
            continue
        starts = [
            sentence for sentence in sentences if sentence.goals[index].change_needed(sentence.best.counts)
        ]
        trials = moving = [replace(sentence) for sentence in starts]
        for _ in range(_MOST_STEPS):
            stuck = moving
            for editor in editors:
                stuck = _step(stuck, index, editor(), request) if stuck else []
            moving = [each for each in moving if each not in stuck and _distance(each, each.best, index)]
        for sentence, trial in zip(starts, trials, strict=True):
            if trial.goals[index].is_met(trial.best.counts):
                sentence.outputs = trial.outputs[: request.n_best]
            else:
                sentence.refusal = trial.refusal


def _step(sentences: Sequence[Progress], index: int, editor: Editor, request: Request) -> list[Progress]:
    """Bring each sentence nearer to its goal `index`. Returns those that `editor` could not."""
    name = sentences[0].goals[index].name
    guards = Guards(request, edit=name, vouches=editor.vouches_for_words)
    changes = [
        Adjustment(
            sentence.best.candidate.text, name, sentence.goals[index].change_needed(sentence.best.counts) or 0
        )
        for sentence in sentences
    ]
    passed = [
        list(sentence.passing(candidates, guards))
        for sentence, candidates in zip(sentences, editor.edit(changes), strict=True)
    ]
    add_counts([output for outputs in passed for output in outputs], request)
    stuck = []
    for sentence, outputs in zip(sentences, passed, strict=True):
        if nearer := [output for output in outputs if _is_nearer(sentence, output, index)]:
            sentence.outputs = sorted(nearer, key=partial(_cost, sentence, index))
        else:
            stuck.append(sentence)
    return stuck


def _is_nearer(sentence: Progress, output: Output, index: int) -> bool:
    """Whether `output` is nearer to goal `index` than the best so far, and spoils no earlier goal."""
    before = sentence.best.counts
    spoils = any(each.is_met(before) and not each.is_met(output.counts) for each in sentence.goals[:index])
    return not spoils and _distance(sentence, output, index) < _distance(sentence, sentence.best, index)


def _cost(sentence: Progress, index: int, output: Output) -> tuple[int, int]:
    """How far `output` still has to go, and then how many counts it has moved."""
    moved = sum(output.counts.get(name) != count for name, count in sentence.best.counts.items())
    return _distance(sentence, output, index), moved


def _distance(sentence: Progress, output: Output, index: int) -> int:
    return abs(sentence.goals[index].change_needed(output.counts) or 0)
