"""How likely the gap filler finds whole drafts, in each of several styles."""

from collections.abc import Iterator, Sequence

import numpy as np

from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.search.beam import Floats, Ints
from fairseq_styleeq.search.budget import count_rows
from fairseq_styleeq.search.stepping import ACTION_IDS, SHIFT, START, Step


class Weigher:
    """Reads the content of `sources` once. Their drafts may differ from them in listed words only."""

    def __init__(self, model: SlotGraphs, sources: Sequence[Source], styles: Sequence[int]) -> None:
        self._sources, self._styles = sources, len(styles)
        self._start = model.steppers(
            [source.words for source in sources for _ in styles],
            count_rows([{}] * (len(sources) * len(styles))),
            list(styles) * len(sources),
        )

    def totals(self, drafts: Sequence[tuple[int, Draft]]) -> Floats:
        """The log-probability of each draft, which comes with its source's index, (drafts, styles)."""
        totals = np.zeros((len(drafts), self._styles), np.float32)
        for rows, actions, scores in self._walk(drafts):
            totals[rows] += scores[np.arange(len(rows)), :, actions]
        return totals

    def _walk(self, drafts: Sequence[tuple[int, Draft]]) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Place by place: the drafts that reach it, their actions, and scores (drafts, styles, actions)."""
        sizes = np.array([len(draft) + 1 for _, draft in drafts], np.intp)
        actions = np.full((len(drafts), sizes.max(initial=0)), SHIFT)
        for row, (index, draft) in zip(actions, drafts, strict=True):
            row[: len(draft)] = [ACTION_IDS.get(norm, SHIFT) for norm in self._sources[index].norms_of(draft)]
        cursors = np.cumsum(actions == SHIFT, axis=1) - (actions == SHIFT)

        def in_each_style(rows: Ints) -> Ints:
            return (rows[:, None] * self._styles + np.arange(self._styles)).ravel()

        stepper, auto = self._start(), count_rows([{}])
        sentences = np.array([index for index, _ in drafts], np.intp)
        rows, parents = np.arange(len(drafts)), sentences
        for place in range(actions.shape[1]):
            previous = actions[rows, place - 1] if place else np.full(len(rows), START)
            step = Step(
                in_each_style(parents),
                in_each_style(sentences[rows]),
                previous.repeat(self._styles),
                cursors[rows, place].repeat(self._styles),
                auto.repeat(len(rows) * self._styles, axis=0),
            )
            yield rows, actions[rows, place], stepper(step).reshape(len(rows), self._styles, -1)
            parents = np.flatnonzero(sizes[rows] > place + 1)
            rows = rows[parents]
