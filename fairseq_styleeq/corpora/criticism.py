"""Learns the rewriter's critic from drafts and their corrections."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from fairseq_styleeq.corpora.prose_recipe import Correction
from fairseq_styleeq.corpora.rewriting import Pair
from fairseq_styleeq.engines.rewriter.critic import MOST_COUNT, Critic, features, places_of
from fairseq_styleeq.engines.rewriter.moves import find_moves
from fairseq_styleeq.engines.rewriter.prompt import task_name, typed_plainly
from fairseq_styleeq.engines.rewriter.signs import TABLE_SIZE, Signs, read_signs
from fairseq_styleeq.engines.rewriter.spelling import respelt

_WIDTH = 48
_EPOCHS, _BATCH_DRAFTS = 12, 256
_LEARNING_RATE, _WEIGHT_DECAY = 0.005, 0.2

Places = NDArray[np.int32]


class Lesson(NamedTuple):
    """A draft's moves, and which of them are `suspects`: at least one of those has broken it."""

    style: str
    source: str
    moves: list[Signs]
    suspects: list[bool]

    @classmethod
    def of(cls, correction: Correction) -> "Lesson":
        style, _, verdict, source, draft, target = correction
        draft = respelt(draft, source) if draft else target
        moves = read_signs(style, source, draft)
        mends = [move.place for move in find_moves(draft, target)] if verdict == "broken" else []
        suspects = [
            any(mend.start <= place.new_end + 1 and place.new_start <= mend.end + 1 for mend in mends)
            for place in (signs.move.place for signs in moves)
        ]
        return cls(style, source, moves, suspects)


class _Tally:
    """For each place, how many sources have shown its sign."""

    def __init__(self, moves: Iterable[tuple[str, Sequence[Signs]]]) -> None:
        self._of_source: dict[str, Places] = defaultdict(lambda: np.zeros(0, np.int32))
        for source, own in moves:
            self._of_source[source] = np.union1d(self._of_source[source], places_of(own))
        self._counts = np.bincount(np.concatenate([*self._of_source.values()]), minlength=TABLE_SIZE)

    def stored(self) -> NDArray[np.uint8]:
        return np.minimum(self._counts, MOST_COUNT).astype(np.uint8)

    def without(self, source: str, places: Places) -> NDArray[np.intp]:
        """The counts at `places`, as they would be if `source` were new."""
        is_own = np.isin(places, self._of_source[source], kind="sort")
        return np.minimum(self._counts[places] - is_own, MOST_COUNT)


def approved_signs(correct: Iterable[Pair]) -> dict[str, NDArray[Any]]:
    """The arguments of `Critic.approving`, for more pairs than it has learned from."""
    counts = _approved(correct).stored()
    places = np.flatnonzero(counts).astype(np.int32)
    return {"places": places, "counts": counts[places]}


def _approved(correct: Iterable[Pair]) -> _Tally:
    typed = (
        (task_name(pair.style, pair.changes), typed_plainly(pair.source), typed_plainly(pair.target))
        for pair in correct
    )
    return _Tally((source, read_signs(task, source, target)) for task, source, target in typed)


def learn_critic(corrections: Sequence[Correction], correct: Iterable[Pair], styles: Sequence[str]) -> Critic:
    """`correct` are all the pairs whose moves count as approved, the corrections' targets among them."""
    lessons = [lesson for lesson in map(Lesson.of, corrections) if lesson.moves]
    approved = _approved(correct)
    corrected = _Tally((each.source, [*compress(each.moves, each.suspects)]) for each in lessons)
    drafts = []
    for style, source, moves, suspects in lessons:
        counts = [tally.without(source, places_of(moves)) for tally in (approved, corrected)]
        inputs = features(moves, np.array(styles) == style, *counts)
        drafts.append((torch.from_numpy(inputs), torch.tensor(suspects)))
    return Critic(np.array(styles), approved.stored(), corrected.stored(), *_fitted_layers(drafts))


def _fitted_layers(drafts: Sequence[tuple[torch.Tensor, torch.Tensor]]) -> list[NDArray[np.float32]]:
    torch.manual_seed(0)
    spread, mean = torch.std_mean(torch.cat([inputs for inputs, _ in drafts]), dim=0)
    spread += 0.01
    hidden, output = nn.Linear(len(mean), _WIDTH), nn.Linear(_WIDTH, 1)
    network = nn.Sequential(hidden, nn.ReLU(), output, nn.Softplus())
    batches = [batch for _ in range(_EPOCHS) for batch in torch.randperm(len(drafts)).split(_BATCH_DRAFTS)]
    optimizer = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        inputs, suspects = zip(*(drafts[at] for at in batch.tolist()), strict=True)
        optimizer.zero_grad()
        torch.autograd.backward(_loss(network((torch.cat(inputs) - mean) / spread)[:, 0], suspects))
        optimizer.step()
        schedule.step()
    with torch.no_grad():  # the stored layer takes its inputs unscaled
        hidden.weight.div_(spread)
        hidden.bias.sub_(hidden.weight @ mean)
        return [torch.vstack([layer.weight.T, layer.bias]).numpy() for layer in (hidden, output)]


def _loss(risks: torch.Tensor, suspects: Sequence[torch.Tensor]) -> torch.Tensor:
    """The negative log-likelihood that all other moves are sound, and not all of each draft's suspects."""
    is_suspect = torch.cat(list(suspects))
    draft = torch.repeat_interleave(torch.tensor([len(each) for each in suspects]))[is_suspect]
    together = torch.zeros(len(suspects)).index_add(0, draft, risks[is_suspect])[draft.unique()]
    return (risks[~is_suspect].sum() - torch.log(-torch.expm1(-together - 1e-4)).sum()) / len(suspects)
