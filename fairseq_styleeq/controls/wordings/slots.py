"""Slots and wordings: what the inventory proposes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

Pieces = tuple[str | int, ...]


class Wording(NamedTuple):
    """One way to fill a slot.

    Attributes:
        key: The stable name under which a model learns this wording.
        pieces: New words (norms) and indices of source tokens, which keep their spelling.
        writable: False if the wording counts in training but must not be put into this sentence.
        doubtful: True if the rule cannot tell whether it is safe here, so that it needs the model's word.
    """

    key: str
    pieces: Pieces
    writable: bool = True
    doubtful: bool = False


class Slot(NamedTuple):
    """The tokens ``start:end`` of a sentence and the ways to word them; it has ``wordings[current]``."""

    start: int
    end: int
    wordings: tuple[Wording, ...]
    current: int

    def apply(self, words: Sequence[str], wording: Wording) -> list[str]:
        """Return the sentence with this slot filled by `wording`."""
        filling = [words[piece] if isinstance(piece, int) else piece for piece in wording.pieces]
        return [*words[: self.start], *filling, *words[self.end :]]

    def barring(self, is_unfit: Callable[[Pieces], bool]) -> Slot:
        """Return this slot with its unfit wordings made unwritable; the current one stays."""
        slot = self
        for position, wording in enumerate(self.wordings):
            if wording.writable and position != self.current and is_unfit(wording.pieces):
                wordings = list(slot.wordings)
                wordings[position] = Wording(wording.key, wording.pieces, writable=False)
                slot = Slot(self.start, self.end, tuple(wordings), self.current)
        return slot


def span(start: int, end: int) -> Pieces:
    """Return the pieces that copy the source tokens ``start:end``."""
    return tuple(range(start, end))
