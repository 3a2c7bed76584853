"""The engine of a `styleeq_slot` bundle: from a request to drafts, and from drafts to candidates."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from math import inf
from typing import TypeVar

from fairseq_styleeq.controls.counting import count_words, sets_parse_count, unmet_settings
from fairseq_styleeq.controls.wordlists import PARSE_NAMES, ControlSet
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.protocol import Adjustment, Attempt, Brief, Candidate
from fairseq_styleeq.engines.records import Outline, Rewrite
from fairseq_styleeq.engines.request import Request
from fairseq_styleeq.engines.slot.choices import find_choices
from fairseq_styleeq.engines.slot.composing import outline_counts, outline_job
from fairseq_styleeq.engines.slot.editing import edited_drafts
from fairseq_styleeq.engines.slot.faithful import Swap, keeps_content, least_merit, restyle, weigh_swaps
from fairseq_styleeq.engines.slot.filling import fill
from fairseq_styleeq.engines.slot.free import FreeRewriter
from fairseq_styleeq.engines.slot.likelihoods import style_likelihoods
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.settings import Settings
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.engines.tallies import count_texts, kept_controls
from fairseq_styleeq.engines.threads import on_threads
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.text.tokens import words

_BATCH_CHARACTERS = 16_000
#: How many drafts are written out, beyond the number asked for, in search of ones that meet the request.
_SPARE_DRAFTS = 48

#: About what a content word comes to in an output, with the listed words beside it.
_CHARACTERS_PER_CONTENT_WORD = 9
#: Word-list counts can always be exact, so missing one weighs more than missing all the parse counts.
_WORD_LIST_WEIGHT = 100

Item = TypeVar("Item")
Result = TypeVar("Result")


class SlotEngine:
    #: The manifest's account of what such a bundle serves.
    MODES = ("faithful", "free")
    REQUESTS = ("counts", "siblings", "compose", "edit")
    vouches_for_words = True

    def __init__(self, bundle: Bundle) -> None:
        self.settings = Settings(**bundle.manifest["settings"])
        self._model = SlotGraphs(bundle)

    def attempts(self, request: Request) -> list[Attempt]:
        propose = partial(self._propose, request=request, style=self._style_id(request.style))
        return [lambda briefs: _in_batches(propose, briefs, lambda brief: len(brief.text))]

    def edit(self, changes: Sequence[Adjustment]) -> list[list[Candidate]]:
        """Every safe change of syntax. Which of them moves the count is for the caller to see."""
        return _in_batches(self._edit, [change.text for change in changes], len)

    def compose(self, outlines: Sequence[Outline]) -> list[Rewrite]:
        """A sentence for each outline. Parse counts guide the model, and need a parser to be checked."""
        return _in_batches(
            self._compose, outlines, lambda outline: _CHARACTERS_PER_CONTENT_WORD * len(outline.content)
        )

    def likelihoods(self, sentences: Sequence[str], style: str) -> dict[str, Floats]:
        own = self._model.styles.index(style)
        styles = [own, *self._model.rivals(own)]
        totals = style_likelihoods(self._model, list(map(Source.read, sentences)), styles)
        return {self._model.styles[each]: column for each, column in zip(styles, totals.T, strict=True)}

    def _edit(self, texts: Sequence[str]) -> list[list[Candidate]]:
        sources, common = list(map(Source.read, texts)), self._model.vocabulary.common
        return [
            [Candidate(source.write(draft, common)) for draft in drafts]
            for source, drafts in zip(
                sources, edited_drafts(self._model, sources, self.settings), strict=True
            )
        ]

    def _style_id(self, name: str | None) -> int | None:
        return None if name is None else self._model.styles.index(name)

    def _propose(
        self, briefs: Sequence[Brief], request: Request, style: int | None
    ) -> list[Iterator[Candidate]]:
        terms = [term for term in map(words, request.keep_words) if term]
        sources = [Source.read(brief.text, terms) for brief in briefs]
        requested = [brief.counts for brief in briefs]
        strength = self.settings.strength if request.strength is None else request.strength
        drafts: Sequence[Iterable[Draft]]
        swaps: Sequence[Sequence[Swap]] = [()] * len(sources)
        if request.mode == "free":
            if style is not None and not (request.counts or request.siblings):
                restyled = self._restyle_listed_words(sources, request, style, strength)
                sources = [Source.read(text, terms) for text in restyled]
            rewriter = FreeRewriter(self._model, self.settings, request, style, strength)
            drafts = rewriter.rewrite(sources, requested)
        elif style is None:
            drafts = [[source.whole] for source in sources]
        else:
            # Alternatives and choices draw on swaps that are too weak for the best draft.
            least = -inf if request.choices or request.n_best > 1 else least_merit(strength, self.settings)
            swaps = weigh_swaps(self._model, sources, style, self.settings, least_merit=least)
            drafts = [
                restyle(source, own, strength, self.settings)
                for source, own in zip(sources, swaps, strict=True)
            ]
        return [
            self._written(source, own if source.has_words else [source.whole], wanted, request, its_swaps)
            for source, own, wanted, its_swaps in zip(sources, drafts, requested, swaps, strict=True)
        ]

    def _restyle_listed_words(
        self, sources: Sequence[Source], request: Request, style: int, strength: float
    ) -> Iterator[str]:
        """Free mode starts from the safest changes: those of faithful mode that keep the content."""
        least = least_merit(strength, self.settings)
        swaps = weigh_swaps(self._model, sources, style, self.settings, least_merit=least)
        kept = kept_controls(request)
        for source, own in zip(sources, swaps, strict=True):
            usable = [swap for swap in own if keeps_content(source, swap, kept)]
            yield source.write(
                next(restyle(source, usable, strength, self.settings)), self._model.vocabulary.common
            )

    def _written(
        self,
        source: Source,
        drafts: Iterable[Draft],
        requested: Mapping[str, int],
        request: Request,
        swaps: Sequence[Swap],
    ) -> Iterator[Candidate]:
        """Drafts written out. Those that meet the requested counts come first, and then the nearest."""
        common = self._model.vocabulary.common
        written: Iterable[tuple[str, Draft]] = (
            (source.write(draft, common), draft) for draft in islice(drafts, request.n_best + _SPARE_DRAFTS)
        )
        for text, draft in _nearest_first(written, requested, self._model.controls) if requested else written:
            yield Candidate(text, find_choices(source, draft, text, swaps, common) if request.choices else ())

    def _compose(self, outlines: Sequence[Outline]) -> list[Rewrite]:
        controls = self._model.controls
        requested = [outline_counts(outline, controls) for outline in outlines]
        jobs = [
            outline_job(
                outline.content, counts, self._style_id(outline.style), self.settings.word_bonus, controls
            )
            for outline, counts in zip(outlines, requested, strict=True)
        ]
        fillings = fill(self._model, jobs, beam=self.settings.beam, best_only=True)
        common = self._model.vocabulary.common
        outputs = [job.source.write(best.draft, common) for job, (best,) in zip(jobs, fillings, strict=True)]
        parsed = [
            output for output, counts in zip(outputs, requested, strict=True) if sets_parse_count(counts)
        ]
        with_parses = iter(count_texts(parsed, parses=True, controls=controls))
        rewrites = []
        for outline, wanted, output in zip(outlines, requested, outputs, strict=True):
            counts = next(with_parses) if sets_parse_count(wanted) else count_words(words(output), controls)
            unmet = unmet_settings(wanted, wanted, counts)
            rewrites.append(Rewrite(" ".join(outline.content), output, outline.style, wanted, counts, unmet))
        return rewrites


def _nearest_first(
    written: Iterable[tuple[str, Draft]], requested: Mapping[str, int], controls: ControlSet
) -> Iterator[tuple[str, Draft]]:
    """An exact draft is given at once, unless it takes a parser to tell, which wants them all together."""
    parses = sets_parse_count(requested)
    waiting: dict[str, Draft] = {}
    for text, draft in written:
        if parses or _distance(count_words(words(text), controls), requested):
            waiting.setdefault(text, draft)
        else:
            yield text, draft
    counts = dict(zip(waiting, count_texts(list(waiting), parses=parses, controls=controls), strict=True))
    yield from sorted(waiting.items(), key=lambda each: _distance(counts[each[0]], requested))


def _distance(counts: Mapping[str, int], requested: Mapping[str, int]) -> int:
    """How far `counts` are from the request."""
    return sum(
        abs(counts[name] - max(count, 0)) * (1 if name in PARSE_NAMES else _WORD_LIST_WEIGHT)
        for name, count in requested.items()
        if name in counts
    )


def _in_batches(
    work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], size: Callable[[Item], int]
) -> list[Result]:
    """Do `work` on batches of items of like size."""
    order = sorted(range(len(items)), key=lambda index: size(items[index]))
    batches: list[list[Item]] = []
    for index in order:
        if not batches or (len(batches[-1]) + 1) * size(items[index]) > _BATCH_CHARACTERS:
            batches.append([])
        batches[-1].append(items[index])
    results = on_threads(work, batches)
    by_index = dict(zip(order, chain(*results), strict=True))
    return [by_index[index] for index in range(len(items))]
