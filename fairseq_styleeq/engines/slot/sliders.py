"""Meet word-list counts with the smallest change: just those words go or come, where that reads best."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, islice, product

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.tags import TAGS
from fairseq_styleeq.controls.wordings.sentence import FINITE, MARKS, TaggedSentence
from fairseq_styleeq.controls.wordlists import LISTED, WORD_CONTROLS
from fairseq_styleeq.engines.slot.filling import Job, fill
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.search.budget import count_rows
from fairseq_styleeq.search.gaps import MARGIN, Frame, unopened_brackets

_MOST_REMOVALS = 24
#: A word that a sentence does not need is unlikely everywhere, so the search must look further behind than
#: usual.
_MARGIN = 3 * MARGIN
_TOTALS = [control for control in WORD_CONTROLS if control.parts]


def meet_counts(
    model: SlotGraphs,
    sources: Sequence[Source],
    drafts: Sequence[Draft],
    requested: Sequence[Mapping[str, int]],
    *,
    style: int | None,
    beam: int,
) -> list[list[Draft]]:
    """For each draft, those that differ from it only as the word-list counts demand, best first."""
    _, tags = model.read([source.words_of(draft) for source, draft in zip(sources, drafts, strict=True)])
    jobs = [
        [
            _job(source, shorter, wanted, style)
            for shorter in islice(_removals(source, draft, its_tags, wanted), _MOST_REMOVALS)
        ]
        for source, draft, its_tags, wanted in zip(sources, drafts, tags, requested, strict=True)
    ]
    beams = iter(fill(model, list(chain(*jobs)), beam=beam, margin=_MARGIN))
    pools = [[one for _ in own for one in next(beams)] for own in jobs]
    return [[one.draft for one in sorted(pool, key=lambda one: -one.score)] for pool in pools]


def _removals(
    source: Source, draft: Draft, tags: Sequence[int], requested: Mapping[str, int]
) -> Iterator[Draft]:
    """Each way to take out the words that are too many."""
    norms = source.norms_of(draft)
    sentence = TaggedSentence(norms, [TAGS[tag] for tag in tags])
    have = count_words(norms)
    surpluses: list[tuple[tuple[str, ...], int]] = [
        ((name,), have[name] - max(requested[name], 0)) for name in requested if name in LISTED.values()
    ]
    for total in _TOTALS:
        if total.name in requested:
            coming = sum(max(requested.get(part, have[part]), 0) for part in total.parts)
            surpluses.append(
                (tuple(p for p in total.parts if p not in requested), coming - max(requested[total.name], 0))
            )
    options = []
    for names, surplus in surpluses:
        places = [
            p for p, norm in enumerate(norms) if LISTED.get(norm) in names and draft[p] not in source.terms
        ]
        loose = [place for place in places if draft[place] not in source.fixed]
        places = loose if len(loose) >= surplus else places
        options.append(list(islice(combinations(places, min(max(surplus, 0), len(places))), _MOST_REMOVALS)))

    for choice in product(*options):
        gone = set(chain(*choice))
        for bracket in [place for place in gone if norms[place] == "("]:
            gone.update(bracket + 1 + place for place in unopened_brackets(norms[bracket + 1 :])[:1])
        stand_ins: dict[int, str] = {}
        for place in gone:
            marks = _stand_in(sentence, place, may_add_marks="punctuation" not in requested)
            stand_ins |= {at: "." if at != place and at in gone else mark for at, mark in marks.items()}
        mended = (stand_ins.get(place, None if place in gone else piece) for place, piece in enumerate(draft))
        yield [piece for piece in mended if piece is not None]


def _stand_in(sentence: TaggedSentence, place: int, *, may_add_marks: bool) -> dict[int, str]:
    """The mark, by place, that keeps a sentence whole when it loses the joint at `place`."""
    words = sentence.words
    subject_end = sentence.noun_phrase_end(place + 1)
    between_clauses = (
        subject_end is not None
        and sentence.tags[sentence.skip_adverbs(subject_end)] in FINITE
        and sentence.has_tag(0, place, FINITE)
    )
    if words[place] in (";", ":"):
        return {place: "."} if between_clauses else {}
    if sentence.tags[place] != "CC" and not (words[place] in ("so", "yet") and between_clauses):
        return {}
    if words[place - 1] == ",":
        return {place - 1: ";"} if between_clauses else {}
    if not may_add_marks:
        return {place: "."} if between_clauses and words[place - 1] not in MARKS else {}
    return (
        {}
        if words[place - 1] in MARKS or words[place + 1] in MARKS
        else {place: ";" if between_clauses else ","}
    )


def _job(source: Source, draft: Draft, requested: Mapping[str, int], style: int | None) -> Job:
    norms = source.norms_of(draft)
    have = count_words(norms)
    added = {name: max(requested.get(name, count) - count, 0) for name, count in have.items()}
    for total in _TOTALS:
        from_parts = sum(added[part] for part in total.parts)
        loose = [part for part in total.parts if part not in requested]
        if added[total.name] > from_parts and loose:
            added = {name: count for name, count in added.items() if name not in loose}
        else:
            added[total.name] = from_parts
    budget, counts = count_rows([added, {name: have[name] + count for name, count in added.items()}])
    closed = [*source.closed_gaps(draft), *unopened_brackets(norms)]
    return Job(source, draft, Frame(norms, budget, counts, closed), style)
