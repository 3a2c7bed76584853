"""The comma after the adverb, phrase or clause that opens a sentence."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import (
    has_main_clause,
    is_lone_clause,
    opens_clause,
)
from fairseq_styleeq.controls.wordings.rules.pauses import (
    BINDING,
    OPTIONAL,
    after_comma,
    optional_comma,
)
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.sentence import (
    ADJECTIVES,
    MARKS,
    NEGATIONS,
    NOMINATIVES,
    SUBJECTS,
    WH_TAGS,
    TaggedSentence,
    wordset,
)

_OPENING_ADVERBS = wordset("""
    thus hence therefore consequently accordingly indeed meanwhile sometimes afterwards afterward later soon
    somehow together instead otherwise today tonight yesterday tomorrow nevertheless moreover besides then
    here often first next perhaps
""")
_OPENING_PREPOSITIONS = wordset("""
    in at on upon for with without by from after before during within under through beyond behind inside
    outside among across of to despite
""")
_FRONTED = wordset(
    "if when whenever while whilst as after before since though although because unless until once"
)


@rule(at=("RB",), options=OPTIONAL)
def opening_adverb(s: TaggedSentence, at: int) -> Alternation | None:
    """Suddenly he stopped | Suddenly, he stopped"""
    word = s.words[at]
    if not opens_clause(s, at) or not s.starts_clause(after_comma(s, at + 1)):
        return None
    if word not in _OPENING_ADVERBS and (not word.endswith("ly") or word in NEGATIONS):
        return None
    if word in ("only", "nearly", "exactly", "precisely", "merely", "really", "especially", "practically"):
        return None
    if s.tags[at + 1] in ("JJ", "VBN", "CD") or s.words[at + 1] in ("all", "every", "no", "any"):
        return None
    barred = {"besides": ("none",), "perhaps": ("comma",), "then": ("comma",), "here": ("comma",)}.get(
        word, ()
    )
    return optional_comma(s, at + 1, barred)


@rule(at=_OPENING_PREPOSITIONS, options=OPTIONAL)
def opening_phrase(s: TaggedSentence, at: int) -> Alternation | None:
    """In the morning he left | In the morning, he left"""
    if not opens_clause(s, at):
        return None
    fixed = s.words[at + 1] in ("last", "first", "length", "once", "least") and s.words[at] == "at"
    end = at + 2 if fixed else s.noun_phrase_end(at + 1)
    while end is not None and s.words[end] in ("of", "in"):
        end = s.noun_phrase_end(end + 1)
    if end is None:
        return None
    subject = after_comma(s, end)
    if not s.starts_clause(subject) or not (
        s.words[subject] in SUBJECTS or s.tags[subject] in ("DT", "EX", "PRP$")
    ):
        return None
    if s.words[end] == ",":
        misread = end - at > 6 or s.words[end - 1] in ("all", "that", "her", "example", "instance", "brief")
        misread = misread or s.words[subject] in ("that", "this", "these", "those", "all")
        misread = misread or not s.opens(at)  # after a conjunction, the phrase may get a first comma
        return optional_comma(s, end, ("none",) if misread or s.words[subject + 2] == "," else ())
    adverbial = (fixed and s.words[at + 1] != "least") or s.words[end - 1] in (
        "course",
        "fact",
        "case",
        "moment",
        "while",
        "this",
    )
    adverbial = adverbial and s.words[at + 1] != "the"
    if adverbial or (is_lone_clause(s, end) and s.words[at] not in ("for", "of", "to") and not fixed):
        return optional_comma(s, end)
    return None  # the clause may be a relative one: "In the book he wrote, ..."


@rule(at=_FRONTED, options=OPTIONAL)
def opening_clause(s: TaggedSentence, at: int) -> Alternation | None:
    """When he came she left | When he came, she left"""
    verb = s.clause_verb(at + 1) if opens_clause(s, at) else None
    if verb is None:
        return None
    end = s.stretch_end(at)
    if s.count_finite(at, end) == 1:
        if s.words[end] != "," or s.words[end + 1] not in NOMINATIVES or not s.starts_clause(end + 1):
            return None
        misread = end - at > 9 or s.words[end - 1] in BINDING or s.words[s.stretch_end(end + 1)] == ","
        return optional_comma(s, end, ("none",) if misread or not s.opens(at) else ())
    for subject in range(verb + 1, end):
        if (s.words[subject] in SUBJECTS or s.tags[subject] == "EX") and s.starts_clause(subject):
            before = subject - 1
            bound = s.words[before] in BINDING or s.tags[before] in WH_TAGS or s.tags[before] in ("IN", "CC")
            if bound or s.count_finite(at, subject) > 1 or not is_lone_clause(s, subject):
                return None
            return optional_comma(s, subject)
    return None


@rule(at=("and", "but", "for", "yet"), options=OPTIONAL)
def after_conjunction(s: TaggedSentence, at: int) -> Alternation | None:
    """but when he came, she left | but, when he came, she left"""
    first = after_comma(s, at + 1)
    if (
        s.words[first] not in _FRONTED
        and s.words[first] not in _OPENING_PREPOSITIONS
        and s.tags[first] != "VBG"
    ):
        return None
    end = s.stretch_end(first)
    if s.words[end] != "," or not (s.starts_clause(end + 1) or s.tags[end + 1] == "VBD"):
        return None
    if s.count_finite(first, end) > (s.words[first] in _FRONTED) or (
        s.words[at] == "for" and s.tags[first] == "VBG"
    ):
        return None
    sure = (
        s.words[at - 1] in MARKS
        and (s.opens(at) or has_main_clause(s, at - 1))
        and s.words[end + 1] != "said"
    )
    return optional_comma(s, at + 1, () if sure else ("comma",))


@rule(at=("yet", "so", "also"), options=OPTIONAL, cases=("yet", "so", "also"))
def opening_link(s: TaggedSentence, at: int) -> Alternation | None:
    """Yet he stayed at home | Yet, he stayed at home"""
    subject = after_comma(s, at + 1)
    verb = s.clause_verb(subject)
    if not s.opens(at) or verb is None or s.stretch_end(verb) - verb < 3 or s.tags[subject] in ADJECTIVES:
        return None
    return optional_comma(s, at + 1, ("comma",) if s.words[at - 1] in (";", ":") else (), s.words[at])
