"""What a search tells a model at each step, and what `styleeq_slot` can do in answer."""

from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from fairseq_styleeq.controls.wordlists import ControlSet
from fairseq_styleeq.search.beam import Floats, Ints
from fairseq_styleeq.search.budget import word_classes

SHIFT, START = 0, 1

#: A model reads a count as: is it set, is it at least 1, at least 2, ... (levels, features).
COUNT_CODES = np.tril(np.ones((9, 8), np.float32), -1)


class Actions(NamedTuple):
    """Shift to the next content word, or write a listed word. The second place is fairseq's padding.

    `ids` has the listed words only. The built-in ones come first, so theirs are the same in every model.
    """

    words: tuple[str, ...]
    ids: dict[str, int]
    classes: Ints


@cache
def actions_of(controls: ControlSet) -> Actions:
    words = ("<shift>", "<pad>", *controls.listed)
    ids = {word: index for index, word in enumerate(words) if word in controls.listed}
    return Actions(words, ids, word_classes(words, controls))


class Step(NamedTuple):
    """The live hypotheses. All are (rows,) but the `counts` still to spend, which are (rows, controls).

    Row `i` continues row `parents[i]` of the last step, or sentence `parents[i]` at the first. It belongs to
    sentence `owners[i]`, has last written `previous[i]`, and has `cursors[i]` content words behind it.
    """

    parents: Ints
    owners: Ints
    previous: Ints
    cursors: Ints
    counts: Ints


class Stepper(Protocol):
    """A decoder that has read a batch of sentences, and keeps the state of each hypothesis."""

    def __call__(self, step: Step) -> Floats:
        """Log-probabilities of what comes next, (rows, actions). The caller may overwrite them."""


def count_levels(counts: Ints) -> Ints:
    """The rows of `COUNT_CODES` for `counts`."""
    return np.minimum(counts + 1, len(COUNT_CODES) - 1)
