"""Beam search over a batch of sentences, for checkpoints and bundles alike.

The live hypotheses of all sentences are the rows of one matrix, grouped by sentence. Rows that have ended or
fallen far behind are dropped, so a step costs only what is still in doubt.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]


class Space(Protocol):
    """A model together with the rules of a request. It starts with one row for each sentence."""

    #: The action that ends a hypothesis. A space must force it, or forbid everything, in the end.
    end: int

    def scores(self) -> Floats:
        """The score of each next action, (rows, actions); minus infinity where it is forbidden."""

    def advance(self, parents: Ints, actions: Ints) -> None:
        """Replace the rows: new row `i` is old row `parents[i]` followed by `actions[i]`."""


class Hypothesis(NamedTuple):
    """The actions taken, without the last one that ends them, and the sum of all their scores."""

    actions: list[int]
    score: float

    def normalized(self, length_penalty: float = 1.0) -> float:
        return float(self.score / (len(self.actions) + 1) ** length_penalty)


def beam_search(
    space: Space, sentences: int, *, beam: int, margin: float | Floats = 20.0, length_penalty: float = 1.0
) -> list[list[Hypothesis]]:
    """Up to `beam` hypotheses for each sentence, best first by length-normalised score.

    A hypothesis is dropped once it is more than `margin` behind its sentence's best; each sentence may have a
    margin of its own. A sentence whose every hypothesis comes to a dead end gets an empty list.
    """
    owners = np.arange(sentences)
    margins = np.broadcast_to(np.asarray(margin, np.float32), sentences)
    totals = np.zeros(sentences, np.float32)
    history = np.zeros((sentences, 0), np.intp)
    best_ended = np.full(sentences, -np.inf, np.float32)
    ended_count = np.zeros(sentences, np.intp)
    found: list[list[Hypothesis]] = [[] for _ in range(sentences)]

    while len(owners):
        parents, actions, totals = _best_steps(space.scores(), totals, owners, best_ended, beam, margins)
        owners = owners[parents]
        ended = actions == space.end
        if ended.any():
            for owner, path, total in zip(
                owners[ended].tolist(), history[parents[ended]].tolist(), totals[ended].tolist(), strict=True
            ):
                found[owner].append(Hypothesis(path, total))
            np.maximum.at(best_ended, owners[ended], totals[ended])
            np.add.at(ended_count, owners[ended], 1)
            live = ~ended & (ended_count[owners] < beam)
            parents, actions, totals, owners = parents[live], actions[live], totals[live], owners[live]
        if len(owners):
            history = np.column_stack([history[parents], actions])
            space.advance(parents, actions)

    return [sorted(each, key=lambda one: -one.normalized(length_penalty))[:beam] for each in found]


def _best_steps(
    scores: Floats, totals: Floats, owners: Ints, best_ended: Floats, beam: int, margins: Floats
) -> tuple[Ints, Ints, Floats]:
    """The row, the action and the new total of each sentence's best `beam` continuations."""
    sizes = np.bincount(owners)
    live = sizes.nonzero()[0]
    sizes = sizes[live]
    starts = sizes.cumsum() - sizes
    row_best = scores.max(axis=1) + totals
    floor = np.maximum(np.maximum.reduceat(row_best, starts), best_ended[live]) - margins[live]
    # In a full beam, nothing below the worst row's best step can be among the best: few are left to sort.
    floor = np.where(sizes >= beam, np.maximum(floor, np.minimum.reduceat(row_best, starts) - 1e-3), floor)
    rows, actions = np.divmod(
        np.flatnonzero(scores > (np.repeat(floor, sizes) - totals)[:, None]), scores.shape[1]
    )
    new_totals = totals[rows] + scores[rows, actions]
    order = np.lexsort((-new_totals, owners[rows]))
    sorted_owners = owners[rows[order]]
    order = order[np.arange(len(order)) - np.searchsorted(sorted_owners, sorted_owners) < beam]
    return rows[order], actions[order], new_totals[order]
