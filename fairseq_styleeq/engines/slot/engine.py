"""The engine of a `styleeq_slot` bundle: from a request to drafts, and from drafts to checked sentences."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from fairseq_styleeq.controls.annotators import find_annotator
from fairseq_styleeq.controls.counting import count_words, resolve_settings, sets_parse_count, unmet_settings
from fairseq_styleeq.controls.wordlists import PARSE_NAMES, describe_controls
from fairseq_styleeq.engines.bundle import Bundle
from fairseq_styleeq.engines.records import Outline, Request, Rewrite, Style
from fairseq_styleeq.engines.slot.choices import find_choices
from fairseq_styleeq.engines.slot.clauses import meet_parse_counts
from fairseq_styleeq.engines.slot.composing import outline_counts, outline_job
from fairseq_styleeq.engines.slot.faithful import Swap, keeps_content, least_merit, restyle, weigh_swaps
from fairseq_styleeq.engines.slot.filling import fill
from fairseq_styleeq.engines.slot.free import FreeRewriter
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.settings import Settings
from fairseq_styleeq.engines.slot.sliders import meet_counts
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.engines.tallies import count_texts, kept_controls
from fairseq_styleeq.engines.threads import on_threads
from fairseq_styleeq.errors import unknown_name
from fairseq_styleeq.text.tokens import words

_BATCH_CHARACTERS = 16_000
#: How many drafts are written out, beyond the number asked for, in search of ones that meet the request.
_SPARE_DRAFTS = 48

Item = TypeVar("Item")


class SlotEngine:
    def __init__(self, bundle: Bundle) -> None:
        try:
            if bundle.manifest["controls"] != describe_controls():
                raise bundle.damaged("it was made with other controls")
            self.settings = Settings(**bundle.manifest["settings"])
            self._model = SlotGraphs(bundle)
            self._styles = {style["name"]: Style(**style) for style in bundle.manifest["styles"]}
        except (KeyError, TypeError) as error:
            raise bundle.damaged(f"its manifest or vocabulary is incomplete ({error})") from error

    @property
    def styles(self) -> Mapping[str, Style]:
        return self._styles

    def rewrite(self, sentences: Sequence[str], request: Request) -> list[Rewrite]:
        style = self._style_id(request.style)
        return _in_batches(partial(self._rewrite, request=request, style=style), sentences, len)

    def compose(self, outlines: Sequence[Outline]) -> list[Rewrite]:
        """A sentence for each outline. Parse counts guide the model, and need a parser to be checked."""
        return _in_batches(self._compose, outlines, lambda outline: 9 * len(outline.content) + 1)

    def _style_id(self, name: str | None) -> int | None:
        if name is not None and name.lower() not in self._styles:
            raise unknown_name("style", name, self._styles)
        return None if name is None else self._model.styles.index(name.lower())

    def _rewrite(self, sentences: Sequence[str], request: Request, style: int | None) -> list[Rewrite]:
        terms = [term for term in map(words, request.keep_words) if term]
        sources = [Source.read(sentence, terms) for sentence in sentences]
        parses = sets_parse_count(request.counts)
        requested = (
            [resolve_settings(request.counts, counts) for counts in count_texts(sentences, parses=parses)]
            if request.counts
            else [{}] * len(sources)
        )
        strength = self.settings.strength if request.strength is None else request.strength
        drafts: Sequence[Iterable[Draft]]
        swaps: Sequence[Sequence[Swap]] = [()] * len(sources)
        if request.mode == "free" and strength > 0:
            if style is not None and not (request.counts or request.siblings):
                sources = [
                    Source.read(text, terms)
                    for text in self._restyle_listed_words(sources, request, style, strength)
                ]
            drafts = FreeRewriter(self._model, self.settings, request, style, strength).rewrite(
                sources, requested
            )
        else:
            drafts, swaps = self._faithful(sources, requested, request, style, strength)
        return [
            self._finish(
                sentence, source, own if source.has_words else [source.whole], wanted, request, its_swaps
            )
            for sentence, source, own, wanted, its_swaps in zip(
                sentences, sources, drafts, requested, swaps, strict=True
            )
        ]

    def _restyle_listed_words(
        self, sources: Sequence[Source], request: Request, style: int, strength: float
    ) -> Iterator[str]:
        """Free mode starts from the safest changes: those of faithful mode that keep the content."""
        swaps, _ = weigh_swaps(self._model, sources, style, self.settings)
        kept = kept_controls(request)
        for source, own in zip(sources, swaps, strict=True):
            usable = [swap for swap in own if keeps_content(source, swap, kept)]
            yield source.write(
                next(restyle(source, usable, strength, self.settings)), self._model.vocabulary.common
            )

    def _faithful(
        self,
        sources: Sequence[Source],
        requested: Sequence[Mapping[str, int]],
        request: Request,
        style: int | None,
        strength: float,
    ) -> tuple[Sequence[Iterable[Draft]], Sequence[Sequence[Swap]]]:
        """Wordings for the style, then syntax for the parse counts, then words for the word-list counts."""
        restyles = style is not None and strength > 0
        parses = sets_parse_count(request.counts) and find_annotator() is not None
        swaps: Sequence[Sequence[Swap]] = [()] * len(sources)
        drafts: Sequence[Iterable[Draft]] = [[source.whole] for source in sources]
        if restyles or parses:
            needs_others = parses or request.choices or request.n_best > 1
            least = -math.inf if needs_others else least_merit(strength, self.settings)
            swaps, tags = weigh_swaps(self._model, sources, style, self.settings, least_merit=least)
        if restyles:
            drafts = [
                restyle(source, own, strength, self.settings)
                for source, own in zip(sources, swaps, strict=True)
            ]
        if not request.counts:
            return drafts, swaps

        best = [next(iter(own)) for own in drafts]
        if parses:
            for index, source in enumerate(sources):
                wanted = {name: count for name, count in requested[index].items() if name in PARSE_NAMES}
                best[index] = meet_parse_counts(
                    self._model,
                    source,
                    best[index],
                    swaps=swaps[index],
                    tags=tags[index],
                    requested=wanted,
                    style=style,
                    distances=partial(self._parse_distances, source, wanted),
                )
        beam = max(self.settings.beam, request.n_best)
        return meet_counts(self._model, sources, best, requested, style=style, beam=beam), swaps

    def _parse_distances(
        self, source: Source, requested: Mapping[str, int], drafts: Sequence[Draft]
    ) -> list[int]:
        texts = [source.write(draft, self._model.vocabulary.common) for draft in drafts]
        return [_distance(counts, requested) for counts in count_texts(texts, parses=True)]

    def _finish(
        self,
        sentence: str,
        source: Source,
        drafts: Iterable[Draft],
        requested: Mapping[str, int],
        request: Request,
        swaps: Sequence[Swap],
    ) -> Rewrite:
        """Write drafts out and count them afresh. Those that meet the request come first."""
        common = self._model.vocabulary.common
        parses = sets_parse_count(request.counts)
        written: dict[str, Draft] = {}
        counted: dict[str, dict[str, int]] = {}
        met = 0
        for draft in islice(drafts, request.n_best + _SPARE_DRAFTS):
            text = source.write(draft, common)
            if text not in written:
                written[text] = draft
                counted[text] = count_words(source.norms if text == source.text else words(text))
                met += not requested or (not parses and not _distance(counted[text], requested))
            if met == request.n_best:
                break
        if parses:
            counted = dict(zip(written, count_texts(list(written), parses=True), strict=True))
        (output, counts), *others = sorted(counted.items(), key=lambda each: _distance(each[1], requested))
        as_near = [text for text, its in others if _distance(its, requested) == _distance(counts, requested)]
        return Rewrite(
            source=sentence,
            output=output,
            style=request.style and request.style.lower(),
            requested=requested,
            counts=counts,
            unmet=unmet_settings(request.counts, requested, counts),
            alternatives=tuple(as_near[: request.n_best - 1]),
            choices=find_choices(source, written[output], output, swaps, common) if request.choices else (),
        )

    def _compose(self, outlines: Sequence[Outline]) -> list[Rewrite]:
        requested = [outline_counts(outline) for outline in outlines]
        jobs = [
            outline_job(outline.content, counts, self._style_id(outline.style), self.settings.word_bonus)
            for outline, counts in zip(outlines, requested, strict=True)
        ]
        fillings = fill(self._model, jobs, beam=self.settings.beam, best_only=True)
        common = self._model.vocabulary.common
        outputs = [job.source.write(best.draft, common) for job, (best,) in zip(jobs, fillings, strict=True)]
        parsed = [
            output for output, counts in zip(outputs, requested, strict=True) if sets_parse_count(counts)
        ]
        with_parses = iter(count_texts(parsed, parses=True))
        rewrites = []
        for outline, wanted, output in zip(outlines, requested, outputs, strict=True):
            counts = next(with_parses) if sets_parse_count(wanted) else count_words(words(output))
            style = outline.style and outline.style.lower()
            unmet = unmet_settings(wanted, wanted, counts)
            rewrites.append(Rewrite(" ".join(outline.content), output, style, wanted, counts, unmet))
        return rewrites


def _distance(counts: Mapping[str, int], requested: Mapping[str, int]) -> int:
    """How far `counts` are from the request. Word-list counts, which can always be exact, weigh most."""
    return sum(
        abs(counts[name] - max(count, 0)) * (1 if name in PARSE_NAMES else 100)
        for name, count in requested.items()
        if name in counts
    )


def _in_batches(
    work: Callable[[Sequence[Item]], list[Rewrite]], items: Sequence[Item], size: Callable[[Item], int]
) -> list[Rewrite]:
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
