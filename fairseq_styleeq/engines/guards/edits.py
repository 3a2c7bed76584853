"""An edit changes what it was asked to, and nothing else about the style."""

from collections import Counter
from itertools import pairwise

from fairseq_styleeq.controls.shape import count_shape
from fairseq_styleeq.engines.guards.terms import Reading
from fairseq_styleeq.text.tokens import CLITICS, STOPS

_ARTICLES = ("a", "an", "the")
#: A comma is a matter of taste before these...
_JOINTS = frozenset("and but or so yet because although though while when if unless until".split())
#: ...and after a phrase that opens a sentence with one of them or of these.
_OPENERS = _JOINTS | frozenset(
    """after as at before by during for from in on once since with now then today yesterday tomorrow sometimes
    later first finally eventually meanwhile instead unfortunately""".split()
)
_SUBJECTS = frozenset("i we you he she it they there".split())


def changes_manner(source: Reading, output: Reading) -> bool:
    """Whether a contraction or an article has come or gone."""
    before, after = (
        Counter(norm for norm in each.norms if norm in CLITICS or norm in _ARTICLES)
        for each in (source, output)
    )
    return before != after


def shortens_by_cutting(source: Reading, output: Reading) -> bool:
    """Whether a long sentence has been made shorter in some other way than by a split."""
    return sum(map(STOPS.__contains__, output.norms)) <= sum(map(STOPS.__contains__, source.norms))


def loses_agent(source: Reading, output: Reading) -> bool:
    """A passive turns round by its agent. Without that, "was cut" has only become "cut"."""
    is_turned = count_shape(output.text)["passive"] < count_shape(source.text)["passive"]
    return is_turned and output.norms.count("by") >= source.norms.count("by")


def guesses_comma(source: Reading, output: Reading) -> bool:
    """Whether a comma has come or gone between the same two words. It may, where it is a matter of taste."""
    (before, commas), (after, new_commas) = map(_neighbours, (source, output))
    changed = (commas & after) | (new_commas & before)
    for each in (source, output):
        if each.norms[0] in _OPENERS and "," in each.norms[1:-1]:
            first = each.norms.index(",")
            if each.norms[first + 1] in _SUBJECTS:
                changed -= {(each.norms[first - 1], each.norms[first + 1])}
    return any(following not in _JOINTS for _, following in changed)


def _neighbours(reading: Reading) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    """The pairs of tokens that stand side by side, and those with a comma between them."""
    norms = reading.norms
    parted = {(norms[at - 1], norms[at + 1]) for at in range(1, len(norms) - 1) if norms[at] == ","}
    return set(pairwise(norms)) - parted, parted - set(pairwise(norms))
