"""The search of `styleeq_slot`: walk through a frame of tokens, and spend a budget in its gaps.

One search serves every request. A frame of content alone is the paper's task. With its pronouns left in, they
are kept in place. A whole sentence with no budget is scored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fairseq_styleeq.controls.wordlists import BUILT_IN, ControlSet
from fairseq_styleeq.search.beam import Floats, Hypothesis, Ints, beam_search
from fairseq_styleeq.search.budget import AUTO, UNLISTED, Budget, spend, word_classes
from fairseq_styleeq.search.hints import EditCosts, Hints
from fairseq_styleeq.search.neighbours import CLOSER, EDGE, PENALTIES, STOP, kind_of
from fairseq_styleeq.search.stepping import SHIFT, START, Step, Stepper, actions_of
from fairseq_styleeq.text.render import Piece

#: The most listed words in one gap, unless the budget needs more room, and the most even then.
GAP_WORDS, MOST_GAP_WORDS = 6, 12
#: Hypotheses further behind the best than this, in nats, are dropped. Wider searches did no better on
#: validation.
MARGIN = 4.0
#: With every word-list count set, all hypotheses come out equally long, and this is enough to find the best.
_FIXED_LENGTH_MARGIN = 1.25
#: A hypothesis is credited with this for each word that it owed, so that putting
#: the words off does not look better than spending them.
_WORD_COST = 0.5

# The search's actions are the model's, but for these two: write the frame's next token, and end.
_NEXT, _END = SHIFT, START
_BRACKET = actions_of(BUILT_IN).ids["("]
_STEMS = [actions_of(BUILT_IN).ids[stem] for stem in ("ca", "wo")]
_PUNCTUATION, _NEGATION = word_classes(["(", "n't"])


@dataclass(frozen=True)
class Frame:
    """The tokens that must come out, in order, and what may be added.

    Attributes:
        norms: Content, and any listed words that stay.
        budget: How many words of each control to add, (controls,).
        counts: The counts that the model is told, (controls,).
        closed: The gaps that take no word; gap `i` lies before token `i`. A ")" after one gets no "(".
        hints: The words that the source had in each gap, for a search with edit costs.
        word_bonus: Nats added for each word whose count is not set. Without it, short sentences win.
    """

    norms: Sequence[str]
    budget: Ints
    counts: Ints
    closed: Sequence[int] = ()
    hints: Sequence[Sequence[str]] = ()
    word_bonus: float = 0.0


class Filling(NamedTuple):
    """Indices into the frame and added words, and their log-probability with bonuses and costs."""

    pieces: list[Piece]
    score: float

    def norms(self, frame: Frame) -> list[str]:
        return [frame.norms[piece] if isinstance(piece, int) else piece for piece in self.pieces]


def fill_gaps(
    stepper: Stepper,
    frames: Sequence[Frame],
    *,
    controls: ControlSet,
    beam: int,
    margin: float = MARGIN,
    length_penalty: float = 1.0,
    costs: EditCosts | None = None,
    best_only: bool = False,
) -> list[list[Filling]]:
    """The best fillings of each frame: at least one, and at most `beam`. `best_only` is quicker."""
    space = _GapSpace(stepper, frames, costs, controls)
    credits = (space.budget.owed() * _WORD_COST).tolist()
    margins = np.where(space.budget.is_fixed() & best_only, _FIXED_LENGTH_MARGIN, margin).astype(np.float32)
    found = beam_search(space, len(frames), beam=beam, margin=margins, length_penalty=length_penalty)
    return [
        [_filling(one, credit, space.actions.words) for one in each[: 1 if best_only else None]]
        for each, credit in zip(found, credits, strict=True)
    ]


def _filling(hypothesis: Hypothesis, credit: float, words: Sequence[str]) -> Filling:
    place = -1
    pieces: list[Piece] = [(place := place + 1) if a == _NEXT else words[a] for a in hypothesis.actions]
    return Filling(pieces, hypothesis.score - credit)


class _GapSpace:
    """Tables by place in a frame, the frames laid end to end, and the state of each row."""

    end = _END

    def __init__(
        self, stepper: Stepper, frames: Sequence[Frame], costs: EditCosts | None, controls: ControlSet
    ) -> None:
        self.stepper = stepper
        self.controls = controls
        self.actions = actions_of(controls)
        self.action_kinds = np.array([kind_of(word) for word in self.actions.words])
        self.penalties = PENALTIES[:, self.action_kinds]
        budgets = np.stack([frame.budget for frame in frames])
        self.budget = Budget(budgets, controls)
        self.word_bonus = np.array([frame.word_bonus for frame in frames], np.float32)
        sizes = np.array([len(frame.norms) + 1 for frame in frames])
        starts = np.cumsum(sizes) - sizes

        self.kinds = np.array([kind for frame in frames for kind in (*map(kind_of, frame.norms), EDGE)])
        self.model_actions = np.array(
            [self.actions.ids.get(norm, SHIFT) for frame in frames for norm in (*frame.norms, "")]
        )
        is_open = np.array([is_open for frame in frames for is_open in _open_gaps(frame)])
        open_gaps = np.maximum(np.add.reduceat(is_open, starts, dtype=np.intp), 1)
        width = np.clip(-(-self.budget.owed() // open_gaps) + 1, GAP_WORDS, MOST_GAP_WORDS)
        self.room = is_open * np.repeat(width, sizes)
        room_so_far = np.cumsum(self.room)
        self.room_later = np.repeat(room_so_far[starts + sizes - 1], sizes) - room_so_far
        self.brackets_needed, self.brackets_allowed = np.concatenate(
            [_brackets(frame) for frame in frames], axis=1
        )
        self.brackets = self.brackets_allowed[starts + sizes - 1]
        self.hints = costs and Hints(
            [gap for frame in frames for gap in frame.hints], starts, costs, controls
        )

        rows, zeros = np.arange(len(frames)), np.zeros(len(frames), np.intp)
        self.step = Step(rows, rows, zeros + START, zeros, np.stack([frame.counts for frame in frames]))
        self.places, self.last_kinds, self.in_gap, self.opened = starts, zeros + EDGE, zeros, zeros

    def scores(self) -> Floats:
        scores = self.stepper(self.step)
        places, owners = self.places, self.step.owners
        kinds = self.kinds[places]
        forward = (
            scores[np.arange(len(places)), self.model_actions[places]] + PENALTIES[self.last_kinds, kinds]
        )

        left, owed, owing = self.budget.left(), self.budget.owed(), self.budget.owing()
        room = self.room[places] - self.in_gap
        may_idle = (owed < room + self.room_later[places]) & (self.in_gap < GAP_WORDS)
        idle = np.where(may_idle, self.word_bonus[owners], -np.inf)
        by_class = np.where(owing, np.float32(_WORD_COST), idle[:, None].astype(np.float32))
        must_open = self.opened < self.brackets_needed[places]
        may_open = must_open | ((self.opened < self.brackets_allowed[places]) & (room > 0))
        bracket = (
            scores[:, _BRACKET] + PENALTIES[self.last_kinds, _BRACKET] + _WORD_COST * owing[:, _PUNCTUATION]
        )
        left[:, _PUNCTUATION] -= (
            self.brackets[owners] - self.opened
        )  # set aside for the brackets still to open
        by_class[(left <= 0) | (room <= 0)[:, None]] = -np.inf

        scores += by_class.take(self.actions.classes, axis=1)
        scores += self.penalties[self.last_kinds]
        if self.hints:
            scores -= self.hints.writing()
            forward -= self.hints.leaving(places)
        scores[:, _STEMS] += np.where((by_class[:, [_NEGATION]] > -np.inf) & (room > 1)[:, None], 0, -np.inf)
        scores[:, _BRACKET] = np.where(may_open, bracket, -np.inf)
        forward[must_open | ((owed > self.room_later[places]) & (room > 0))] = -np.inf
        scores[:, _NEXT] = np.where(kinds == EDGE, -np.inf, forward)
        scores[:, _END] = np.where(kinds == EDGE, forward, -np.inf)
        return scores

    def advance(self, parents: Ints, actions: Ints) -> None:
        moves = actions == _NEXT
        places = self.places[parents]
        written = np.where(moves, self.model_actions[places], actions)
        self.budget.advance(parents, np.where(moves, UNLISTED, self.actions.classes[actions]))
        self.last_kinds = np.where(moves, self.kinds[places], self.action_kinds[actions])
        self.in_gap = np.where(moves, 0, self.in_gap[parents] + 1)
        self.opened = self.opened[parents] + (actions == _BRACKET)
        self.places = places + moves
        if self.hints:
            self.hints.advance(parents, actions, self.places)
        self.step = Step(
            parents,
            self.step.owners[parents],
            written,
            self.step.cursors[parents] + (written == SHIFT),
            spend(self.step.counts[parents], self.actions.classes[written], self.controls),
        )


def _open_gaps(frame: Frame) -> list[bool]:
    """Nothing follows a sentence's stop, or comes between a word and its "n't"."""
    is_open = [norm != "n't" for norm in frame.norms] + [True]
    for gap in frame.closed:
        is_open[gap] = False
    tail = len(frame.norms)
    while tail and kind_of(frame.norms[tail - 1]) in (STOP, CLOSER):
        tail -= 1
    stops = [place for place in range(tail, len(frame.norms)) if kind_of(frame.norms[place]) == STOP]
    first_closed = stops[0] + 1 if stops else tail + 1
    is_open[first_closed:] = [False] * (len(is_open) - first_closed)
    return is_open


def unopened_brackets(norms: Sequence[str]) -> list[int]:
    """The places of the closing brackets that no "(" among `norms` opens."""
    places, depth = [], 0
    for place, norm in enumerate(norms):
        if norm == ")" and not depth:
            places.append(place)
        else:
            depth += (norm == "(") - (norm == ")")
    return places


def _brackets(frame: Frame) -> Ints:
    """How many "(" must have been added to leave each gap, and how many may have been, (2, gaps).

    Each ")" without a partner gets one, as far as the budget goes, before the last word that it can enclose.
    """
    table = np.zeros((2, len(frame.norms) + 1), np.intp)
    if ")" not in frame.norms:
        return table
    budget = frame.budget[_PUNCTUATION]
    since = 0
    for place in unopened_brackets(frame.norms)[: None if budget == AUTO else budget]:
        if place in frame.closed:
            continue
        word = place
        while word and kind_of(frame.norms[word]) in (STOP, CLOSER):
            word -= 1
        table[0, word:] += 1
        table[1, min(since, word) :] += 1
        since = place + 1
    return table
