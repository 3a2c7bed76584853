"""How likely each move is to have broken its sentence, as corrected drafts have shown it.

Two tables count how often each sign stood in a correct target, and how often in a move that was corrected. A
network of one hidden layer weighs a move's counts. `preprocess/critic.py` writes the file.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairseq_styleeq.engines.rewriter.signs import Signs

CRITIC_FILE = Path(__file__).with_name("critic.npz")
MOST_COUNT = 255  # a count is stored in a byte


class Critic(NamedTuple):
    """The file's arrays. Each layer's last row is its bias."""

    styles: NDArray[np.str_]
    approved: NDArray[np.uint8]
    corrected: NDArray[np.uint8]
    hidden_layer: NDArray[np.float32]
    output_layer: NDArray[np.float32]

    def approving(self, places: NDArray[np.int32], counts: NDArray[np.uint8]) -> "Critic":
        """This critic, as if it had also seen the signs at `places` in so many correct targets."""
        approved = self.approved.copy()
        approved[places] += np.minimum(counts, MOST_COUNT - approved[places])
        return self._replace(approved=approved)

    def risks(self, style: str, moves: Sequence[Signs]) -> list[float]:
        """A draft is sound with the probability exp(-sum of its moves' risks)."""
        if not moves:
            return []
        places = places_of(moves)
        inputs = features(moves, self.styles == style, self.approved[places], self.corrected[places])
        hidden = np.maximum(inputs @ self.hidden_layer[:-1] + self.hidden_layer[-1], 0)
        return list(np.logaddexp(hidden @ self.output_layer[:-1] + self.output_layer[-1], 0)[:, 0])


def places_of(moves: Sequence[Signs]) -> NDArray[np.int32]:
    """All their signs' places, kind by kind. Place 0 stands in for a kind of which a move has none."""
    return np.array([place for move in moves for kind in move.places for place in kind or [0]], np.int32)


def features(
    moves: Sequence[Signs], style: NDArray[np.bool_], approved: NDArray[Any], corrected: NDArray[Any]
) -> NDArray[np.float32]:
    """A row for each move. The counts are those at `places_of(moves)`."""
    lengths = np.array([len(kind) or 1 for move in moves for kind in move.places])
    starts = np.cumsum(lengths) - lengths
    good, bad = (np.log(counts + np.float32(0.5)) for counts in (approved, corrected))
    columns = [
        np.minimum.reduceat(good, starts),
        np.maximum.reduceat(good, starts),
        np.add.reduceat(good, starts) / lengths,
        np.maximum.reduceat(bad, starts),
        np.maximum.reduceat(bad - good, starts),
        np.log1p([move.sizes for move in moves]),
        np.tile(style, len(moves)),
    ]
    return np.hstack([column.reshape(len(moves), -1) for column in columns], dtype=np.float32)


@cache
def shipped_critic() -> Critic:
    with np.load(CRITIC_FILE) as stored:
        return Critic(**stored)
