"""Rewriting with a ``styleeq_copy`` bundle.

Text is cut into verses, and each is searched. An output that fails the screening is passed over; if all do,
the search runs again with a higher cost on every edit, and in the end the verse stays as it is.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from fairseq_styleeq.batching import batched
from fairseq_styleeq.controls.counting import count_words, sets_parse_count, unmet_settings
from fairseq_styleeq.controls.wordlists import PARSE_NAMES, describe_controls
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.copy.screening import KnownWords, find_faults
from fairseq_styleeq.engines.copy.space import CopySpace, padded_width
from fairseq_styleeq.engines.copy.verses import Verse, VerseReader, write_verse
from fairseq_styleeq.engines.protocol import Attempt, Brief, Candidate
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.tallies import count_texts, kept_controls
from fairseq_styleeq.engines.threads import on_threads
from fairseq_styleeq.errors import StyleEQError
from fairseq_styleeq.search.beam import Floats, Hypothesis, beam_search
from fairseq_styleeq.search.budget import count_rows
from fairseq_styleeq.search.vocabulary import PieceVocabulary
from fairseq_styleeq.text.subwords import plain_words
from fairseq_styleeq.text.tokens import words

#: What `export` records in a bundle; chosen on the development books.
DEFAULT_SETTINGS = {
    "strength": 1.0,
    "beam": 5,
    "margin": 4.0,
    "length_penalty": 1.25,
    "piece_bonus": 0.2,
    "foreign_edit_cost": 0.5,  # for each edit of a verse whose unknown words show it to be from elsewhere
    "drop_cost": 1.0,  # for each content word that an output has fewer than its source
}

_BATCH = 64
_RETRY_COSTS = (0.0, 1.0, 3.0)
_COST_AT_HALF_STRENGTH = 1.0
_WEAKEST_SEARCH = 0.1
_WIDE_BEAM, _WIDE_MARGIN = 12, 14.0  # when counts are set, or alternatives asked for


@dataclass
class _Job:
    """A verse, the counts that its output must have, and the outputs found for it, best first."""

    verse: Verse
    counts: Mapping[str, int]
    is_whole: bool
    outputs: list[str] = field(default_factory=list)


class CopyEngine:
    """The engine of the Bible styles and of those learned from pairs. It has no randomness."""

    #: The manifest's account of what such a bundle serves.
    MODES = ("faithful", "free")
    REQUESTS = ()
    vouches_for_words = False

    def __init__(self, bundle: Bundle) -> None:
        if bundle.manifest["controls"] != describe_controls():
            raise StyleEQError(
                f"{bundle.directory} was trained with other controls; train and export it again"
            )
        self._bundle = bundle
        self.settings = {**DEFAULT_SETTINGS, **bundle.manifest["settings"]}
        self._embed_dim = bundle.manifest["sizes"]["embed_dim"]

    @cached_property
    def _vocabulary(self) -> PieceVocabulary:
        return PieceVocabulary(**self._bundle.json("pieces"))

    @cached_property
    def _known(self) -> dict[str, KnownWords]:
        counts, known = self._bundle.json("words"), {}
        for index, name in enumerate(self._bundle.styles):
            learned = self._bundle.json(f"words{index}") if f"words{index}.json" in self._bundle.files else ()
            known[name] = KnownWords(counts, index, frozenset(learned))
        return known

    @cached_property
    def _style_arrays(self) -> dict[str, Floats]:
        return self._bundle.arrays("styles")

    def attempts(self, request: Request) -> list[Attempt]:
        """Both modes search alike. What the guards or the markup refuse is tried again with fewer edits."""
        return [partial(self._propose, request=request, caution=caution) for caution in _RETRY_COSTS]

    def _propose(self, briefs: Sequence[Brief], request: Request, caution: float) -> list[list[Candidate]]:
        """`caution` is a further cost on every edit. A sentence may be of any length.

        The model garbles text that is unlike its corpus, so faithful mode leaves that alone.
        """
        style = str(request.style)
        reader = VerseReader(self._vocabulary, self._known[style], keep_words=request.keep_words)
        jobs = [_plan(reader.read(brief.text), brief.counts, request) for brief in briefs]
        if request.mode == "faithful" and style not in self._bundle.manifest.get("learned", ()):
            jobs = [
                each if self._known[style].can_read(plain_words(brief.text)) else []
                for each, brief in zip(jobs, briefs, strict=True)
            ]
        self._solve([job for each in jobs for job in each if job.verse.pieces], request, style, caution)
        return [_joined(each, brief.counts) if each else [] for each, brief in zip(jobs, briefs, strict=True)]

    def _solve(self, jobs: Sequence[_Job], request: Request, style: str, caution: float) -> None:
        strength = self.settings["strength"] if request.strength is None else request.strength
        if strength == 0:
            jobs = [job for job in jobs if not _has_counts(job.verse.text, job.counts)]
        cost = caution + _COST_AT_HALF_STRENGTH * (1 / max(strength, _WEAKEST_SEARCH) - 1)
        known = self._known[style]

        def solve(batch: Sequence[_Job], cost: float) -> None:
            for job, hypotheses in zip(batch, self._search(batch, request, known.style, cost), strict=True):
                job.outputs = self._accept(job, hypotheses, known, _wanted(request))

        for extra in _RETRY_COSTS:
            on_threads(partial(solve, cost=cost + extra), _batches([job for job in jobs if not job.outputs]))
        # Counts that cannot be had are reported as unmet, and the verse still gets its style.
        for job in (unmet := [job for job in jobs if not job.outputs and request.counts and job.counts]):
            job.counts = _kept_counts(job.verse.text, request)
        if unmet:
            self._solve(unmet, replace(request, counts={}), style, caution)

    def _search(
        self, jobs: Sequence[_Job], request: Request, style: int, cost: float
    ) -> list[list[Hypothesis]]:
        settings, arrays = self.settings, self._style_arrays
        no_adapter = np.zeros((self._embed_dim, 1), np.float32)
        beam, margin = int(settings["beam"]), settings["margin"]
        if request.counts or request.n_best > 1:
            beam, margin = max(_WIDE_BEAM, 2 * request.n_best), _WIDE_MARGIN + cost
        space = CopySpace(
            self._bundle,
            self._vocabulary,
            [job.verse.pieces for job in jobs],
            style={
                "vector": arrays[f"vector{style}"],
                "down": arrays.get(f"down{style}", no_adapter),
                "up": arrays.get(f"up{style}", no_adapter.T),
            },
            counts=count_rows(map(_counts_to_write, jobs)),
            beam=beam,
            edit_cost=cost + settings["foreign_edit_cost"] * jobs[0].verse.is_foreign,
            piece_bonus=settings["piece_bonus"],
        )
        return beam_search(space, len(jobs), beam=beam, margin=margin)

    def _merit(self, hypothesis: Hypothesis, verse: Verse) -> float:
        content = self._vocabulary.ends_content
        dropped = max(0, content[verse.pieces].sum() - content[hypothesis.actions].sum())
        charged = hypothesis._replace(score=hypothesis.score - self.settings["drop_cost"] * dropped)
        return charged.normalized(self.settings["length_penalty"])

    def _accept(
        self, job: _Job, hypotheses: Sequence[Hypothesis], known: KnownWords, wanted: int
    ) -> list[str]:
        """The first `wanted` different outputs that pass the screening."""
        verse, source = job.verse, plain_words(job.verse.text)
        outputs: list[str] = []
        for pieces, _ in sorted(hypotheses, key=lambda each: -self._merit(each, verse)):
            if len(outputs) == wanted:
                break
            if any(pieces.count(held) != verse.pieces.count(held) for held in verse.held):
                continue
            text = write_verse(verse, pieces, self._vocabulary, is_whole=job.is_whole)
            faults = find_faults(source, plain_words(text), known)
            if not faults and text not in outputs and _has_counts(text, job.counts):
                outputs.append(text)
        return outputs


def _wanted(request: Request) -> int:
    """The model knows neither the guards nor parse counts, so for either there must be outputs to spare."""
    is_choosy = request.mode != "free" or sets_parse_count(request.counts)
    return max(request.n_best, _WIDE_BEAM) if is_choosy else request.n_best


def _has_counts(text: str, counts: Mapping[str, int]) -> bool:
    return not counts or counts.items() <= count_words(words(text)).items()


def _kept_counts(text: str, request: Request) -> dict[str, int]:
    names = sorted(kept_controls(request))
    counts = count_words(words(text)) if names else {}
    return {name: counts[name] for name in names}


def _plan(verses: Sequence[Verse], requested: Mapping[str, int], request: Request) -> list[_Job]:
    """Share the requested counts out: each verse keeps its own, and the difference is dealt round."""
    shares = [_kept_counts(verse.text, request) for verse in verses]
    own = [count_words(words(verse.text)) for verse in verses] if requested else []
    for name in requested.keys() - PARSE_NAMES:
        counts = np.array([each[name] for each in own])
        difference = max(requested[name], 0) - counts.sum()
        for step in range(abs(difference)):
            counts[step % len(counts) if difference > 0 else counts.argmax()] += np.sign(difference)
        for share, count in zip(shares, counts.tolist(), strict=True):
            share[name] = count
    return [_Job(verse, share, len(verses) == 1) for verse, share in zip(verses, shares, strict=True)]


def _counts_to_write(job: _Job) -> dict[str, int]:
    """A job's counts, less those of the text that is held back."""
    if not job.counts:
        return {}
    held = job.verse.held
    hidden = count_words(word for piece in job.verse.pieces if piece in held for word in words(held[piece]))
    return {name: count - hidden[name] for name, count in job.counts.items()}


def _batches(jobs: Sequence[_Job]) -> list[list[_Job]]:
    """Jobs of one width and cost, the longest work first, so that the threads end together."""
    alike = defaultdict(list)
    for job in jobs:
        alike[padded_width(job.verse.pieces), job.verse.is_foreign].append(job)
    batches: list[list[_Job]] = []
    for group in alike.values():
        group.sort(key=lambda job: len(job.verse.pieces))
        size = math.ceil(len(group) / math.ceil(len(group) / _BATCH))
        batches += batched(group, size)
    return sorted(batches, key=lambda batch: -len(batch) * len(batch[-1].verse.pieces))


def _joined(jobs: Sequence[_Job], requested: Mapping[str, int]) -> list[Candidate]:
    """A sentence's candidates from its verses' outputs. Those that meet most counts come first."""
    choices = [job.outputs or [job.verse.text] for job in jobs]
    texts = [
        " ".join(outputs[rank if rank < len(outputs) else 0] for outputs in choices)
        for rank in range(max(map(len, choices)))
    ]
    if requested:
        counts = dict(zip(texts, count_texts(texts, parses=sets_parse_count(requested)), strict=True))
        texts.sort(key=lambda text: len(unmet_settings(requested, requested, counts[text])))
    return [Candidate(text) for text in texts]
