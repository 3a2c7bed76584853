"""What rules need to know about the clauses on either side of a position."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.sentence import (
    AUXILIARIES,
    EDGE,
    FINITE,
    OPENINGS,
    STOPS,
    STRONG_MARKS,
    SUBORDINATORS,
    WH_TAGS,
    TaggedSentence,
    wordset,
)

LINKS = wordset("and but yet so for or")
CLOSINGS = STOPS | wordset("; :") | {EDGE}

_DEPENDENT_STARTS = SUBORDINATORS | {"that", "than"}
_SEGMENT_MARKS = OPENINGS | {"”"}


def skip_link(s: TaggedSentence, at: int) -> int:
    """Return the position after the conjunction at `at`, if there is one."""
    is_link = s.words[at] in LINKS and (s.words[at] != "for" or s.starts_clause(at + 1))
    return at + 1 if is_link else at


def opens_clause(s: TaggedSentence, at: int) -> bool:
    """Tell whether nothing but a conjunction stands between `at` and the start of its sentence."""
    return s.opens(at) or (s.words[at - 1] in ("and", "but", "yet", "so") and s.opens(at - 1))


def is_dependent(s: TaggedSentence, start: int, end: int) -> bool:
    """Tell whether a verb of ``start:end`` follows a subordinator or relative, or has a second subject."""
    marked, verbs = False, 0
    for at in range(start, end):
        tag = s.tags[at]
        if tag in FINITE:
            verbs += s.tags[s.before_adverbs(at)] != "CC"
            if marked or verbs > 1:
                return True
        elif tag in WH_TAGS or (s.words[at] in _DEPENDENT_STARTS and tag != "DT"):
            marked = True
    return False


def stretches(s: TaggedSentence, end: int) -> list[tuple[int, int]]:
    """Return the runs between commas and dashes, from the last semicolon or quotation mark up to `end`."""
    runs, first = [], s.stretch_start(end, _SEGMENT_MARKS)
    for at in range(first, end):
        if s.words[at] in (",", "--"):
            runs.append((first, at))
            first = at + 1
    return [*runs, (first, end)]


def has_main_clause(s: TaggedSentence, end: int) -> bool:
    """Tell whether the words since the last semicolon or quotation mark could end a sentence at `end`."""
    for start, stop in stretches(s, end):
        for at in range(start, stop):
            if s.tags[at] in WH_TAGS or (s.words[at] in _DEPENDENT_STARTS and s.tags[at] != "DT"):
                break
            if s.tags[at] in FINITE:
                return True
        if s.words[skip_link(s, start)] in ("if", "unless", "though", "although", "when") and stop == end:
            break
    return False


def ends_dependent(s: TaggedSentence, end: int) -> bool:
    """Tell whether the last clause before `end` is a dependent one, which what follows might continue."""
    for start, stop in reversed(stretches(s, end)):
        if s.count_finite(start, stop):
            return is_dependent(s, start, stop)
    return False


def may_close_aside(s: TaggedSentence, comma: int) -> bool:
    """Tell whether the comma at `comma` may be the second of a pair, which must not go alone."""
    start = s.stretch_start(comma)
    if s.words[start - 1] == "”":
        return False
    if s.words[start - 1] not in (",", "--", ")", "'", "’"):
        return False
    verb = s.clause_verb(skip_link(s, start))
    return verb is None or comma - verb < 3


def is_enclosed(s: TaggedSentence, at: int) -> bool:
    """Tell whether `at` is inside brackets or between two dashes."""
    before = s.words[:at]
    return before.count("(") > before.count(")") or ("--" in before and "--" in s.words[at + 1 :])


def is_lone_clause(s: TaggedSentence, start: int) -> bool:
    """Tell whether one finite verb stands between `start` and the next mark, and no main clause follows."""
    end = s.stretch_end(start)
    if s.count_finite(start, end) != 1:
        return False
    return s.words[end] in STRONG_MARKS or s.words[end + 1] in ("and", "but", "”")


def verb_group_end(s: TaggedSentence, verb: int) -> int:
    """Return the position after the last verb of a group such as "had never been seen"."""
    while s.words[verb] in AUXILIARIES and s.tags[s.skip_adverbs(verb + 1)] in ("VB", "VBN", "VBG"):
        verb = s.skip_adverbs(verb + 1)
    return verb + 1
