"""An edit changes what it was asked to, and nothing else about the style."""

import re
from collections import Counter
from itertools import pairwise

from fairseq_styleeq.controls.shape import count_shape
from fairseq_styleeq.engines.guards.terms import Reading
from fairseq_styleeq.text.tokens import CLITICS, STOPS, is_word

_ARTICLES = ("a", "an", "the")
#: A comma is a matter of taste before these...
_JOINTS = frozenset("and but or so yet because although though while when if unless until".split())
#: ...and after a phrase that opens a sentence with one of them or of these.
_OPENERS = _JOINTS | frozenset(
    """after as at before by during for from in on once since with now then today yesterday tomorrow sometimes
    later first finally eventually meanwhile instead unfortunately""".split()
)
_SUBJECTS = frozenset("i we you he she it they there".split())
_BEFORE_NOUNS = frozenset(
    """a an the this that these those my your his her its our their some all both each many most no one any
    every such another other several none""".split()
)
_LINKS = frozenset("and but or so yet then now still however instead meanwhile later".split())
_AFTER_JOINT = re.compile(r"(?:;|, (?:and yet|but|so|yet)) (\w+)")
_CONTRASTS = frozenset("but although though yet however whereas".split())
_HINTS_OF_CONTRAST = _CONTRASTS | frozenset(
    "despite spite while still instead rather only except even".split()
)
_PLURAL = re.compile("^[a-z]{2,}[^isu]s$")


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


def leaves_fragment(source: Reading, output: Reading) -> bool:
    """Whether a sentence is cut within a question or a pair of dashes, or where no clause can start."""
    if not (new := _sentence_openings(output) - _sentence_openings(source)):
        return False
    if "?" in source.norms:
        return True
    dashes, left = (sum(norm in ("--", "-") for norm in each.norms) for each in (source, output))
    # After a colon, a name more often opens a list than a clause.
    names = {word.norm for word in source.words[1:] if word.text[0].isupper()}
    clauses = set(_AFTER_JOINT.findall(" ".join(source.norms)))
    subjects = _SUBJECTS | _BEFORE_NOUNS | clauses | (set() if ":" in source.norms else names)
    splits_dashes = dashes > 1 and left == dashes - 1
    return splits_dashes or not all(word in subjects or _PLURAL.search(word) for word in new)


def _sentence_openings(reading: Reading) -> Counter[str]:
    """The first word of each sentence but the first, past any "but" or "then"."""
    norms = [norm for norm in reading.norms if norm not in _LINKS and (norm in STOPS or is_word(norm))]
    return Counter(second for first, second in pairwise(norms) if first in STOPS and second not in STOPS)


def invents_cause(source: Reading, output: Reading) -> bool:
    """Whether "and" has become "and so", which makes one thing follow from another."""
    before, after = ([*pairwise(each.norms)].count(("and", "so")) for each in (source, output))
    return after > before and output.norms.count("and") <= source.norms.count("and")


def invents_contrast(source: Reading, output: Reading) -> bool:
    """Whether two things that the source only joins are now set against each other."""
    return not _CONTRASTS.isdisjoint(output.norms) and _HINTS_OF_CONTRAST.isdisjoint(source.norms)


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
