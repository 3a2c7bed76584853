"""The engine of a `styleeq_bart` bundle: mode `rewrite`, and the edits of all guarded modes."""

import threading
from collections.abc import Sequence
from functools import partial

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.shape import count_shape
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.protocol import Adjustment, Attempt, Candidate
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.rewriter.judge import Judge
from fairseq_styleeq.engines.rewriter.narrating import narrated
from fairseq_styleeq.engines.rewriter.network import Decoded, Network
from fairseq_styleeq.engines.rewriter.parts import Part, joined, read_parts
from fairseq_styleeq.engines.rewriter.prompt import SAME_STYLE, Prompt, task_name
from fairseq_styleeq.engines.rewriter.restyling import Restyling
from fairseq_styleeq.engines.rewriter.settings import RewriterSettings
from fairseq_styleeq.engines.rewriter.writer import Writer, learned_writer
from fairseq_styleeq.text.tokens import words


class RewriterEngine:
    #: The manifest's account of what such a bundle serves.
    MODES = ("rewrite",)
    REQUESTS = ("edit", "narrate")
    vouches_for_words = False

    def __init__(self, bundle: Bundle) -> None:
        self.settings = RewriterSettings(**bundle.manifest["settings"])
        self._bundle = bundle
        self._loaded: Network | None = None
        self._loading = threading.Lock()  # its own, so that no request waits while a learned style loads
        self._learned: dict[str, Writer] = {}
        self._lock = threading.Lock()

    @property
    def _network(self) -> Network:
        with self._loading:
            self._loaded = self._loaded or Network(self._bundle)
            return self._loaded

    def _writer(self, style: str) -> Writer:
        settings = self.settings
        if style not in self._bundle.manifest.get("learned", {}):
            judge = Judge.of(style, most_doubt=settings.most_doubt, most_surprise=settings.most_surprise)
            return Writer(self._network, judge)
        with self._lock:
            if style not in self._learned:
                self._learned[style] = learned_writer(self._bundle, style, settings.most_learned_doubt)
            return self._learned[style]

    def attempts(self, request: Request) -> list[Attempt]:
        return Restyling(self._writer(str(request.style)), request, self.settings.strength).attempts()

    def edit(self, changes: Sequence[Adjustment]) -> list[list[Candidate]]:
        """One step, in whichever of a text's sentences has most to give."""
        texts = [read_parts(change.text) for change in changes]
        chosen = [
            max(parts, key=partial(_need, change)) for parts, change in zip(texts, changes, strict=True)
        ]
        prompts = [
            Prompt(SAME_STYLE, 0, {change.control: 1 if change.amount > 0 else -1}, part.sentence)
            for change, part in zip(changes, chosen, strict=True)
        ]
        beams = self._network.decode(prompts, beam=self.settings.edit_beam)
        sure = map(self._sound_edits, prompts, beams)
        return [
            joined(parts, [outputs if part is edited else [] for part in parts])
            for parts, edited, outputs in zip(texts, chosen, sure, strict=True)
        ]

    def _sound_edits(self, prompt: Prompt, drafts: Sequence[Decoded]) -> list[str]:
        task, settings = task_name(prompt.style, prompt.changes), self.settings
        judge = Judge.of(task, most_doubt=settings.most_edit_doubt, most_surprise=settings.most_edit_surprise)
        return [draft.text for draft in drafts if judge.finds_sound(prompt.sentence, draft)]

    def narrate(self, sentences: Sequence[str], narrator: str) -> list[list[Candidate]]:
        texts = [read_parts(sentence) for sentence in sentences]
        prompts = [Prompt(SAME_STYLE, 0, {narrator: 1}, part.sentence) for parts in texts for part in parts]
        outputs = ([text for text, _ in beam] for beam in self._network.decode(prompts))
        proposals = [joined(parts, [next(outputs) for _ in parts])[0].text for parts in texts]
        narrations = map(partial(narrated, narrator=narrator), sentences, proposals)
        return [[Candidate(text)] if text else [] for text in narrations]


def _need(change: Adjustment, part: Part) -> tuple[int, int]:
    """How much `part` has of what is to go, and then its length."""
    counts = count_words(words(part.text)) | count_shape(part.text) if change.amount < 0 else {}
    return counts.get(change.control, 0), len(part.text)
