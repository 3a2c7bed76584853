"""Rewriting with a `styleeq_bart` bundle. A greedy pass is cheap, so a beam goes only to what it failed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.guards import term_pattern
from fairseq_styleeq.engines.protocol import Attempt, Brief, Candidate
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.network import Hypothesis, Network
from fairseq_styleeq.engines.rewriter.parts import Part, read_parts
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, SAME_STYLE, Prompt


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A bundle's manifest records these. They were tuned on the validation sentences."""

    #: The strength when none is asked for.
    strength: float = 0.5
    beam: int = 3
    #: The mean log-probability of a piece below which the model is guessing.
    least_score: float = -1.0


class RewriterEngine:
    #: The manifest's account of what such a bundle serves.
    MODES = ("rewrite",)
    REQUESTS = ()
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

    def _propose(
        self, briefs: Sequence[Brief], request: Request, level: int, beam: int = 1, hides_terms: bool = False
    ) -> list[list[Candidate]]:
        hidden = [term_pattern(term) for term in request.keep_words if hides_terms]
        texts = [read_parts(brief.text, hidden) for brief in briefs]
        prompts = [
            Prompt(request.style or SAME_STYLE, level, {}, part.sentence) for parts in texts for part in parts
        ]
        beams = iter(self._network.decode(prompts, beam=beam))
        return [_joined([self._outputs(part, next(beams)) for part in parts]) for parts in texts]

    def _outputs(self, part: Part, hypotheses: Sequence[Hypothesis]) -> list[str]:
        sure = [
            part.written(text) for text, score in hypotheses if text and score >= self.settings.least_score
        ]
        return sure or [part.text]


def _joined(outputs: Sequence[Sequence[str]]) -> list[Candidate]:
    """Each part's best output with the others' best, then their second best, and so on."""
    return [
        Candidate(" ".join(each[min(rank, len(each) - 1)] for each in outputs))
        for rank in range(max(map(len, outputs)))
    ]
