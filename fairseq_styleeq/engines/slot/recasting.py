"""Put a sentence into the person and the tense that mark a style, as the gap filler judges them."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from fairseq_styleeq.controls.tags import TAGS
from fairseq_styleeq.controls.wordings.sentence import TaggedSentence
from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.settings import Settings, between
from fairseq_styleeq.engines.slot.shifts import Shift, shifts_of_person, shifts_of_tense
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.engines.slot.weighing import Weigher

_ALTERNATIVES = 3

Proposer = Callable[[TaggedSentence], Iterable[Shift]]
#: A source's index, and the shifts made to it so far.
_Path = tuple[int, Shift]


class Recaster:
    """Recasts `sources` in one style. Names, terms and the words of the `kept` controls stay as they are."""

    def __init__(
        self,
        model: SlotGraphs,
        settings: Settings,
        sources: Sequence[Source],
        *,
        style: int,
        kept: Container[str],
    ) -> None:
        self._settings, self._sources, self._kept = settings, sources, kept
        self._weigher = Weigher(model, sources, [style, *model.rivals(style)])
        _, tag_ids = model.read([source.words for source in sources])
        self._tags = [[TAGS[tag] for tag in each] for each in tag_ids]

    def drafts(self, strength: float, *, alternatives: bool) -> list[list[Draft]]:
        """For each source, its best draft and, if wanted, those with other shifts that have any merit."""
        needed = between(self._settings.shift_merit_needed, strength)
        paths: list[_Path] = [(index, {}) for index in range(len(self._sources))]
        for propose in (shifts_of_person, shifts_of_tense):  # in this order, since verbs agree with persons
            branches = []
            for (index, made), weighed in zip(paths, self._weigh(paths, propose), strict=True):
                best = weighed[0][1] if weighed and weighed[0][0] > needed else {}
                others = [{}, *(shift for merit, shift in weighed[:_ALTERNATIVES] if merit > 0)]
                shifts = [best, *(shift for shift in others if alternatives and shift != best)]
                branches += [(index, made | shift) for shift in shifts]
            paths = branches
        found: list[list[Draft]] = [[] for _ in self._sources]
        for index, made in paths:
            found[index].append(self._draft(index, made))
        return found

    def _weigh(self, paths: Sequence[_Path], propose: Proposer) -> list[list[tuple[float, Shift]]]:
        """The shifts that could follow each path, with their merits, best first."""
        proposals = [list(self._allowed(index, made, propose)) for index, made in paths]
        totals = self._weigher.totals(
            [
                (index, self._draft(index, made | shift))
                for (index, made), own in zip(paths, proposals, strict=True)
                for shift in ([{}, *own] if own else ())
            ]
        )
        markings = totals[:, 0] - (np.logaddexp.reduce(totals[:, 1:], axis=1) if totals.shape[1] > 1 else 0)
        scores = zip(markings.tolist(), totals[:, 0].tolist(), strict=True)
        weighed = []
        for own in proposals:
            old_marking, old_likelihood = next(scores) if own else (0.0, 0.0)
            merits = [
                marking
                - old_marking
                - self._settings.shift_misfit_weight * max(old_likelihood - likelihood, 0)
                for marking, likelihood in islice(scores, len(own))
            ]
            weighed.append(sorted(zip(merits, own, strict=True), key=lambda each: -each[0]))
        return weighed

    def _allowed(self, index: int, made: Shift, propose: Proposer) -> Iterator[Shift]:
        source = self._sources[index]
        norms = source.norms_of(self._draft(index, made))
        for shift in propose(TaggedSentence(norms, self._tags[index])):
            touched = [word for place, new in shift.items() for word in (norms[place], new)]
            is_free = all(word in LISTED and LISTED[word] not in self._kept for word in touched)
            if is_free and source.fixed.isdisjoint(shift):
                yield shift

    def _draft(self, index: int, shift: Shift) -> Draft:
        return [shift.get(place, place) for place in range(len(self._sources[index].tokens))]
