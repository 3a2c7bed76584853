"""The graphs of a ``styleeq_copy`` bundle as a space for the beam to search."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.search.beam import Floats, Ints
from fairseq_styleeq.search.budget import AUTO, Budget, spend
from fairseq_styleeq.search.cursor import Cursor
from fairseq_styleeq.search.vocabulary import END, PAD, START, UNKNOWN, PieceVocabulary

_ENCODED = ("states", "values", "keys", "pointer_keys", "summary")
_WIDTH_STEP = 16
_LEAST_WRITING = np.float32(1e-7)  # a gate in float32 can round to 1
# Every finished hypothesis has paid the same debt, so this only favours those that pay in good time.
_OWED_BONUS = 2.0
_LONGEST_RATIO, _LONGEST_EXTRA = 2, 12


def padded_width(pieces: Sequence[int]) -> int:
    """How wide a source is made: by its own length alone, lest rounding depend on the batch."""
    return -(-(len(pieces) + 2) // _WIDTH_STEP) * _WIDTH_STEP


class CopySpace:
    """The hypotheses for `sources` of one padded width.

    Args:
        style: the style's ``vector`` and its adapter's ``down`` and ``up``.
        counts: ``[sentences, controls]``, what each output must have.
        beam: the most rows that a sentence will have.
        edit_cost: taken from the score of every piece but the one under the cursor.
        piece_bonus: added for every piece, against the search's liking for short outputs.
    """

    end = END

    def __init__(
        self,
        bundle: Bundle,
        vocabulary: PieceVocabulary,
        sources: Sequence[Sequence[int]],
        *,
        style: Mapping[str, Floats],
        counts: Ints,
        beam: int,
        edit_cost: float = 0.0,
        piece_bonus: float = 0.0,
    ) -> None:
        self._vocabulary, self._edit_cost, self._piece_bonus = vocabulary, edit_cost, piece_bonus
        self._step = bundle.session("decoder")
        self._source = np.full((len(sources), padded_width(sources[0])), PAD, np.int64)
        for row, pieces in zip(self._source, sources, strict=True):
            row[: len(pieces) + 2] = [START, *pieces, END]
        sizes = bundle.manifest["sizes"]
        encoder_style, decoder_style, inner_style = np.split(
            style["vector"], sizes["embed_dim"] * np.array([1, 2])
        )
        encoded = bundle.session("encoder").run(_ENCODED, {"source": self._source, "style": encoder_style})
        self._fixed: dict[str, Any] = dict(zip(_ENCODED, encoded, strict=True))
        self._fixed |= {"source": self._source, "style": decoder_style, "inner_style": inner_style}
        self._fixed |= {"down": style["down"], "up": style["up"]}

        self._grid = np.zeros((len(sources), beam), np.int64)
        self._budget = Budget(counts) if (counts != AUTO).any() else None
        self._longest = np.array([_LONGEST_RATIO * len(pieces) + _LONGEST_EXTRA for pieces in sources])
        self._length = 0
        stops = (
            [np.flatnonzero(np.isin(row, vocabulary.stops)) for row in self._source] if self._budget else []
        )
        self._last_inner_stop = np.array([places[-2] if len(places) > 1 else 0 for places in stops])

        self._owners = np.arange(len(sources))
        self._previous = np.full(len(sources), END)
        self._counts = counts
        self._cursor = Cursor.start(vocabulary.folded[self._source])
        self._hidden = self._cell = np.zeros((len(sources), sizes["decoder_hidden"]), np.float32)
        self._placeholders_left = (self._source[..., None] == vocabulary.placeholders).sum(axis=1)

    def scores(self) -> Floats:
        scores = self._log_probabilities()
        if self._edit_cost:
            scores[np.arange(len(scores)), self._source[self._owners, self._cursor.position]] += (
                self._edit_cost
            )
        scores[:, self._vocabulary.placeholders] += np.where(self._placeholders_left > 0, 0, -np.inf)
        ending = np.where(
            self._vocabulary.continues[self._previous] | (self._length == 0), -np.inf, scores[:, END]
        )
        if self._budget:
            self._apply_budget(self._budget, scores)
            ending[self._budget.owed() > 0] = -np.inf
        scores[self._length >= self._longest[self._owners]] = -np.inf
        scores[:, END] = ending
        return scores

    def _log_probabilities(self) -> Floats:
        """Run the decoder. Writing and copying are mixed here, where only the source's pieces need it."""
        owners, rows = self._owners, np.arange(len(self._owners))
        seats = rows - np.searchsorted(owners, owners)
        self._grid[owners, seats] = rows
        inputs = {"owners": owners, "seats": seats, "previous": self._previous, "budget": self._counts}
        inputs |= self._cursor.features() | {"grid": self._grid.clip(max=rows[-1])}
        inputs = {name: each.astype(np.int64, copy=False) for name, each in inputs.items()}
        scores: Floats
        scores, pointer, gate, self._hidden, self._cell = self._step.run(
            None, {**self._fixed, **inputs, "hidden": self._hidden, "cell": self._cell}
        )
        writing = np.maximum(1 - gate, _LEAST_WRITING)
        places = rows[:, None] * scores.shape[1] + self._source[owners]
        np.add.at(scores.reshape(-1), places.reshape(-1), (pointer * (gate / writing)).reshape(-1))
        with np.errstate(divide="ignore"):
            np.log(scores, out=scores)
        scores += np.log(writing) + np.float32(self._piece_bonus - self._edit_cost)
        scores[:, [START, PAD, UNKNOWN]] = -np.inf
        return scores

    def _apply_budget(self, budget: Budget, scores: Floats) -> None:
        """Forbid what is spent, favour what is owed, and keep the last sentence open until it is paid."""
        by_class = np.where(budget.allowed(), _OWED_BONUS * budget.owing(), -np.inf).astype(np.float32)
        scores += by_class[:, self._vocabulary.classes]
        is_late = self._cursor.position > self._last_inner_stop[self._owners]
        scores[np.ix_(is_late & (budget.owed() > 0), self._vocabulary.stops)] = -np.inf

    def advance(self, parents: Ints, actions: Ints) -> None:
        self._length += 1
        self._owners, self._previous = self._owners[parents], actions
        self._hidden, self._cell = self._hidden[parents], self._cell[parents]
        self._cursor = self._cursor.select(parents).advance(self._vocabulary.folded[actions])
        self._placeholders_left = self._placeholders_left[parents] - (
            actions[:, None] == self._vocabulary.placeholders
        )
        self._counts = self._counts[parents]
        if self._budget:
            classes = self._vocabulary.classes[actions]
            self._counts = spend(self._counts, classes)
            self._budget.advance(parents, classes)
