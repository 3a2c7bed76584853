"""Learns the guards' lexicon from pairs: which words the pairs put for which.

The terms that both sides of a pair have are set aside. IBM Model 1 (Brown et al. 1993) aligns the rest, in
both directions at once, so that one table says what a term may become and what it may come from.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fairseq_styleeq.controls.wordlists import LISTED
from fairseq_styleeq.engines.guards.content import content
from fairseq_styleeq.engines.guards.terms import Reading, term_of
from fairseq_styleeq.text.tokens import tokenize

_NOTHING = ""
_ROUNDS = 5
#: An exchange must account for this many uses in all, and this share of the changes to the rarer term.
_LEAST_USES, _LEAST_SHARE = 0.45, 0.03
#: A term is light if it is added or dropped with no exchange this often, and in this share of its uses...
_LIGHT_USES, _LIGHT_SHARE = 25, 0.06
#: ...or, if it is none of the small words, in this share. Verbs as common as "give" fall short of it.
_LIGHT_CONTENT_SHARE = 0.3
_SMALL_WORDS = frozenset(
    map(term_of, [*LISTED, *"there what when while one such just then thing even".split()])
)
#: An edit is asked to add or drop such words, so even a small share of their uses makes them light.
_JOINTS = _SMALL_WORDS | frozenset(
    map(term_of, "although because whereas where however therefore well".split())
)
_JOINT_SHARE = 0.015
_FEW_USES = 4  # edits, and the pairs of a user, are far fewer
_LEAST_COMMON_USES = 2
#: However often these come and go in the pairs, each can turn a sentence round.
_WEIGHTY = frozenset(
    map(
        term_of,
        "must may might should before after until more less most all every only again against".split(),
    )
)

#: The terms that only one side of a pair has, and those that only the other has.
Residue = tuple[list[str], list[str]]
Pairs = Sequence[tuple[str, str]]


def learn_lexicon(close: Pairs, loose: Pairs, edits: Pairs, styles: Iterable[str]) -> dict[str, Any]:
    """What a `Lexicon` stores. `close` pairs are restyled word by word, and `loose` ones are paraphrases."""
    lower_case = Counter(
        word for pair in (*close, *loose) for word in {word for text in pair for word in _lower_case(text)}
    )
    residues = [_residue(*pair) for pair in close]
    exchanges = _exchanges(residues)
    paraphrases = _exchanges([_residue(*pair) for pair in loose])
    both_ways = [_residue(*pair[::step]) for pair in edits for step in (1, -1)]
    edited = _exchanges(both_ways)
    edit_texts = [text for pair in edits for text in pair]
    return {
        "styles": " ".join(styles),
        "common": " ".join(sorted(word for word, uses in lower_case.items() if uses >= _LEAST_COMMON_USES)),
        **_added_and_dropped(close, residues, exchanges, _LIGHT_USES),
        "exchanges": _stored(exchanges),
        "paraphrases": _stored(paraphrases),
        "edits": _stored(edited),
        "joints": _light(both_ways, edit_texts, edited, least=_FEW_USES, small=_JOINTS, share=_JOINT_SHARE),
    }


def learn_own_exchanges(pairs: Pairs) -> dict[str, Any]:
    """The arguments of `Exchanges.widened`, from the pairs of a style that a user teaches."""
    residues = [_residue(*pair) for pair in pairs]
    exchanges = _exchanges(residues)
    return {"table": _stored(exchanges), **_added_and_dropped(pairs, residues, exchanges, _FEW_USES)}


def _added_and_dropped(
    pairs: Pairs, residues: Sequence[Residue], exchanges: Mapping[str, set[str]], least: int
) -> dict[str, str]:
    sources, targets = zip(*pairs, strict=True)
    return {
        "added": _light([(gained, lost) for lost, gained in residues], targets, exchanges, least=least),
        "dropped": _light(residues, sources, exchanges, least=least),
    }


def _lower_case(text: str) -> list[str]:
    return [token.norm for token in tokenize(text) if token.text.islower()]


def _residue(source: str, target: str) -> Residue:
    before, after = content(Reading(source)), content(Reading(target))
    return list(before - after), list(after - before)


def _light(
    residues: Sequence[Residue],
    texts: Iterable[str],
    exchanges: Mapping[str, set[str]],
    *,
    least: int,
    small: frozenset[str] = _SMALL_WORDS,
    share: float = _LIGHT_SHARE,
) -> str:
    """The terms of `texts` that often have no exchange on the other side."""
    seen = Counter(term for text in texts for term in content(Reading(text)))
    alone = Counter(
        term for terms, others in residues for term in terms if exchanges[term].isdisjoint(others)
    )
    light = {
        term
        for term, uses in alone.items()
        if uses >= max(least, seen[term] * (share if term in small else _LIGHT_CONTENT_SHARE))
    }
    return " ".join(sorted(light - _WEIGHTY))


def _stored(exchanges: Mapping[str, set[str]]) -> dict[str, str]:
    return {term: " ".join(sorted(others)) for term, others in sorted(exchanges.items()) if others}


def _exchanges(residues: Sequence[Residue]) -> defaultdict[str, set[str]]:
    residues = [*residues, *((gained, lost) for lost, gained in residues)]
    changes = Counter(term for terms, _ in residues for term in terms)
    exchanges = defaultdict(set)
    for (term, other), uses in _alignments(residues).items():
        if other != _NOTHING and uses >= max(_LEAST_USES, _LEAST_SHARE * min(changes[term], changes[other])):
            exchanges[term].add(other)
            exchanges[other].add(term)
    return exchanges


def _alignments(residues: Sequence[Residue]) -> dict[tuple[str, str], float]:
    """How often each term is expected to have come from each other term."""
    uses: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    totals: dict[str, float] = defaultdict(lambda: 1.0)
    for _ in range(_ROUNDS):
        new_uses: dict[tuple[str, str], float] = defaultdict(float)
        new_totals: dict[str, float] = defaultdict(float)
        for terms, others in residues:
            for term in terms:
                chances = {other: uses[term, other] / totals[other] for other in (*others, _NOTHING)}
                whole = sum(chances.values())
                for other, chance in chances.items():
                    new_uses[term, other] += chance / whole
                    new_totals[other] += chance / whole
        uses, totals = new_uses, new_totals
    return uses
