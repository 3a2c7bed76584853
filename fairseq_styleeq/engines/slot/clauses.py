"""Meet parse counts in faithful mode: propose changes of syntax, and let the parser say which come nearer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.controls.tags import TAGS
from fairseq_styleeq.controls.wordings.sentence import TaggedSentence
from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.engines.slot.faithful import Swap, make_swaps
from fairseq_styleeq.engines.slot.filling import Job, fill
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.engines.slot.subordination import with_frames, with_relatives, without_relatives
from fairseq_styleeq.search.budget import count_rows
from fairseq_styleeq.search.gaps import Frame, unopened_brackets

#: Adverbs that add an adverb phrase and next to no meaning.
_LIGHT_ADVERBS = ("indeed", "really", "actually", "simply", "certainly")
#: Adverbs that cannot go without turning the sentence around.
_NEGATIVE_ADVERBS = {
    "never",
    "hardly",
    "scarcely",
    "barely",
    "seldom",
    "rarely",
    "nowhere",
    "neither",
    "longer",
}
_CLAUSES = frozenset({"s", "sbar"})
_MOST_STEPS = 4
_MOST_CANDIDATES = 16


def meet_parse_counts(
    model: SlotGraphs,
    source: Source,
    draft: Draft,
    *,
    swaps: Sequence[Swap],
    tags: Sequence[str],
    requested: Mapping[str, int],
    style: int | None,
    distances: Callable[[Sequence[Draft]], list[int]],
) -> Draft:
    """Change `draft` a step at a time, while `distances` says that a step comes nearer to the request."""
    (distance,) = distances([draft])
    syntax = sorted(
        (swap for swap in swaps if _changes_syntax(source, swap)), key=lambda swap: -swap.likelihood
    )
    for _ in range(_MOST_STEPS):
        if not distance:
            break
        candidates = [new for swap in syntax if (new := make_swaps(source, [swap], draft)) != draft]
        del candidates[_MOST_CANDIDATES:]
        if not _CLAUSES.isdisjoint(requested):
            candidates += _with_other_clauses(model, source, draft)
        if "advp" in requested:
            candidates += _without_adverbs(source, draft, tags)
            candidates += _most_fluent(model, source, list(_with_adverbs(source, draft, tags)), style)
        nearest = min(zip(distances(candidates), range(len(candidates)), strict=True), default=(distance, 0))
        if nearest[0] >= distance:
            break
        distance, draft = nearest[0], candidates[nearest[1]]
    return draft


def _changes_syntax(source: Source, swap: Swap) -> bool:
    return len(swap.pieces) != swap.end - swap.start or any(
        piece in LISTED or piece == "." for piece in swap.pieces
    )


def _with_other_clauses(model: SlotGraphs, source: Source, draft: Draft) -> Iterator[Draft]:
    """The least noticeable first. The words of a name or a term stay side by side."""
    _, (tag_ids,) = model.read([source.words_of(draft)])
    sentence = TaggedSentence(source.norms_of(draft), [TAGS[tag] for tag in tag_ids])
    pairs = {pair for pair in pairwise(draft) if source.fixed.issuperset(pair)}
    for propose in (without_relatives, with_relatives, with_frames):
        for new in propose(draft, sentence):
            if pairs <= set(pairwise(new)) and source.fixed & set(draft) <= set(new):
                yield new


def _without_adverbs(source: Source, draft: Draft, tags: Sequence[str]) -> Iterator[Draft]:
    """The draft less one run of adverbs, and less the comma that set it off."""
    norms = source.norms_of(draft)
    is_adverb = [
        isinstance(piece, int) and tags[piece].startswith("RB") and piece not in source.fixed
        for piece in draft
    ]
    for start in range(len(draft)):
        if not is_adverb[start] or (start and is_adverb[start - 1] and norms[start - 1] not in LISTED):
            continue
        end = start
        while (
            end < len(draft)
            and is_adverb[end]
            and norms[end] not in LISTED
            and norms[end] not in _NEGATIVE_ADVERBS
        ):
            end += 1
        set_off = norms[end : end + 1] == [","] and (start == 0 or norms[start - 1] in ",;:“")
        if end > start:
            yield draft[:start] + draft[end + set_off :]


def _with_adverbs(source: Source, draft: Draft, tags: Sequence[str]) -> Iterator[Draft]:
    """The draft with a light adverb before a verb, after a helper verb, or at the start."""
    norms = source.norms_of(draft)
    unused = [adverb for adverb in _LIGHT_ADVERBS if adverb not in norms]
    for place, piece in enumerate(draft[:-1]):
        if isinstance(piece, int) and tags[piece].startswith(("VB", "MD")) and norms[place + 1] != "n't":
            gap = place + (LISTED.get(norms[place]) == "helper_verb" or norms[place] == "'s")
            if gap and norms[gap - 1] not in _LIGHT_ADVERBS:
                yield from ([*draft[:gap], adverb, *draft[gap:]] for adverb in unused[:3])
    if unused and norms[0] not in _LIGHT_ADVERBS:
        gap = int(norms[0] in "“‘")
        yield [*draft[:gap], unused[0], ",", *draft[gap:]]


def _most_fluent(
    model: SlotGraphs, source: Source, drafts: Sequence[Draft], style: int | None
) -> list[Draft]:
    nothing, auto = count_rows([count_words([]), {}])
    jobs = []
    for draft in drafts:
        norms = source.norms_of(draft)
        jobs.append(Job(source, draft, Frame(norms, nothing, auto, unopened_brackets(norms)), style))
    scored = sorted((each[0] for each in fill(model, jobs, beam=1)), key=lambda one: -one.score)
    return [one.draft for one in scored[: _MOST_CANDIDATES // 2]]
