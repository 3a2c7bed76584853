"""A batch of sentences into a style. A greedy pass is cheap, so more is spent only on what it got wrong."""

import math
from collections.abc import Sequence
from functools import partial

from fairseq_styleeq.engines.guards import Reading, term_pattern
from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.engines.protocol import Attempt, Brief, Candidate
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.mending import mended_start
from fairseq_styleeq.engines.rewriter.modernizing import modernized
from fairseq_styleeq.engines.rewriter.network import Decoded, Network
from fairseq_styleeq.engines.rewriter.parts import Part, joined, read_parts
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, PLAIN, Prompt
from fairseq_styleeq.engines.rewriter.settings import RewriterSettings


class Restyling:
    """The attempts at one batch. It remembers each part's last outputs, in order to mend them."""

    def __init__(self, network: Network, settings: RewriterSettings, request: Request) -> None:
        self._network, self._settings, self._request = network, settings, request
        strength = settings.strength if request.strength is None else request.strength
        self._level = math.ceil(strength * LEVELS[-1])
        self._outputs: dict[str, list[Decoded]] = {}

    def attempts(self) -> list[Attempt]:
        request = self._request
        attempts: list[Attempt] = [self._write, *[self._mend] * self._settings.mendings]
        if request.keep_words:
            attempts.append(partial(self._write, hides_terms=True))
        if request.n_best > 1:
            attempts.append(partial(self._write, beam=2 * request.n_best))
        return [*attempts, _modernize] if request.style == PLAIN else attempts

    def _write(
        self, briefs: Sequence[Brief], beam: int = 1, hides_terms: bool = False
    ) -> list[list[Candidate]]:
        hidden = [term_pattern(term) for term in self._request.keep_words if hides_terms]
        texts = [read_parts(brief.text, hidden) for brief in briefs]
        self._decode([part.sentence for parts in texts for part in parts], beam=beam)
        return list(map(self._candidates, texts))

    def _mend(self, briefs: Sequence[Brief]) -> list[list[Candidate]]:
        texts = [read_parts(brief.text) for brief in briefs]
        exchanges = shipped_lexicon().exchanges(self._request.style)
        starts = {
            part.sentence: start
            for parts in texts
            for part in parts
            for output, _ in self._outputs[part.sentence][:1]
            if (start := mended_start(Reading(part.sentence), Reading(output), exchanges))
        }
        self._decode(list(starts), starts=list(starts.values()))
        return [
            self._candidates(parts) if any(part.sentence in starts for part in parts) else []
            for parts in texts
        ]

    def _decode(self, sentences: Sequence[str], beam: int = 1, starts: Sequence[str] = ()) -> None:
        prompts = [Prompt(str(self._request.style), self._level, {}, sentence) for sentence in sentences]
        self._outputs.update(
            zip(sentences, self._network.decode(prompts, beam=beam, starts=starts), strict=True)
        )

    def _candidates(self, parts: Sequence[Part]) -> list[Candidate]:
        least = self._settings.least_score
        sure = [[text for text, score in self._outputs[part.sentence] if score >= least] for part in parts]
        if self._request.style == PLAIN:
            sure = [
                [modernized(text, part.text) for text in texts]
                for part, texts in zip(parts, sure, strict=True)
            ]
        return joined(parts, sure) if any(sure) else []


def _modernize(briefs: Sequence[Brief]) -> list[list[Candidate]]:
    """Where the model has failed, the old forms go all the same."""
    return [[Candidate(modernized(brief.text))] for brief in briefs]
