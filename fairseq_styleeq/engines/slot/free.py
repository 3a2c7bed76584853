"""Free transfer: only the content stays, and the gap filler chooses the rest."""

from collections.abc import Mapping, Sequence

import numpy as np

from fairseq_styleeq.controls.counting import count_words, sets_parse_count
from fairseq_styleeq.controls.siblings import sentence_seed, shape_of
from fairseq_styleeq.controls.wordlists import CONTROLS, LISTED, NAMES
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.slot.filling import Contrast, Filled, Job, fill
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.recasting import Recaster
from fairseq_styleeq.engines.slot.settings import Settings, between
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.engines.tallies import kept_controls
from fairseq_styleeq.search.beam import Ints
from fairseq_styleeq.search.budget import AUTO, COSTS, count_rows, override_counts, word_classes
from fairseq_styleeq.search.gaps import MARGIN, Frame, unopened_brackets
from fairseq_styleeq.search.hints import EditCosts

#: What it costs to depart from the source's words. More would only put the changes off to the sentence's end.
_FORCED_COSTS = EditCosts(insert=2.0, delete=3.0, substitute=4.0)
#: A change pays only after its cost, so the search must look further behind than without costs.
_MARGIN = 3 * MARGIN
_SPARE_SIBLINGS = 4
_PARSE_BEAM = 12
_PARSE_BONUSES = (-1.0, 0.0, 1.0, 2.0)
_PARSE_COSTS = EditCosts(insert=0.5, delete=1.5, substitute=1.0)


class FreeRewriter:
    """Free mode for one request."""

    def __init__(
        self, model: SlotGraphs, settings: Settings, request: Request, style: int | None, strength: float
    ) -> None:
        self._model = model
        self._settings = settings
        self._request = request
        self._style = style
        self._strength = strength
        self._kept = kept_controls(request)

    def rewrite(self, sources: Sequence[Source], requested: Sequence[Mapping[str, int]]) -> list[list[Draft]]:
        """Drafts of each source, best first."""
        request = self._request
        if request.siblings and self._style is not None:
            return self._from_siblings(sources, requested, request.siblings, self._style, paper=True)
        if sets_parse_count(request.counts):
            return self._for_parse_counts(sources, requested)
        if request.counts or self._style is None:
            jobs = [
                self._job(source, override_counts(count_rows([count_words(source.norms)])[0], wanted))
                for source, wanted in zip(sources, requested, strict=True)
            ]
            return _drafts(self._fill(jobs, max(self._settings.beam, request.n_best), _FORCED_COSTS))
        return self._restyle(sources, self._style)

    def _restyle(self, sources: Sequence[Source], style: int) -> list[list[Draft]]:
        """Shifts of person and tense, then a search. Alternatives go from the mildest to the roughest."""
        wanted = self._request.n_best
        recaster = Recaster(self._model, self._settings, sources, style=style, kept=self._kept)
        drafts = recaster.drafts(self._strength, alternatives=wanted > 1)
        starts = [own[0] for own in drafts]
        searched: list[list[Draft]] = []
        if self._strength > self._settings.search_above:
            searched = self._search(sources, starts, self._strength)
            drafts = [[*first[:2], *others] for first, others in zip(searched, drafts, strict=True)]
        if wanted == 1:
            return drafts
        boldest = searched if self._strength == 1 else self._search(sources, starts, 1.0)
        rougher = self._from_siblings(
            sources, [{}] * len(sources), wanted + _SPARE_SIBLINGS, style, paper=False
        )
        return [[*own, *bold, *rough] for own, bold, rough in zip(drafts, boldest, rougher, strict=True)]

    def _search(
        self, sources: Sequence[Source], starts: Sequence[Draft], strength: float
    ) -> list[list[Draft]]:
        """Rewrite all gaps, with no count set, at a cost for each departure from `starts`."""
        settings = self._settings
        share = (strength - settings.search_above) / (1 - settings.search_above)
        ends = (settings.insert_cost, settings.delete_cost, settings.substitute_cost)
        costs = EditCosts(*(between(each, share) for each in ends))
        jobs = [
            self._job(source, count_rows([{}])[0], near=start)
            for source, start in zip(sources, starts, strict=True)
        ]
        return _drafts(self._fill(jobs, settings.beam, costs, strength=strength))

    def _from_siblings(
        self,
        sources: Sequence[Source],
        requested: Sequence[Mapping[str, int]],
        number: int,
        style: int,
        *,
        paper: bool,
    ) -> list[list[Draft]]:
        """The best output for each sibling's counts. The paper ranks them by the model's likelihood alone."""
        _, tags = self._model.read([source.words for source in sources])
        rows = [
            [
                override_counts(row, wanted)
                for row in self._model.siblings(style).sample(
                    shape_of(tag_ids), number, sentence_seed(self._request.seed, source.norms)
                )
            ]
            for source, wanted, tag_ids in zip(sources, requested, tags, strict=True)
        ]
        jobs = [self._job(source, row) for source, own in zip(sources, rows, strict=True) for row in own]
        beam = self._settings.beam
        beams = iter(
            fill(self._model, jobs, beam=beam, best_only=True)
            if paper
            else self._fill(jobs, beam // 2, _FORCED_COSTS)
        )
        best = [[next(beams)[0] for _ in own] for own in rows]
        return _drafts([sorted(each, key=lambda one: -one.score_per_token) for each in best])

    def _for_parse_counts(
        self, sources: Sequence[Source], requested: Sequence[Mapping[str, int]]
    ) -> list[list[Draft]]:
        """Drafts from terse to wordy for the parser to choose among, with word-list counts left open."""
        jobs = [
            self._job(source, row, bonus)
            for source, row in zip(sources, count_rows(requested), strict=True)
            for bonus in _PARSE_BONUSES
        ]
        beams = iter(self._fill(jobs, _PARSE_BEAM, _PARSE_COSTS))
        return _drafts(
            [
                _nearest_in_length(source, [one for _ in _PARSE_BONUSES for one in next(beams)])
                for source in sources
            ]
        )

    def _fill(
        self, jobs: Sequence[Job], beam: int, costs: EditCosts, *, strength: float | None = None
    ) -> list[list[Filled]]:
        contrast = None
        if self._style is not None:
            weight = self._settings.contrast * (strength or self._strength)
            contrast = Contrast(self._model.rivals(self._style), weight, self._settings.contrast_limit)
        return fill(
            self._model, jobs, beam=beam, margin=_MARGIN, length_penalty=0, contrast=contrast, costs=costs
        )

    def _job(
        self, source: Source, counts: Ints, word_bonus: float = 0.0, *, near: Draft | None = None
    ) -> Job:
        """Strip `source` down to what stays. `near` is the source with some listed words replaced."""
        counts = counts.copy()
        kept = self._kept
        for name, count in count_words(source.norms).items():
            if name in kept:
                counts[NAMES.index(name)] = count
        if kept & {control.name for control in CONTROLS if control.group == "pronouns"}:
            counts = override_counts(counts, {name: counts[NAMES.index(name)] for name in kept})
        draft = _stays(source, kept, counts)
        norms = source.norms_of(draft)
        staying = COSTS[word_classes(norms)].sum(axis=0)
        budget = np.where(counts == AUTO, AUTO, np.maximum(counts - staying, 0))
        closed = [*source.closed_gaps(draft), *unopened_brackets(norms)]
        hints: list[list[str]] = [[]]
        for place, norm in enumerate(source.norms_of(near) if near else source.norms):
            if len(hints) <= len(draft) and draft[len(hints) - 1] == place:
                hints.append([])
            elif norm in LISTED:
                hints[-1].append(norm)
        return Job(source, draft, Frame(norms, budget, counts, closed, hints, word_bonus), self._style)


def _stays(source: Source, kept: set[str], counts: Ints) -> Draft:
    """The content and the words to keep, with the brackets and parts of names that the counts allow."""
    room = np.where(counts == AUTO, len(source.norms), counts)
    draft: Draft = []
    open_brackets: list[bool] = []
    for place, norm in enumerate(source.norms):
        if norm not in LISTED:
            stays = open_brackets.pop() if norm == ")" and open_brackets else True
        else:
            before_kept_nt = "negation" in kept and source.norms[place + 1 : place + 2] == ["n't"]
            stays = norm == "(" or place in source.fixed or LISTED[norm] in kept or before_kept_nt
            if stays:
                left = room - COSTS[word_classes([norm])[0]]
                stays = place in source.terms or bool((left >= np.minimum(room, 0)).all())
                room = left if stays else room
            if norm == "(":
                open_brackets.append(stays)
        if stays:
            draft.append(place)
    return draft


def _nearest_in_length(source: Source, pool: Sequence[Filled]) -> list[Filled]:
    """Scores with different word bonuses do not compare, so the source's length has the larger say."""
    return sorted(pool, key=lambda one: abs(len(one.draft) - len(source.tokens)) - one.score / 4)


def _drafts(fillings: Sequence[Sequence[Filled]]) -> list[list[Draft]]:
    return [[one.draft for one in each] for each in fillings]
