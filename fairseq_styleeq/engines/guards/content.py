"""Content: no clause is dropped, invented or repeated, and no word gives way to one that means otherwise."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise

from fairseq_styleeq.engines.guards.lexicon import Exchanges
from fairseq_styleeq.engines.guards.terms import GRAMMAR, PERSONS, Reading, term_of

#: Other guards answer for these.
_NO_CONTENT = GRAMMAR | PERSONS | {"not", "no", term_of("any")}
#: "Tried" may become "made an effort". More terms than this, with nothing in return, are a clause.
_MOST_UNMATCHED = 2
#: ...and a longer sentence has room for more such phrases: one more term for this many of its own.
_TERMS_PER_EXTRA = 5
_REPEATED_RUN = 3
#: A source's own refrain may come out in more words.
_REFRAIN_GROWTH = 1.5


@lru_cache(maxsize=4)  # four guards ask for the same two
def content(reading: Reading) -> Counter[str]:
    """The terms that say something. A compound counts by its parts."""
    terms = (
        [part for term in reading.terms for part in _parts_of(term)] if "-" in reading.text else reading.terms
    )
    return Counter(term for term in terms if term not in _NO_CONTENT)


def _parts_of(term: str) -> list[str]:
    return [term_of(part) for part in term.split("-") if part] if "-" in term else [term]


def drops_clause(source: Reading, output: Reading) -> bool:
    before, after = content(source).total(), content(output).total()
    return before - after > min(_MOST_UNMATCHED, before // 2) + before // _TERMS_PER_EXTRA


def invents_clause(source: Reading, output: Reading) -> bool:
    before, after = content(source).total(), content(output).total()
    return after - before > _MOST_UNMATCHED + 2 * before // _TERMS_PER_EXTRA


def repeats(source: Reading, output: Reading) -> bool:
    """Whether a word is doubled, or a phrase said again, where the source has no such thing."""
    if _stutters(output) > _stutters(source):
        return True
    return _repeats(output, _REPEATED_RUN) > _REFRAIN_GROWTH * _repeats(source, 2)


def _stutters(reading: Reading) -> int:
    return sum(first == second and first not in ("had", "that") for first, second in pairwise(reading.norms))


def _repeats(reading: Reading, length: int) -> int:
    terms = reading.terms
    if len(terms) - len(reading.term_set) < length:
        return 0
    runs = [run for run in zip(*(terms[at:] for at in range(length)), strict=False) if set(run) - _NO_CONTENT]
    return len(runs) - len(set(runs))


def drops_verb(source: Reading, output: Reading) -> bool:
    """Whether "be" has gone with no verb in its place, as in "She afraid". "Is going" may become "goeth"."""
    if "be" not in source.term_set or "be" in output.term_set or content(output) - content(source):
        return False
    following = source.words[source.terms.index("be") + 1 :][:1]
    return (
        any(word.norm in output.norms and word.norm != "not" for word in following)
        and "'s" not in source.norms
    )


def lost_words(source: Reading, output: Reading, exchanges: Exchanges) -> list[str]:
    """The source's terms that the output neither keeps nor has a known exchange for."""
    before, after = content(source), content(output)
    return exchanges.unexplained(before.keys() - after.keys() - exchanges.dropped, after - before)


def invented_words(source: Reading, output: Reading, exchanges: Exchanges) -> list[str]:
    """The output's terms that stand for nothing in the source, those that it says once more among them."""
    before, after = content(source), content(output)
    return exchanges.unexplained((after - before).keys() - exchanges.added, before - after)
