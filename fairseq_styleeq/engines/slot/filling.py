"""Run the gap filler on drafts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairseq_styleeq.batching import batched
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.search.gaps import MARGIN, Frame, fill_gaps
from fairseq_styleeq.search.hints import EditCosts
from fairseq_styleeq.search.stepping import Step, Stepper

_MOST_TOKENS = 4000


class Job(NamedTuple):
    """`frame` holds the norms of `draft`, and what may be added to it."""

    source: Source
    draft: Draft
    frame: Frame
    style: int | None


class Filled(NamedTuple):
    draft: Draft
    score: float

    @property
    def score_per_token(self) -> float:
        return self.score / (len(self.draft) + 1)


class Contrast(NamedTuple):
    """Favour a word by `weight` times the log of how much likelier the style makes it, up to `limit`."""

    rivals: Sequence[int]
    weight: float
    limit: float


def fill(
    model: SlotGraphs,
    jobs: Sequence[Job],
    *,
    beam: int,
    margin: float = MARGIN,
    length_penalty: float = 1.0,
    contrast: Contrast | None = None,
    costs: EditCosts | None = None,
    best_only: bool = False,
) -> list[list[Filled]]:
    """The best fillings of each job, as drafts of its source."""
    found: list[list[Filled]] = []
    size = max(_MOST_TOKENS // max((len(job.draft) + 1 for job in jobs), default=1), 1)
    for batch in batched(jobs, size):
        words = [job.source.words_of(job.draft) for job in batch]
        counts = np.stack([job.frame.counts for job in batch])
        stepper = model.stepper(words, counts, [job.style for job in batch])
        if contrast and contrast.rivals and contrast.weight:
            rivals = [model.stepper(words, counts, [rival] * len(batch)) for rival in contrast.rivals]
            stepper = _contrasted(stepper, rivals, contrast)
        frames = [job.frame for job in batch]
        fillings = fill_gaps(
            stepper,
            frames,
            controls=model.controls,
            beam=beam,
            margin=margin,
            length_penalty=length_penalty,
            costs=costs,
            best_only=best_only,
        )
        found += [
            [
                Filled([job.draft[p] if isinstance(p, int) else p for p in one.pieces], one.score)
                for one in each
            ]
            for job, each in zip(batch, fillings, strict=True)
        ]
    return found


def _contrasted(target: Stepper, rivals: Sequence[Stepper], contrast: Contrast) -> Stepper:
    def run(step: Step) -> Floats:
        scores = target(step)
        ratios = scores - sum(rival(step) for rival in rivals) / np.float32(len(rivals))
        scores += np.float32(contrast.weight) * np.clip(ratios, -contrast.limit, contrast.limit)
        return scores

    return run
