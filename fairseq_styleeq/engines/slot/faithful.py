"""Faithful transfer: the inventory proposes wordings, the chooser weighs them, and those with merit go in."""

from collections.abc import Container, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fairseq_styleeq.controls.wordings import Slot
from fairseq_styleeq.controls.wordings.sentence import TaggedSentence
from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.engines.slot.model import SlotGraphs
from fairseq_styleeq.engines.slot.phrases import breaks_phrase
from fairseq_styleeq.engines.slot.settings import Settings, between
from fairseq_styleeq.engines.slot.source import Draft, Source
from fairseq_styleeq.engines.slot.wording_scores import WordingScores, score_wordings
from fairseq_styleeq.search.beam import Floats
from fairseq_styleeq.text.render import Piece
from fairseq_styleeq.text.tokens import CLITICS, is_word

#: Alternatives undo or add any of this many swaps, those nearest to the merit needed: 127 drafts at most.
_CLOSE_CALLS = 7
#: A wording that marks the style by less than this, in nats, beyond what the source's wording does...
_LEAST_GAIN = 0.02
#: ...loses this much merit, which leaves it an alternative but never in the best draft.
_UNMARKED_COST = 4.0
#: A swap of this many tokens or more moves a whole phrase, and other swaps may lie inside it.
_PHRASE_TOKENS = 5


class Swap(NamedTuple):
    """The source's tokens `start:end` worded as `pieces`."""

    merit: float
    start: int
    end: int
    pieces: tuple[Piece, ...]


def weigh_swaps(
    model: SlotGraphs,
    sources: Sequence[Source],
    style: int,
    settings: Settings,
    *,
    least_merit: float,
) -> list[list[Swap]]:
    """The swaps that may be made to each source and have at least `least_merit`, best first."""
    scores = score_wordings(model, sources, open_only=True)
    merits, likelihoods = _merits(model, style, scores, settings)
    return safe_swaps(model, sources, scores, settings, merits, likelihoods, least_merit=least_merit)


def safe_swaps(
    model: SlotGraphs,
    sources: Sequence[Source],
    scores: WordingScores,
    settings: Settings,
    merits: Floats,
    likelihoods: Floats,
    *,
    least_merit: float,
) -> list[list[Swap]]:
    """The same, given each wording's merit and log-probability."""
    least_if_doubtful = np.log(settings.doubtful_probability)
    swaps: list[list[Swap]] = [[] for _ in sources]
    sentences = [
        TaggedSentence(source.norms, tags) for source, tags in zip(sources, scores.tags, strict=True)
    ]
    rows = np.flatnonzero(
        (likelihoods > np.log(settings.least_probability)) & (merits >= least_merit) & ~scores.is_current
    )
    for (index, slot, wording), merit, likelihood in zip(
        scores.offered(rows), merits[rows].tolist(), likelihoods[rows].tolist(), strict=True
    ):
        is_safe = wording.writable and not (wording.doubtful and likelihood < least_if_doubtful)
        if not is_safe or not _spares_fixed_words(sources[index], slot, wording.pieces):
            continue
        if not model.inventory.is_from_set(wording) or not breaks_phrase(
            sentences[index], slot.start, slot.end, sources[index].norms_of(wording.pieces)
        ):
            swaps[index].append(Swap(merit, slot.start, slot.end, wording.pieces))
    return [sorted(each, key=lambda swap: -swap.merit) for each in swaps]


def _merits(
    model: SlotGraphs, style: int, scores: WordingScores, settings: Settings
) -> tuple[Floats, Floats]:
    """Each wording's merit, and its log-probability in the style."""
    likelihoods, currents, rivals = scores.likelihoods(), scores.currents, model.rivals(style)

    def gain(table: Floats) -> Floats:
        """How much more each wording tells the style from its rivals than the source's wording does."""
        ratios = table[:, style] - (np.logaddexp.reduce(table[:, rivals], axis=1) if rivals else 0)
        gains: Floats = ratios - ratios[currents]
        return gains

    # The chooser sees the source's style in the context, and so scores a wording much alike in all styles.
    # The priors, which are plain counts, keep the styles apart. Each has half the say.
    marking = (gain(likelihoods) + gain(scores.likelihoods(scores.priors))) / 2
    fit = scores.fits[:, [style, *rivals]].mean(axis=1)
    merit = (
        marking
        - settings.misfit_weight * np.maximum(fit[currents] - fit, 0)
        + settings.rarity_weight * likelihoods[:, style]
        - _UNMARKED_COST * (marking < _LEAST_GAIN)
    )
    return merit.astype(np.float32), likelihoods[:, style]


def _spares_fixed_words(source: Source, slot: Slot, pieces: Sequence[Piece]) -> bool:
    if source.fixed.isdisjoint(range(slot.start - 1, slot.end + 1)):
        return True
    inside_term = slot.start == slot.end and {slot.start - 1, slot.start} <= source.fixed
    return not inside_term and all(
        place in pieces for place in source.fixed if slot.start <= place < slot.end
    )


def least_merit(strength: float, settings: Settings) -> float:
    """The merit below which a swap is in no best draft."""
    return between(settings.merit_needed, strength) - settings.first_change_discount


def restyle(source: Source, swaps: Sequence[Swap], strength: float, settings: Settings) -> Iterator[Draft]:
    """The draft with the swaps that have enough merit, then others with close calls made the other way."""
    needed = between(settings.merit_needed, strength)
    chosen = [swap for swap in swaps if swap.merit > needed]
    if not chosen:
        lower = least_merit(strength, settings)
        chosen = [swap for swap in swaps if swap.merit > lower][:1]
    yield make_swaps(source, chosen)

    close = sorted(swaps, key=lambda swap: abs(swap.merit - needed))[:_CLOSE_CALLS]
    toggles = [toggled for size in range(1, len(close) + 1) for toggled in combinations(close, size)]
    for toggled in sorted(toggles, key=lambda toggled: sum(abs(swap.merit - needed) for swap in toggled)):
        added = [swap for swap in toggled if swap not in chosen]
        yield make_swaps(source, [*added, *(swap for swap in chosen if swap not in toggled)])


def make_swaps(source: Source, swaps: Sequence[Swap]) -> Draft:
    """Make those of `swaps` that still find their tokens and both neighbours as the source has them.

    The chooser weighed each swap in the source's context, so two that touch would not have been weighed
    together. Swaps that move whole phrases go first, which leaves room for others inside them.
    """
    padded: Draft = [-1, *source.whole, len(source.tokens)]
    brought: dict[str, Sequence[str]] = {}
    for swap in sorted(swaps, key=lambda swap: swap.end - swap.start < _PHRASE_TOKENS):
        wanted = list(range(swap.start - 1, swap.end + 1))
        if wanted[0] not in padded:
            continue
        place = padded.index(wanted[0])
        if padded[place : place + len(wanted)] != wanted:
            continue
        replaced = source.norms[swap.start : swap.end]
        new_words = [piece for piece in swap.pieces if isinstance(piece, str) and _is_striking(piece)]
        # A word that the sentence already has would echo, unless it stands for the same word both times.
        if any(word in source.norms and word not in replaced for word in new_words):
            continue
        if any(brought.setdefault(word, replaced) != replaced for word in new_words):
            continue
        padded[place + 1 : place + len(wanted) - 1] = swap.pieces
    return padded[1:-1]


def keeps_content(source: Source, swap: Swap, kept: Container[str]) -> bool:
    """Whether a swap changes nothing but listed words, and none of the `kept` controls'."""
    before, after = (
        [norm for norm in norms if norm not in LISTED or LISTED[norm] in kept]
        for norms in (source.norms[swap.start : swap.end], source.norms_of(swap.pieces))
    )
    return before == after


def _is_striking(norm: str) -> bool:
    return len(norm) > 3 and is_word(norm) and norm not in LISTED and norm not in CLITICS and norm != "which"
