"""Auxiliaries that have a longer form of the same sense, and "no" beside "not any"."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import skip_link
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.sentence import (
    BE,
    MARKS,
    NEGATIONS,
    NOT,
    NOUNS,
    SUBJECTS,
    WH_TAGS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces

# Before these verbs "must" may be a guess, and not a need.
_STATES = wordset("""
    be have know think feel seem appear look mean need want like love hate hurt believe remember realize
    understand see hear exist lie come cost weigh belong consist contain depend live say do offer
""")
_SINGULAR = wordset("he she it one this that")
_NO_DETERMINER = wordset("longer more less one doubt matter sooner other such further means use good wonder")
_SHORT_STEMS = {"can": "ca", "will": "wo"}


def _person(s: TaggedSentence, verb: int) -> str | None:
    """Return "has" or "have" to agree with a plain subject that opens its clause, or None."""
    subject = skip_link(s, s.stretch_start(verb))
    if s.words[verb - 1] in SUBJECTS and s.words[verb - 2] == "that":
        subject = verb - 1
    if s.noun_phrase_end(subject) != verb:
        return None
    word, tag = s.words[verb - 1], s.tags[verb - 1]
    if word in ("i", "we", "you", "they", "people") or tag == "NNS":
        return "have"
    return "has" if word in _SINGULAR or tag in ("NN", "NNP") else None


@rule(at=("must", "has", "have"), options=("must", "have to"), cases=("active", "passive"))
def necessity(s: TaggedSentence, at: int) -> Alternation | None:
    """The door must be locked by hand | The door has to be locked by hand"""
    verb = at + 1 if s.words[at] == "must" else at + 2
    if s.tags[verb] != "VB" or (verb == at + 2 and s.words[at + 1] != "to"):
        return None
    passive = s.words[verb] == "be" and s.tags[verb + 1] == "VBN" and s.tags[verb + 2] in ("IN", "TO", ".")
    have = _person(s, at)
    if have is None or (s.words[verb] in _STATES and not passive) or s.is_question(at):
        return None
    if "VBD" in s.tags or s.has_word(0, s.length, wordset("would could might")):
        return None  # in a story, "must" stands for "had to"
    return Alternation(
        at, verb, {"must": ("must",), "have to": (have, "to")}, case="passive" if passive else "active"
    )


@rule(at=("going",), options=("going to", "will"), cases=("i", "other"))
def future(s: TaggedSentence, at: int) -> Alternation | None:
    """I am going to pay | I will pay"""
    if s.words[at - 1] not in ("am", "'m", "is", "'s", "are", "'re") or s.words[at + 1] != "to":
        return None
    if s.tags[at + 2] != "VB" or s.words[at + 2] in ("see", "meet", "visit") or _person(s, at - 1) is None:
        return None  # the subject may really be going somewhere
    if s.words[at - 2] == "you" or s.has_word(at, s.stretch_end(at), wordset("and or")):
        return None
    options: dict[str, Pieces] = {"going to": (at - 1, at, at + 1), "will": ("will",)}
    return Alternation(at - 1, at + 2, options, case="i" if s.words[at - 2] == "i" else "other")


@rule(at=("will", "'ll"), options=future.options, cases=future.cases, name="future")
def plain_future(s: TaggedSentence, at: int) -> Alternation | None:
    """Where "will" stands for a plan it cannot be told from a promise, so it only counts in training."""
    if s.tags[at + 1] != "VB" or s.words[at - 1] not in SUBJECTS - {"you"}:
        return None
    options: dict[str, Pieces] = {"going to": ("is", "going", "to"), "will": (at,)}
    return Alternation(at, at + 1, options, ("going to",), "i" if s.words[at - 1] == "i" else "other")


@rule(at=("no", "any"), options=("no", "not any"), cases=("be", "verb"))
def not_any(s: TaggedSentence, at: int) -> Alternation | None:
    """He could see no way out | He couldn't see any way out"""
    negated = s.words[at] == "any"
    verb = at - 1 if s.tags[at - 1] in ("VB", "VBN") else at
    helper = verb - 1 - negated
    if negated and s.words[verb - 1] != "n't":
        return None
    full = {"ca": "can", "wo": "will"}.get(s.words[helper], s.words[helper])
    if verb == at:
        known = full in ("is", "are", "was", "were") and s.words[helper - 1] == "there"
    else:
        known = full in wordset("can could will would had has have") and s.words[helper - 1] in SUBJECTS
        known = known and (s.words[verb] not in BE or s.words[helper - 1] == "there")
    if not known or s.tags[at + 1] not in (*NOUNS, "JJ") or s.words[at + 1] in _NO_DETERMINER:
        return None
    rest = s.stretch_end(at)
    if s.has_word(at + 1, rest + 3, NEGATIONS | NOT | wordset("but or and")) or s.is_question(at):
        return None
    if s.has_tag(s.stretch_start(at), helper, WH_TAGS) or s.words[at + 1] in MARKS:
        return None
    middle = tuple(range(verb, at))
    options: dict[str, Pieces] = {
        "no": (full, *middle, "no"),
        "not any": (_SHORT_STEMS.get(full, full), "n't", *middle, "any"),
    }
    return Alternation(helper, at + 1, options, case="be" if verb == at else "verb")
