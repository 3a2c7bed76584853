"""What a sentence claims, and of whom: its negations, its conditions and its persons."""

import re
from collections import Counter

from fairseq_styleeq.controls.shape import count_shape
from fairseq_styleeq.engines.guards.terms import GRAMMAR, PERSONS, Reading, term_of


def _terms(words: str) -> frozenset[str]:
    return frozenset(map(term_of, words.split()))


NEGATIONS = _terms("not no never neither none nothing nobody nowhere no-one without hardly scarcely barely")
#: Each of these may stand for a negation, or for none.
_HALF_NEGATIONS = _terms(
    """nor neither lest unable impossible ignorant unaware unknown unwilling fail cease scarce lack devoid
    vain unnecessary needless insufficient absent absence refrain forbear unlikely beyond seldom rarely"""
)
_HALF_CONTRACTED = re.compile(r"\b(?:[Cc]a|[Ww]o) not\b")
_UNLESS = _terms("unless")
_FOR_UNLESS = _terms("unless except save")
_FOR_IF = _terms("whether provided should suppose event case condition long otherwise else")
_OTHER_IFS = re.compile(
    r"(?:as|even) though|(?:^|[,;\"“(-] ?|\b(?:and|but|yet|for) )(?:were|had|did) ", re.IGNORECASE
)
#: Persons that only a manner of speaking brings in.
_FORMULAS = re.compile(
    r"\b(?:I (?:must |would |do )?(?:pray|entreat|beseech|beg|implore|request|thank)(?: of)?(?: thee| you)?"
    r"|(?:he|him) (?:that|who))\b",
    re.IGNORECASE,
)
_THOU = frozenset({"thou", "thee", "thy", "thine", "thyself"})
_YOU = frozenset({"you", "your", "yours", "yourself"})
_SEVERAL = re.compile(
    r"\b(?:ye|yourselves|you (?:all|both|two|three|people|kids)|of you|every(?:one|body)|guys|folks)\b",
    re.IGNORECASE,
)


def changes_negation(source: Reading, output: Reading) -> bool:
    """Whether a negation is lost, gained, misspelt, or moved to another part of the sentence."""
    if _HALF_CONTRACTED.search(output.text) and not _HALF_CONTRACTED.search(source.text):
        return True
    before, after = (_negated_places(each, source.term_set & output.term_set) for each in (source, output))
    if any(_loses_nor(one, other) for one, other in ((source, output), (output, source))):
        return True
    if len(before) != len(after):
        fewer, more = (source, output) if len(before) < len(after) else (output, source)
        stand_ins = Counter(filter(_HALF_NEGATIONS.__contains__, fewer.terms)) - Counter(more.terms)
        lost_nor = "neither" in more.term_set and "nor" in fewer.term_set  # "not a or b" is "neither a nor b"
        return abs(len(before) - len(after)) > stand_ins.total() + lost_nor
    return not all(any(place & other for other in after) for place in before)


def _loses_nor(one: Reading, other: Reading) -> bool:
    """Whether `one` has a "nor" for which `other` has neither an "or" nor a negation of its own."""
    if "nor" not in one.term_set:
        return False
    ours, theirs = (
        sum(term in NEGATIONS or term in ("nor", "or") for term in each.terms) for each in (one, other)
    )
    return ours > theirs


def _negated_places(reading: Reading, shared: frozenset[str]) -> list[set[str]]:
    """For each negation, the nearest terms on either side that both sentences have. An edge counts as one."""
    if NEGATIONS.isdisjoint(reading.term_set):
        return []
    anchors = shared - GRAMMAR - NEGATIONS - PERSONS
    terms = reading.terms
    return [
        {
            next((each for each in reversed(terms[:place]) if each in anchors), "<"),
            next((each for each in terms[place + 1 :] if each in anchors), ">"),
        }
        for place, term in enumerate(terms)
        if term in NEGATIONS
    ]


def negations(reading: Reading) -> list[str]:
    """The words that `--keep negation` holds."""
    return [term for term in reading.terms if term in NEGATIONS or term in ("nor", "unless")]


def changes_condition(source: Reading, output: Reading) -> bool:
    for one, other in ((source, output), (output, source)):
        if _UNLESS & one.term_set and not _FOR_UNLESS & other.term_set:
            return True
        if lost := one.terms.count("if") - other.terms.count("if"):
            stand_ins = Counter(filter(_FOR_IF.__contains__, other.terms)) - Counter(one.terms)
            if lost > stand_ins.total() + len(_OTHER_IFS.findall(other.text)):
                return True
    return False


def changes_persons(source: Reading, output: Reading) -> bool:
    """Whether someone is lost or brought in. An order may name the "you" that it is given to."""
    before, after = source.term_set & PERSONS, output.term_set & PERSONS
    if "they" in source.term_set - output.term_set and "it" in output.term_set - source.term_set:
        return True
    if before - after:
        return bool(_persons(source) - after)
    if after - before:
        return bool(_persons(output) - before - (set() if before - {"i", "we"} else {"you"}))
    return False


def swaps_persons(source: Reading, output: Reading) -> bool:
    """Whether two persons first appear in the other order, and so perhaps in each other's roles."""
    shared = source.term_set & output.term_set & PERSONS
    if len(shared) < 2:
        return False
    before, after = (Reading(_FORMULAS.sub("", each.text)).terms for each in (source, output))
    shared &= {*before} & {*after}
    return sorted(shared, key=before.index) != sorted(shared, key=after.index)


def reverses_passive(source: Reading, output: Reading) -> bool:
    """Whether "was bitten by the man" has become "bit the man": its agent is no subject, and has no "by"."""
    if source.terms.count("by") <= output.terms.count("by") or not count_shape(source.text)["passive"]:
        return False
    place = source.terms.index("by")
    kept = [term for term in source.terms if term in output.term_set and term not in GRAMMAR]
    patients = [term for term in source.terms[:place] if term in kept]
    agents = [term for term in source.terms[place + 1 :] if term in kept and term not in patients]
    if not (patients and agents) or count_shape(output.text)["passive"]:
        return False
    return all(output.terms.index(agents[0]) > output.terms.index(term) for term in patients)


def _persons(reading: Reading) -> frozenset[str]:
    return Reading(_FORMULAS.sub("", reading.text)).term_set & PERSONS


def changes_hearer(source: Reading, output: Reading) -> bool:
    """One hearer is "thou" throughout: never "ye", and not "you" as well."""
    if "you" not in output.term_set:
        return False
    if "ye" in output.norms and not _SEVERAL.search(source.text):
        return True
    mixed, was_mixed = (
        not _THOU.isdisjoint(each.norms) and not _YOU.isdisjoint(each.norms) for each in (output, source)
    )
    return mixed and not was_mixed
