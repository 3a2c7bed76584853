"""An edit changes what it was asked to, and nothing else about the style."""

from collections import Counter

from fairseq_styleeq.engines.guards.terms import Reading
from fairseq_styleeq.text.tokens import CLITICS, STOPS

_ARTICLES = ("a", "an", "the")


def changes_manner(source: Reading, output: Reading) -> bool:
    """Whether a contraction or an article has come or gone."""
    before, after = (
        Counter(norm for norm in each.norms if norm in CLITICS or norm in _ARTICLES)
        for each in (source, output)
    )
    return before != after


def shortens_by_cutting(source: Reading, output: Reading) -> bool:
    """A long sentence is split, and loses no words."""
    return sum(map(STOPS.__contains__, output.norms)) <= sum(map(STOPS.__contains__, source.norms))


def keeps_agent(source: Reading, output: Reading) -> bool:
    """A passive turns round by its agent. Without one, "was cut" could only become "cut"."""
    return output.norms.count("by") == source.norms.count("by")
