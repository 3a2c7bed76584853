"""How likely each style is to word a sentence as it stands, by both networks."""

from collections.abc import Sequence

import numpy as np

from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.source import Source
from fairseq_styleeq.engines.slot.wording_scores import score_wordings
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.search.budget import count_rows
from fairseq_styleeq.search.stepping import SHIFT, START, Step, actions_of


def style_likelihoods(model: SlotGraphs, sources: Sequence[Source], styles: Sequence[int]) -> Floats:
    """Log-probabilities of the sentences' wordings and listed words, (sentences, styles)."""
    totals: Floats = np.column_stack([_of_listed_words(model, sources, style) for style in styles])
    scores = score_wordings(model, sources)
    owners = np.array([index for index, _ in scores.slots], np.intp)
    np.add.at(totals, owners, scores.likelihoods()[scores.is_current][:, styles])
    return totals


def _of_listed_words(model: SlotGraphs, sources: Sequence[Source], style: int) -> Floats:
    """Lead the gap filler through each sentence, with no count set."""
    counts = count_rows([{}] * len(sources), model.controls)
    stepper = model.stepper([source.words for source in sources], counts, [style] * len(sources))
    lengths = np.array([len(source.norms) + 1 for source in sources])
    actions = np.full((len(sources), lengths.max()), SHIFT)
    ids = actions_of(model.controls).ids
    for row, source in zip(actions, sources, strict=True):
        row[: len(source.norms)] = [ids.get(norm, SHIFT) for norm in source.norms]
    totals = np.zeros(len(sources), np.float32)
    parents = live = np.arange(len(sources))
    previous, cursors = np.full_like(live, START), np.zeros_like(live)
    for place in range(lengths.max()):
        taken = actions[live, place]
        scores = stepper(Step(parents, live, previous, cursors, counts[live]))
        totals[live] += scores[np.arange(len(live)), taken]
        parents = np.flatnonzero(lengths[live] > place + 1)
        live, previous, cursors = live[parents], taken[parents], (cursors + (taken == SHIFT))[parents]
    return totals
