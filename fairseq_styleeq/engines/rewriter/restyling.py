"""A batch of sentences into a style. A greedy pass is cheap, so more is spent only on what it got wrong."""

import math
from collections.abc import Sequence
from functools import partial

from fairseq_styleeq.engines.guards import Reading, term_pattern
from fairseq_styleeq.engines.guards.lexicon import shipped_lexicon
from fairseq_styleeq.engines.protocol import Attempt, Brief, Candidate
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.mending import mended_start
from fairseq_styleeq.engines.rewriter.modernizing import modernized, respelt
from fairseq_styleeq.engines.rewriter.network import Network
from fairseq_styleeq.engines.rewriter.parts import Part, joined, read_parts
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, PLAIN, Prompt
from fairseq_styleeq.engines.rewriter.settings import RewriterSettings
from fairseq_styleeq.engines.rewriter.way_back import losses


class Restyling:
    """The attempts at one batch.

    For each part's sentence it remembers the outputs that are sound, or else how a better one should start.
    """

    def __init__(
        self, network: Network, settings: RewriterSettings, request: Request, styles: Sequence[str]
    ) -> None:
        self._network, self._settings, self._request = network, settings, request
        self._style = str(request.style)
        strength = settings.strength if request.strength is None else request.strength
        self._level = math.ceil(strength * LEVELS[-1])
        self._knows_way_back = PLAIN in styles
        lexicon = shipped_lexicon()
        self._exchanges = lexicon.exchanges(self._style) if self._style in lexicon.styles else None
        self._sound: dict[str, list[str]] = {}
        self._starts: dict[str, str] = {}

    def attempts(self) -> list[Attempt]:
        request = self._request
        attempts: list[Attempt] = [self._write, *[self._mend] * self._settings.mendings]
        if request.keep_words:
            attempts.append(partial(self._write, hides_terms=True))
        if request.n_best > 1:
            attempts.append(partial(self._write, beam=2 * request.n_best))
        return [*attempts, _modernize] if self._style == PLAIN else attempts

    def _write(
        self, briefs: Sequence[Brief], beam: int = 1, hides_terms: bool = False
    ) -> list[list[Candidate]]:
        hidden = [term_pattern(term) for term in self._request.keep_words if hides_terms]
        texts = [read_parts(brief.text, hidden) for brief in briefs]
        self._decode(list(dict.fromkeys(part.sentence for parts in texts for part in parts)), beam=beam)
        return list(map(self._candidates, texts))

    def _mend(self, briefs: Sequence[Brief]) -> list[list[Candidate]]:
        texts = [read_parts(brief.text) for brief in briefs]
        starts, self._starts = self._starts, {}
        self._decode(list(starts), starts=list(starts.values()))
        return [
            self._candidates(parts) if any(part.sentence in starts for part in parts) else []
            for parts in texts
        ]

    def _decode(self, sentences: Sequence[str], beam: int = 1, starts: Sequence[str] = ()) -> None:
        prompts = [Prompt(self._style, self._level, {}, sentence) for sentence in sentences]
        whole = []
        for sentence, outputs in zip(
            sentences, self._network.decode(prompts, beam=beam, starts=starts), strict=True
        ):
            self._sound[sentence] = []
            for text, score in outputs:
                output = modernized(text, sentence) if self._style == PLAIN else respelt(text)
                if start := self._exchanges and mended_start(
                    Reading(sentence), Reading(output), self._exchanges
                ):
                    self._starts.setdefault(sentence, start)
                elif score >= self._settings.least_score:
                    whole.append((sentence, output))
        for sentence, output in self._coming_back(whole):
            self._sound[sentence].append(output)

    def _coming_back(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        """Those of the pairs whose output still holds its source.

        The way back leads to plain English. Where that was asked for, it leads to the source in today's
        forms, and must be allowed more.
        """
        is_plain = self._style == PLAIN
        goals = {source: modernized(source) if is_plain else source for source, _ in pairs}
        judged = [
            (source, output) for source, output in pairs if self._knows_way_back and output != goals[source]
        ]
        found = dict(
            zip(judged, losses(self._network, [(goals[old], new) for old, new in judged]), strict=True)
        )
        most = self._settings.most_plain_loss if is_plain else self._settings.most_loss
        return [pair for pair in pairs if found.get(pair, 0) <= most]

    def _candidates(self, parts: Sequence[Part]) -> list[Candidate]:
        sound = [self._sound[part.sentence] for part in parts]
        if self._style == PLAIN and any(sound):
            sound = [texts or [modernized(part.sentence)] for part, texts in zip(parts, sound, strict=True)]
        return joined(parts, sound) if any(sound) else []


def _modernize(briefs: Sequence[Brief]) -> list[list[Candidate]]:
    """Where the model has failed, the old forms go all the same."""
    return [[Candidate(modernized(brief.text))] for brief in briefs]
