"""A batch of sentences into a style. A greedy pass is cheap, so more is spent only on what it got wrong."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from fairseq_styleeq.engines.guards import term_pattern
from fairseq_styleeq.engines.protocol import Attempt, Brief, Candidate
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.critic import shipped_critic
from fairseq_styleeq.engines.rewriter.modernizing import modernized
from fairseq_styleeq.engines.rewriter.moves import mended_start
from fairseq_styleeq.engines.rewriter.network import Decoded, Network
from fairseq_styleeq.engines.rewriter.parts import Part, joined, read_parts
from fairseq_styleeq.engines.rewriter.prompt import LEVELS, PLAIN, Prompt
from fairseq_styleeq.engines.rewriter.settings import RewriterSettings
from fairseq_styleeq.engines.rewriter.signs import read_signs
from fairseq_styleeq.engines.rewriter.spelling import respelt

#: A draft is mended at its first move that has this share of the greatest risk.
_SHARE_TO_MEND = 0.5


class _Start(NamedTuple):
    """How a mended draft begins, and the share of the first draft's surprise that it takes over."""

    text: str
    surprise: float


class Restyling:
    """The attempts at one batch.

    For each part's sentence it remembers the drafts that are sound, and how a mended one should start.
    """

    def __init__(self, network: Network, settings: RewriterSettings, request: Request) -> None:
        self._network, self._settings, self._request = network, settings, request
        self._style = str(request.style)
        self._sound: dict[str, list[str]] = defaultdict(list)
        self._starts: dict[str, _Start] = {}

    def attempts(self) -> list[Attempt]:
        request, settings = self._request, self._settings
        level = math.ceil((settings.strength if request.strength is None else request.strength) * LEVELS[-1])
        attempts: list[Attempt] = []
        for each in range(level, min(level, settings.fallback_level) - 1, -1):
            attempts += [partial(self._write, each), *[partial(self._mend, each)] * settings.mendings]
        if request.keep_words:
            attempts.append(partial(self._write, level, hides_terms=True))
        if request.n_best > 1:
            attempts.append(partial(self._write, level, beam=2 * request.n_best))
        return [*attempts, self._in_part, *[_modernize] * (self._style == PLAIN)]

    def _write(
        self, level: int, briefs: Sequence[Brief], beam: int = 1, hides_terms: bool = False
    ) -> list[list[Candidate]]:
        hidden = [term_pattern(term) for term in self._request.keep_words if hides_terms]
        texts = [read_parts(brief.text, hidden) for brief in briefs]
        sentences, self._starts = self._wanting(texts), {}
        beams = self._network.decode([self._prompt(level, each) for each in sentences], beam=beam)
        for sentence, outputs in zip(sentences, beams, strict=True):
            self._sound[sentence] = self._sound_drafts(sentence, outputs)
        return list(map(self._whole, texts))

    def _mend(self, level: int, briefs: Sequence[Brief]) -> list[list[Candidate]]:
        texts = [read_parts(brief.text) for brief in briefs]
        starts = {each: self._starts.pop(each) for each in self._wanting(texts) if each in self._starts}
        prompts = [self._prompt(level, each) for each in starts]
        beams = self._network.decode(prompts, starts=[start.text for start in starts.values()])
        for (sentence, start), outputs in zip(starts.items(), beams, strict=True):
            mended = [Decoded(text, own + start.surprise) for text, own in outputs if text != sentence]
            self._sound[sentence] = self._sound_drafts(sentence, mended)
        return list(map(self._whole, texts))

    def _in_part(self, briefs: Sequence[Brief]) -> list[list[Candidate]]:
        """A part of a long sentence that has no sound draft stays, and the others change."""
        candidates = []
        for parts in (read_parts(brief.text) for brief in briefs):
            sound = [self._sound[part.sentence] for part in parts]
            if any(sound) and self._style == PLAIN:
                sound = [own or [modernized(part.sentence)] for part, own in zip(parts, sound, strict=True)]
            candidates.append(joined(parts, sound) if any(sound) else [])
        return candidates

    def _whole(self, parts: Sequence[Part]) -> list[Candidate]:
        sound = [self._sound[part.sentence] for part in parts]
        return joined(parts, sound) if all(sound) else []

    def _wanting(self, texts: Sequence[Sequence[Part]]) -> list[str]:
        """Each text's sentences that have no sound draft. If all have one, it was not enough, so all."""
        wanting: list[str] = []
        for sentences in ([part.sentence for part in parts] for parts in texts):
            wanting += [each for each in sentences if not self._sound[each]] or sentences
        return list(dict.fromkeys(wanting))

    def _prompt(self, level: int, sentence: str) -> Prompt:
        return Prompt(self._style, level, {}, sentence)

    def _sound_drafts(self, sentence: str, outputs: Sequence[Decoded]) -> list[str]:
        drafts = []
        for text, surprise in outputs:
            draft = respelt(modernized(text, sentence) if self._style == PLAIN else text, sentence)
            if self._is_sound(sentence, draft, surprise):
                drafts.append(draft)
        return drafts

    def _is_sound(self, sentence: str, draft: str, surprise: float) -> bool:
        """Notes where to mend the draft in any case, since a guard may yet refuse it."""
        if self._style not in (critic := shipped_critic()).styles:
            return surprise <= self._settings.most_surprise
        moves = read_signs(self._style, sentence, draft)
        risks = critic.risks(self._style, moves)
        if moves:
            first = next(at for at, risk in enumerate(risks) if risk >= _SHARE_TO_MEND * max(risks))
            move = moves[first].move
            taken_over = surprise * move.place.new_start / max(len(draft), 1)
            self._starts.setdefault(sentence, _Start(mended_start(sentence, draft, move), taken_over))
        return sum(risks) * surprise <= self._settings.most_doubt


def _modernize(briefs: Sequence[Brief]) -> list[list[Candidate]]:
    """Where the model has failed, the old forms go all the same."""
    return [[Candidate(modernized(brief.text))] for brief in briefs]
