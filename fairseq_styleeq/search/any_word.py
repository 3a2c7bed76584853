"""The search of a model that may write any word of its dictionary, such as the paper's."""

import numpy as np

from fairseq_styleeq.controls.vocabulary import BOS, EOS, PAD
from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.search.beam import Floats, Ints
from fairseq_styleeq.search.budget import UNLISTED, Budget
from fairseq_styleeq.search.stepping import Step, Stepper


class AnyWordSpace:
    """Masks the words whose budget is spent, and the end while any is left.

    `classes` has the class of each word of the dictionary, `budgets` is (sentences, controls), and `longest`
    is the most words of each sentence. As that nears, only words that are owed remain.
    """

    end = EOS

    def __init__(
        self, stepper: Stepper, classes: Ints, budgets: Ints, longest: Ints, controls: ControlSet
    ) -> None:
        self._stepper = stepper
        self._listed = np.flatnonzero(classes != UNLISTED)
        self._classes = classes
        self._budget = Budget(budgets, controls)
        self._room = np.maximum(longest, self._budget.owed())
        rows = np.arange(len(budgets))
        self._step = Step(rows, rows, np.full(len(rows), EOS), np.zeros_like(rows), budgets)

    def scores(self) -> Floats:
        scores = self._stepper(self._step)
        owed = self._budget.owed()
        tight = owed >= self._room
        allowed = np.where(tight[:, None], self._budget.owing(), self._budget.allowed())
        listed = np.where(allowed[:, self._classes[self._listed]], scores[:, self._listed], -np.inf)
        # Should the dictionary have no word that is owed, the sentence ends short rather than not at all.
        may_end = (owed == 0) | (tight & np.isinf(listed).all(axis=1))
        end = np.where(may_end, scores[:, EOS], -np.inf)
        scores[tight] = -np.inf
        scores[:, self._listed] = listed
        scores[:, EOS] = end
        scores[:, [BOS, PAD]] = -np.inf
        return scores

    def advance(self, parents: Ints, actions: Ints) -> None:
        self._budget.advance(parents, self._classes[actions])
        self._room = self._room[parents] - 1
        step = self._step
        self._step = Step(parents, step.owners[parents], actions, step.cursors[parents], step.counts[parents])
