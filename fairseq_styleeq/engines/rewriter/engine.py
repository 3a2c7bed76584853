"""Rewriting with a `styleeq_bart` bundle. A greedy pass is cheap, so a beam goes only to what it failed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.shape import count_shape
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.guards import term_pattern
from fairseq_styleeq.engines.protocol import Attempt, Brief, Candidate, Change
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.narrating import narrated
from fairseq_styleeq.engines.rewriter.network import Hypothesis, Network
from fairseq_styleeq.engines.rewriter.parts import Part, read_parts
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, SAME_STYLE, Prompt
from fairseq_styleeq.text.tokens import words


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A bundle's manifest records these. They were tuned on the validation sentences."""

    #: The strength when none is asked for.
    strength: float = 0.5
    beam: int = 3
    #: The mean log-probability of a piece below which the model is guessing.
    least_score: float = -1.0
    edit_beam: int = 4
    #: The same for an edit, which is mostly copied.
    least_edit_score: float = -0.35


class RewriterEngine:
    #: The manifest's account of what such a bundle serves.
    MODES = ("rewrite",)
    REQUESTS = ("edit",)
    vouches_for_words = False

    def __init__(self, bundle: Bundle) -> None:
        self.settings = Settings(**bundle.manifest["settings"])
        self._network = Network(bundle)

    def attempts(self, request: Request) -> list[Attempt]:
        """The level that the strength asks for, then a milder one, which is easier to get right."""
        strength = self.settings.strength if request.strength is None else request.strength
        level = math.ceil(strength * LEVELS[-1])
        milder = max(level - 1, LEVELS[0])
        propose = partial(self._propose, request=request)
        attempts: list[Attempt] = [partial(propose, level=level), partial(propose, level=milder)]
        if request.keep_words:
            attempts.append(partial(propose, level=level, hides_terms=True))
        if request.n_best > 1:
            attempts.append(partial(propose, level=level, beam=2 * request.n_best))
        return [*attempts, partial(propose, level=milder, beam=self.settings.beam)]

    def edit(self, changes: Sequence[Change]) -> list[list[Candidate]]:
        """One step, in whichever of a text's sentences has most to give."""
        texts = [read_parts(change.text) for change in changes]
        places = [_most_in_need(parts, change) for parts, change in zip(texts, changes, strict=True)]
        prompts = [
            Prompt(SAME_STYLE, 0, {change.control: 1 if change.amount > 0 else -1}, parts[place].sentence)
            for change, parts, place in zip(changes, texts, places, strict=True)
        ]
        beams = self._network.decode(prompts, beam=self.settings.edit_beam)
        return [
            _joined(
                [
                    _sure(part, beam, self.settings.least_edit_score) if at == place else [part.text]
                    for at, part in enumerate(parts)
                ]
            )
            for parts, place, beam in zip(texts, places, beams, strict=True)
        ]

    def narrate(self, sentences: Sequence[str], narrator: str) -> list[list[Candidate]]:
        texts = [read_parts(sentence) for sentence in sentences]
        prompts = [Prompt(SAME_STYLE, 0, {narrator: 1}, part.sentence) for parts in texts for part in parts]
        beams = iter(self._network.decode(prompts))
        proposals = [" ".join(_sure(part, next(beams), -math.inf)[0] for part in parts) for parts in texts]
        outputs = map(partial(narrated, narrator=narrator), sentences, proposals)
        return [[Candidate(output)] if output else [] for output in outputs]

    def _propose(
        self, briefs: Sequence[Brief], request: Request, level: int, beam: int = 1, hides_terms: bool = False
    ) -> list[list[Candidate]]:
        hidden = [term_pattern(term) for term in request.keep_words if hides_terms]
        texts = [read_parts(brief.text, hidden) for brief in briefs]
        prompts = [Prompt(str(request.style), level, {}, part.sentence) for parts in texts for part in parts]
        beams = iter(self._network.decode(prompts, beam=beam))
        least = self.settings.least_score
        return [_joined([_sure(part, next(beams), least) for part in parts]) for parts in texts]


def _sure(part: Part, hypotheses: Sequence[Hypothesis], least_score: float) -> list[str]:
    """The outputs that are no guesses, or else the part as it is."""
    return [part.written(text) for text, score in hypotheses if text and score >= least_score] or [part.text]


def _most_in_need(parts: Sequence[Part], change: Change) -> int:
    """The part with most of what is to go, or else the longest."""

    def need(place: int) -> tuple[int, int]:
        text = parts[place].text
        counts = count_words(words(text)) | count_shape(text) if change.amount < 0 else {}
        return counts.get(change.control, 0), len(text)

    return max(range(len(parts)), key=need)


def _joined(outputs: Sequence[Sequence[str]]) -> list[Candidate]:
    """Each part's best output with the others' best, then their second best, and so on."""
    return [
        Candidate(" ".join(each[min(rank, len(each) - 1)] for each in outputs))
        for rank in range(max(map(len, outputs)))
    ]
