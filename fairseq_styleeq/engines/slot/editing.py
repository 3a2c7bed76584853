"""Edits from the inventory: its rules know where a comma may go, or a sentence end, with no harm done."""

from collections.abc import Iterator, Sequence

import numpy as np

from fairseq_styleeq.controls.wordings.rules.clauses import is_dependent, is_enclosed
from fairseq_styleeq.controls.wordings.sentence import FINITE, NEGATIONS, NOMINATIVES, TaggedSentence, wordset
from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.engines.slot.faithful import Swap, make_swaps, safe_swaps
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.settings import Settings
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.engines.slot.wording_scores import score_wordings

#: Besides the listed words, these come and go with a sentence's syntax.
_SYNTAX = frozenset({".", "which", "who", "whom"})
#: Each of these needs a negation before it.
_AFTER_NEGATION = wordset("any anyone anybody anything anywhere anymore ever either even only yet until nor")
_BEFORE_NOUNS = wordset("a the my your his her its our their")
_TAKE_NOT = wordset("am is are was were 'm 're can could will would should must might")


def edited_drafts(model: SlotGraphs, sources: Sequence[Source], settings: Settings) -> list[list[Draft]]:
    """Each source with one change of syntax, in every way that is safe, the likeliest first."""
    scores = score_wordings(model, sources, open_only=True)
    likelihoods = scores.likelihoods().mean(axis=1)  # an edit has no style
    weighed = safe_swaps(model, sources, scores, settings, likelihoods, likelihoods, least_merit=-np.inf)
    drafts = []
    for source, swaps, tags in zip(sources, weighed, scores.tags, strict=True):
        sentence = TaggedSentence(source.norms, tags)
        swaps += [*_short_joints(sentence), *_negations(sentence)]
        drafts.append([make_swaps(source, [swap]) for swap in swaps if _is_syntax(source, swap)])
    return drafts


def _is_syntax(source: Source, swap: Swap) -> bool:
    """Whether a swap adds or drops small words, rather than putting one word for another."""
    before, after = source.norms[swap.start : swap.end], source.norms_of(swap.pieces)
    lost, gained = set(before) - set(after), set(after) - set(before)
    is_exchange = all(any(map(str.isalpha, words)) for words in (lost, gained))
    return not is_exchange and all(norm in LISTED or norm in _SYNTAX for norm in lost | gained)


def _short_joints(s: TaggedSentence) -> Iterator[Swap]:
    """He left, and she stayed | He left; she stayed. No style parts clauses so short, but an editor may."""
    for at, word in enumerate(s.words[: s.length]):
        start = at - (s.words[at - 1] == ",")
        if word == "and" and s.words[at + 1] in NOMINATIVES - {"i"} and s.tags[at + 2] in FINITE:
            is_main = s.has_tag(0, start, FINITE) and not (is_dependent(s, 0, start) or is_enclosed(s, start))
            if is_main and not s.is_question(start):
                yield Swap(0.0, start, at + 1, (";",))


def _negations(s: TaggedSentence) -> Iterator[Swap]:
    """I can't go | I can go. Only an edit to the count of negations gets these past the guards."""
    words = s.words[: s.length]
    for at, word in enumerate(words):
        if word in ("not", "n't") and s.tags[at - 1] in FINITE and _AFTER_NEGATION.isdisjoint(words[at:]):
            yield Swap(0.0, at, at + 1, ())
        elif word in _TAKE_NOT and NEGATIONS.isdisjoint(words) and not s.is_question(at):
            is_noun = s.tags[at] not in FINITE or words[at - 1] in _BEFORE_NOUNS  # "her will", "a can"
            if not is_noun:
                yield Swap(0.0, at + 1, at + 1, ("not",))
