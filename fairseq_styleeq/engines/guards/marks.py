"""Marks that carry meaning: a question's, paired ones, and the quotation marks that say who speaks."""

import re
from collections import Counter
from itertools import pairwise

from fairseq_styleeq.engines.guards.terms import GRAMMAR, Reading
from fairseq_styleeq.text.tokens import STOPS

_PAIRED = frozenset("“”‘`()[]{}«»")
_ELLIPSIS = re.compile(r"\.{3,}")
_ENDING = re.compile(r"""((?:--|—)\.|[.!?…]|[,;:]|--|[—–]|)["'”’)\]\s]*$""")


def changes_question(source: Reading, output: Reading) -> bool:
    return ("?" in source.norms) != ("?" in output.norms)


def changes_pairs(source: Reading, output: Reading) -> bool:
    """Brackets and quotation marks; and ellipses, whose dots the model miscounts."""
    before, after = (_ELLIPSIS.findall(each.text.replace("…", "...")) for each in (source, output))
    return _paired(source) != _paired(output) or before != after


def _paired(reading: Reading) -> list[str]:
    """A closing single mark right after a word may be an apostrophe, unless one has opened."""
    norms = reading.norms
    return [
        norm
        for before, norm in pairwise([" ", *norms])
        if norm in _PAIRED or (norm == "’" and ("‘" in norms or not before[-1].isalpha()))
    ]


def moves_speech(source: Reading, output: Reading) -> bool:
    """Whether a word has passed into or out of quotation marks or brackets."""
    if _PAIRED.isdisjoint(source.norms):
        return False
    before, after = _stretches(source), _stretches(output)
    return any(before[term] != after[term] for term in before.keys() & after.keys())


def _stretches(reading: Reading) -> dict[str, int]:
    """For each term that occurs once, how many paired marks come before it."""
    uses, terms = Counter(reading.terms), dict(zip(reading.words, reading.terms, strict=True))
    stretches, marks = {}, 0
    for token in reading.tokens:
        marks += token.norm in _PAIRED
        if token in terms and uses[terms[token]] == 1 and terms[token] not in GRAMMAR:
            stretches[terms[token]] = marks
    return stretches


def changes_ending(source: Reading, output: Reading) -> bool:
    """A sentence that was finished stays so, and a heading or a part of one gets no full stop."""
    before, after = (
        match[1] if (match := _ENDING.search(each.text[-12:])) else "" for each in (source, output)
    )
    return (before in STOPS, before == "") != (after in STOPS, after == "")
