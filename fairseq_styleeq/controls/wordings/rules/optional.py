"""Small words that a sentence can take or leave: "that" before a clause, "then" after a condition."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import CLOSINGS, opens_clause, skip_link
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import JUDGING, REPORTING, TELLING, TIMES
from fairseq_styleeq.controls.wordings.sentence import (
    ADJECTIVES,
    AUXILIARIES,
    BE,
    NOMINATIVES,
    NOUNS,
    SUBJECTS,
    WH_TAGS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces

_THAT: dict[str, Pieces] = {"none": (), "that": ("that",), "comma that": (",", "that")}
_FORMAL = wordset("""
    true evident probable conclude concluded perceive perceived appears shown deny denied observe observed
    assert asserted allow own owned
""")  # keep their "that"
_GOING = wordset(
    "went go goes walked ran hurried hastened returned retired stopped paused left crossed rode climbed"
)
_OBJECTS = wordset("me him her us them you himself herself myself")
_FILLERS = (["you", "know"], ["you", "see"], ["i", "mean"], ["i", "say"], ["i", "tell"])


@rule(at=REPORTING | TELLING | JUDGING, options=_THAT)
def complement(s: TaggedSentence, at: int) -> Alternation | None:
    """He knew she had gone | He knew that she had gone"""
    word, start = s.words[at], at + 1
    if s.tags[at] in ADJECTIVES:
        if s.words[s.before_adverbs(at)] not in BE | {"'s", "make", "made", "feel", "felt"}:
            return None
    elif not s.tags[at].startswith("VB"):
        return None
    if word in TELLING and s.words[start] in _OBJECTS:
        start += 1
    elif word in TELLING and word != "convinced":
        return None
    written = s.words[start : start + 2] == [",", "that"] or s.words[start] == "that"
    subject = start + (s.words[start] == ",") + 1 if written else start
    if written and s.tags[subject - 1] != "IN":
        subject, written = start, False
    verb = s.clause_verb(subject)
    if verb is None:
        if written and subject == start + 2:  # the comma can go whatever follows
            return Alternation(
                start, subject, {name: _THAT[name] for name in ("that", "comma that")}, ("comma that",)
            )
        return None
    if written:
        return Alternation(start, subject, _THAT, _barred_with_that(s, at, subject))
    if s.words[subject] not in NOMINATIVES and s.words[verb] not in AUXILIARIES and s.tags[verb] != "VBZ":
        return None  # "found the door locked"
    return Alternation(
        start, start, _THAT, ("that", "comma that") if _resists_that(s, at, subject) else ("comma that",)
    )


def _barred_with_that(s: TaggedSentence, at: int, subject: int) -> list[str]:
    rest = s.words[subject : s.length]
    paired = any(
        word in ("and", "but", "or") and "that" in rest[p + 1 : p + 3] for p, word in enumerate(rest)
    )
    plain = s.words[subject] in SUBJECTS or s.tags[subject] in ("EX", "DT", "PRP$", "NNP")
    plain = plain and s.words[subject] != "that" and s.words[at] not in _FORMAL
    passive = s.tags[at] == "VBN" and s.words[s.before_adverbs(at)] in BE and s.words[at] != "convinced"
    return ["comma that", "none"] if paired or passive or not plain else ["comma that"]


def _resists_that(s: TaggedSentence, at: int, subject: int) -> bool:
    """Tell whether the clause may be no complement ("as I said he ..."), or has lost a word to a question."""
    first = s.stretch_start(at)
    if s.words[subject] == "that" or s.words[at - 1 : at + 1] in _FILLERS or s.has_tag(first, at, WH_TAGS):
        return True
    if s.words[at] in ("say", "suppose", "see", "remember", "mean") and at == skip_link(s, first):
        return True
    if s.has_word(max(first, at - 4), at, wordset("as than all")):
        return True
    own = s.before_adverbs(at)
    while s.words[own] in AUXILIARIES:
        own = s.before_adverbs(own)
    return s.tags[own] == "PRP" and (
        s.tags[own - 1] in NOUNS or s.words[own - 2 : own] in (["thing", "that"],)
    )


@rule(at=("if",), options=("none", "then"))
def consequence(s: TaggedSentence, at: int) -> Alternation | None:
    """If it rains, we stay | If it rains, then we stay"""
    comma = s.stretch_end(at)
    if not opens_clause(s, at) or s.words[comma] != "," or not s.starts_clause(at + 1) or comma - at < 5:
        return None
    subject = comma + 1 + (s.words[comma + 1] == "then")
    if not s.starts_clause(subject) or s.stretch_end(subject) - subject < 4 or "then" in s.words[subject:]:
        return None
    return Alternation(comma, subject, {"none": (comma,), "then": (comma, "then")})


@rule(at=("to", "in"), options=("to", "in order to"))
def purpose(s: TaggedSentence, at: int) -> Alternation | None:
    """He went to the window to see | He went to the window in order to see"""
    to = at + 2 if s.words[at : at + 3] == ["in", "order", "to"] else at
    if s.words[to] != "to" or s.tags[to + 1] != "VB" or s.words[at - 1] == "order":
        return None
    first, end = s.stretch_start(at), s.stretch_end(to)
    if opens_clause(s, at):
        sure = s.words[end] == "," and s.words[end + 1] in SUBJECTS and not s.count_finite(to, end)
        sure = sure and s.has_word(end, end + 4, wordset("must need needs have should")) and end - to > 3
    else:
        verbs = [s.words[p] for p in range(first, at) if s.tags[p].startswith("VB")]
        sure = (
            bool(verbs)
            and verbs[-1] in _GOING
            and s.tags[at - 1] in ("NN", "NNP")
            and s.words[at - 1] not in TIMES
        )
        sure = sure and s.words[at - 2] == "the" and s.words[to + 1] not in ("find", "be")
    return Alternation(at, to + 1, {"to": (to,), "in order to": ("in", "order", to)}) if sure else None


@rule(at=("and",), options=("none", "both"))
def both(s: TaggedSentence, at: int) -> Alternation | None:
    """It is useful and pleasant | It is both useful and pleasant"""
    start = at - 2 if s.words[at - 2] == "both" else at - 1
    if s.tags[at - 1] != "JJ" or s.tags[at + 1] != "JJ" or s.words[at + 2] not in CLOSINGS:
        return None
    if s.words[start - 1] not in ("is", "was"):  # after "are", "both" could count the subjects
        return None
    return Alternation(start, at - 1, {"none": (), "both": ("both",)})
