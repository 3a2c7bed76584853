"""A batch of sentences into a style. Only the drafts that the critic finds sound are proposed."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from fairseq_styleeq.engines.guards import term_pattern
from fairseq_styleeq.engines.protocol import Attempt, Brief, Candidate
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.modernizing import modernized
from fairseq_styleeq.engines.rewriter.network import Decoded
from fairseq_styleeq.engines.rewriter.parts import joined, read_parts
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, PLAIN
from fairseq_styleeq.engines.rewriter.spelling import respelt
from fairseq_styleeq.engines.rewriter.writer import Writer


class Restyling:
    """The attempts at one batch. For each part's sentence it remembers the drafts that are sound."""

    def __init__(self, writer: Writer, request: Request, usual_strength: float) -> None:
        self._writer, self._request, self._usual = writer, request, usual_strength
        self._style = str(request.style)
        self._sound: dict[str, list[str]] = defaultdict(list)

    def attempts(self) -> list[Attempt]:
        """A level above the bundle's own gives way to each milder one, down to that."""
        request, usual = self._request, self._usual
        strength = usual if request.strength is None else request.strength
        level, mildest = (math.ceil(each * LEVELS[-1]) for each in (strength, min(strength, usual)))
        attempts: list[Attempt] = [partial(self._write, each) for each in range(level, mildest - 1, -1)]
        if request.keep_words:
            attempts.append(partial(self._write, mildest, hides_terms=True))
        if request.n_best > 1:
            attempts.append(partial(self._write, level, beam=2 * request.n_best))
        attempts.append(self._in_part)
        return [*attempts, _modernize] if self._style == PLAIN else attempts

    def _write(
        self, level: int, briefs: Sequence[Brief], beam: int = 1, hides_terms: bool = False
    ) -> list[list[Candidate]]:
        hidden = [term_pattern(term) for term in self._request.keep_words if hides_terms]
        texts = [read_parts(brief.text, hidden) for brief in briefs]
        sentences = list(dict.fromkeys(part.sentence for parts in texts for part in parts))
        prompts = [self._writer.prompt(level, sentence) for sentence in sentences]
        decoded = self._writer.network.decode(prompts, beam=beam)
        for sentence, outputs in zip(sentences, decoded, strict=True):
            self._sound[sentence] = [*self._sound_drafts(sentence, outputs)] or self._sound[sentence]
        sound = [[self._sound[part.sentence] for part in parts] for parts in texts]
        return [joined(parts, own) if all(own) else [] for parts, own in zip(texts, sound, strict=True)]

    def _in_part(self, briefs: Sequence[Brief]) -> list[list[Candidate]]:
        """A part of a long sentence that has no sound draft stays, and the others change."""
        candidates = []
        for parts in (read_parts(brief.text) for brief in briefs):
            sound = [self._sound[part.sentence] for part in parts]
            is_partial = any(sound) and not all(sound)  # a whole one has been proposed already
            if is_partial and self._style == PLAIN:
                sound = [own or [modernized(part.sentence)] for part, own in zip(parts, sound, strict=True)]
            candidates.append(joined(parts, sound) if is_partial else [])
        return candidates

    def _sound_drafts(self, sentence: str, outputs: Sequence[Decoded]) -> Iterator[str]:
        for text, surprise in outputs:
            draft = respelt(modernized(text, sentence) if self._style == PLAIN else text, sentence)
            if self._writer.judge.finds_sound(sentence, Decoded(draft, surprise)):
                yield draft


def _modernize(briefs: Sequence[Brief]) -> list[list[Candidate]]:
    """Where the model has failed, the old forms go all the same."""
    return [[Candidate(modernized(brief.text))] for brief in briefs]
