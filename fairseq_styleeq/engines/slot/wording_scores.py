"""What the chooser makes of every wording that the inventory offers for some sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fairseq_styleeq.controls.tags import TAGS
from fairseq_styleeq.controls.wordings import Slot, Wording
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.source import Source
from fairseq_styleeq.search.beam import Floats, Ints


@dataclass(frozen=True)
class WordingScores:
    """Each array has a row for each wording of each of `slots`, which come with their sentence's index.

    `ids` are the wordings' in the inventory, and `currents` the row of the wording that the slot has. `fits`
    and `priors` are (rows, styles), and add up to logits.
    """

    tags: list[list[str]]
    slots: list[tuple[int, Slot]]
    ids: Ints
    currents: Ints
    fits: Floats
    priors: Floats
    _slots: Ints

    def offered(self, rows: Ints) -> Iterator[tuple[int, Slot, Wording]]:
        """The sentence's index, the slot and the wording of each of `rows`."""
        owners = self._slots[rows]
        for owner, place in zip(
            owners.tolist(), (rows - self._slots.searchsorted(owners)).tolist(), strict=True
        ):
            index, slot = self.slots[owner]
            yield index, slot, slot.wordings[place]

    @property
    def is_current(self) -> np.ndarray:
        is_current: np.ndarray = self.currents == np.arange(len(self.currents))
        return is_current

    def likelihoods(self, logits: Floats | None = None) -> Floats:
        """Log-probabilities within each slot, from the model's logits or from others with the same rows."""
        logits = self.fits + self.priors if logits is None else logits
        firsts = np.flatnonzero(np.diff(self._slots, prepend=-1))
        likelihoods: Floats = logits - np.logaddexp.reduceat(logits, firsts)[self._slots]
        return likelihoods


def score_wordings(model: SlotGraphs, sources: Sequence[Source], *, open_only: bool = False) -> WordingScores:
    states, tag_ids = model.read([source.words for source in sources])
    tags = [[TAGS[tag] for tag in each] for each in tag_ids]
    slots = [
        (index, slot)
        for index, source in enumerate(sources)
        for slot in model.inventory.propose(source.norms, tags[index], open_only=open_only)
    ]
    known = model.wording_ids
    ids = np.array([known[wording.key] for _, slot in slots for wording in slot.wordings], np.intp)
    table = np.array(
        [(index, slot.start, slot.end, slot.current, len(slot.wordings)) for index, slot in slots], np.intp
    ).reshape(-1, 5)
    sizes = table[:, 4]
    owners = np.repeat(np.arange(len(slots)), sizes)
    fits = priors = np.zeros((0, len(model.styles)), np.float32)
    if slots:
        fits, priors = model.choose(states, table[:, :3], owners, ids)
    currents = (np.cumsum(sizes) - sizes + table[:, 3])[owners]
    return WordingScores(tags, slots, ids, currents, fits, priors, owners)
