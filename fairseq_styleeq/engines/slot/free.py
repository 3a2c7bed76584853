"""Free transfer: the content stays, and the gap filler writes the listed words anew."""

from collections.abc import Mapping, Sequence

from fairseq_styleeq.controls.counting import count_words, sets_parse_count
from fairseq_styleeq.controls.siblings import sentence_seed, shape_of
from fairseq_styleeq.controls.tags import TAGS
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.slot.filling import Contrast, Filled, Job, fill
from fairseq_styleeq.engines.slot.frames import PRONOUNS, punctuation_job, source_job
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.settings import Settings, between
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.engines.tallies import kept_controls
from fairseq_styleeq.search.beam import Ints
from fairseq_styleeq.search.budget import count_rows, override_counts
from fairseq_styleeq.search.gaps import MARGIN
from fairseq_styleeq.search.hints import EditCosts

#: What it costs to depart from the source's words where counts force a change. More would only put the
#: changes off to the sentence's end.
_FORCED_COSTS = EditCosts(insert=2.0, delete=3.0, substitute=4.0)
#: What it costs to insert, delete and replace a mark, just above strength 0 and at strength 1.
_MARK_COSTS = ((6.0, 0.5), (6.0, 0.5), (6.0, 0.0))
#: A change pays only after its cost, so the search must look further behind than without costs.
_MARGIN = 3 * MARGIN
#: The drafts of one beam are much alike, so only this many go before those from siblings.
_FROM_ONE_BEAM = 4
#: Siblings beyond the outputs wanted, since some give the same output.
_SPARE_SIBLINGS = 4
#: For a parse count: a search with each of these bonuses for a listed word, in nats, and its beam and costs.
_PARSE_BONUSES = (-1.0, 0.0, 1.0, 2.0)
_PARSE_BEAM = 12
_PARSE_COSTS = EditCosts(insert=0.5, delete=1.5, substitute=1.0)
#: Among those drafts, a token's difference from the source's length weighs as much as this many nats.
_NATS_PER_TOKEN = 4

#: The words that say who speaks of whom, in what tense, and whether a thing is so.
_NARRATION = PRONOUNS | {"helper_verb", "negation"}


class FreeRewriter:
    """Free mode for one request."""

    def __init__(
        self, model: SlotGraphs, settings: Settings, request: Request, style: int | None, strength: float
    ) -> None:
        self._model = model
        self._controls = model.controls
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
            rows = count_rows(
                [count_words(source.norms, self._controls) for source in sources], self._controls
            )
            jobs = [
                self._job(source, override_counts(row, wanted, self._controls))
                for source, row, wanted in zip(sources, rows, requested, strict=True)
            ]
            return _drafts(self._fill(jobs, max(self._settings.beam, request.n_best), _FORCED_COSTS))
        return self._restyle(sources, self._style)

    def _restyle(self, sources: Sequence[Source], style: int) -> list[list[Draft]]:
        """Punctuation, then words. Only the rougher alternatives may change the narrator or the tense."""
        wanted = self._request.n_best
        best = self._punctuate(sources)
        starts = [own[0] for own in best]
        if self._strength > self._settings.search_above:
            best = self._reword(sources, starts, self._strength, self._kept | _NARRATION)
        if wanted == 1:
            return best
        boldest = self._reword(sources, starts, 1.0, self._kept)
        rougher = self._from_siblings(
            sources, [{}] * len(sources), wanted + _SPARE_SIBLINGS, style, paper=False
        )
        return [
            [own[0], *bold[:_FROM_ONE_BEAM], *rough, *bold[_FROM_ONE_BEAM:]]
            for own, bold, rough in zip(best, boldest, rougher, strict=True)
        ]

    def _punctuate(self, sources: Sequence[Source]) -> list[list[Draft]]:
        """Write the marks anew, between words that all stay."""
        costs = EditCosts(*(between(ends, self._strength) for ends in _MARK_COSTS))
        _, tags = self._model.read([source.words for source in sources])
        jobs = [
            punctuation_job(source, [TAGS[tag] for tag in own], self._style, self._controls)
            for source, own in zip(sources, tags, strict=True)
        ]
        settings = self._settings
        contrast = self._contrast(settings.mark_contrast * self._strength, settings.mark_contrast_limit)
        return _drafts(self._search(jobs, settings.beam, costs, contrast))

    def _reword(
        self, sources: Sequence[Source], starts: Sequence[Draft], strength: float, kept: set[str]
    ) -> list[list[Draft]]:
        """Write anew the listed words that are not `kept`, at a cost for each departure from `starts`."""
        settings = self._settings
        share = (strength - settings.search_above) / (1 - settings.search_above) if strength < 1 else 1
        ends = (settings.insert_cost, settings.delete_cost, settings.substitute_cost)
        costs = EditCosts(*(between(each, share) for each in ends))
        (unset,) = count_rows([{}], self._controls)
        jobs = [
            source_job(source, unset, self._style, kept, self._controls, near=start)
            for source, start in zip(sources, starts, strict=True)
        ]
        contrast = self._contrast(settings.contrast * strength, settings.contrast_limit)
        return _drafts(self._search(jobs, settings.beam, costs, contrast))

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
                override_counts(row, wanted, self._controls)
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
            for source, row in zip(sources, count_rows(requested, self._controls), strict=True)
            for bonus in _PARSE_BONUSES
        ]
        beams = iter(self._fill(jobs, _PARSE_BEAM, _PARSE_COSTS))
        return _drafts(
            [
                _nearest_in_length(source, [one for _ in _PARSE_BONUSES for one in next(beams)])
                for source in sources
            ]
        )

    def _contrast(self, weight: float, limit: float) -> Contrast | None:
        return None if self._style is None else Contrast(self._model.rivals(self._style), weight, limit)

    def _fill(self, jobs: Sequence[Job], beam: int, costs: EditCosts) -> list[list[Filled]]:
        """A search for words, at the request's strength."""
        contrast = self._contrast(self._settings.contrast * self._strength, self._settings.contrast_limit)
        return self._search(jobs, beam, costs, contrast)

    def _search(
        self, jobs: Sequence[Job], beam: int, costs: EditCosts, contrast: Contrast | None
    ) -> list[list[Filled]]:
        return fill(
            self._model, jobs, beam=beam, margin=_MARGIN, length_penalty=0, contrast=contrast, costs=costs
        )

    def _job(self, source: Source, counts: Ints, word_bonus: float = 0.0) -> Job:
        return source_job(source, counts, self._style, self._kept, self._controls, word_bonus=word_bonus)


def _nearest_in_length(source: Source, pool: Sequence[Filled]) -> list[Filled]:
    """Scores with different word bonuses do not compare, so the source's length has the larger say."""
    return sorted(
        pool, key=lambda one: abs(len(one.draft) - len(source.tokens)) - one.score / _NATS_PER_TOKEN
    )


def _drafts(fillings: Sequence[Sequence[Filled]]) -> list[list[Draft]]:
    return [[one.draft for one in each] for each in fillings]
