"""Relative clauses that restrict a noun: their pronoun, their preposition, and their reduced form."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import skip_link, verb_group_end
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import (
    CLAUSE_NOUNS,
    PERSONS,
    REPORTING,
    TELLING,
    may_be_person,
)
from fairseq_styleeq.controls.wordings.sentence import (
    AUXILIARIES,
    BE,
    FINITE,
    MARKS,
    NOMINATIVES,
    STRONG_MARKS,
    SUBJECTS,
    SUBORDINATORS,
    WH_TAGS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces, span

_COMMON = ("NN", "NNS")
_INTRANSITIVE = wordset("""
    go goes went gone come comes came arrived lived live died fell fallen rose stood sat lay slept looked
    seemed appeared became remained stopped paused walked ran returned waited smiled laughed happened exist
    exists
""")
_RESULT = wordset("so such it") | TELLING  # after these, "that" may open a result or a statement
_STRANDING = wordset("in with to for on from of about at")
_NO_STRANDING = CLAUSE_NOUNS | wordset("manner ease care haste speed state circumstances terms tone mode")
_POSTNOMINAL = wordset(
    "capable necessary common peculiar essential similar different independent worthy full"
)
_SUPERLATIVE = wordset("only all first last same very every any no")


def _kind(noun: str) -> str:
    return "person" if noun in PERSONS else "thing"


def _unsafe_pronouns(s: TaggedSentence, noun: int) -> set[str]:
    """Return the wh-words that must not replace "that", or nothing, after the noun at `noun`."""
    first = s.stretch_start(noun)
    nearby = s.words[max(first, noun - 5) : noun]
    # In "the men of the town that", the clause may be about an earlier noun of the other kind.
    if s.words[noun] in PERSONS:
        unsure = "of" in nearby
    else:
        unsure = may_be_person(s.words[noun]) or not PERSONS.isdisjoint(nearby)
    unsure = (
        unsure
        or s.has_tag(max(first, noun - 3), noun, wordset("JJS RBS"))
        or s.words[noun - 1] in _SUPERLATIVE
    )
    return {"wh"} if unsure or s.has_word(first, noun, _RESULT) else set()


@rule(at=("which", "that", "who"), options=("that", "wh"), cases=("person", "thing"))
def subject_relative(s: TaggedSentence, at: int) -> Alternation | None:
    """the door that creaked | the door which creaked"""
    verb = s.skip_adverbs(at + 1)
    if s.tags[at - 1] not in _COMMON or s.tags[verb] not in FINITE or s.words[verb].startswith("'"):
        return None
    if s.tags[at] not in WH_TAGS or s.has_word(max(at - 4, 0), at, wordset("ask asked tell told that")):
        return None
    kind = "person" if s.words[at] == "who" else "thing" if s.words[at] == "which" else _kind(s.words[at - 1])
    barred = _unsafe_pronouns(s, at - 1) | _barred_that(s, at)
    return Alternation(
        at, at + 1, {"that": ("that",), "wh": ("who" if kind == "person" else "which",)}, barred, kind
    )


def _barred_that(s: TaggedSentence, at: int) -> set[str]:
    """A clause after "his wife", or one that another "and which" continues, needs its wh-word."""
    repeated = s.words[at] in s.words[at + 1 :]
    described = s.tags[at - 2] in ("PRP$", "POS") or s.words[at - 2] in ("this", "these")
    return {"that", "none"} if repeated or described else set()


@rule(at=_COMMON, options=("none", "that", "wh"), cases=("person", "thing"))
def object_relative(s: TaggedSentence, at: int) -> Alternation | None:
    """the book he wrote | the book that he wrote | the book which he wrote"""
    pronoun = s.words[at + 1] if s.words[at + 1] in ("that", "which", "whom") else ""
    subject = at + 1 + bool(pronoun)
    if not pronoun and s.words[subject] not in NOMINATIVES and s.words[subject] != "you":
        return None
    verb = s.clause_verb(subject)
    if verb is None:
        return None
    if pronoun in ("which", "whom"):
        kind, barred = "person" if pronoun == "whom" else "thing", _barred_that(s, at + 1)
        if s.words[at] in CLAUSE_NOUNS:
            barred |= {"that", "none"}
    elif s.words[at] in CLAUSE_NOUNS or not _lacks_object(s, verb) or not _can_head(s, at, verb, pronoun):
        return None
    else:
        kind, barred = _kind(s.words[at]), _unsafe_pronouns(s, at)
    if s.words[subject] not in SUBJECTS or s.words[at - 1] == "that":
        barred.add("none")
    options: dict[str, Pieces] = {
        "none": (),
        "that": ("that",),
        "wh": ("whom" if kind == "person" else "which",),
    }
    return Alternation(at + 1, subject, options, barred, kind)


def _lacks_object(s: TaggedSentence, verb: int) -> bool:
    end = verb_group_end(s, verb)
    last = s.words[end - 1]
    passive = s.tags[end - 1] == "VBN" and s.words[s.before_adverbs(end - 1)] in BE
    if passive or last in _INTRANSITIVE or (last in AUXILIARIES and last not in ("had", "have", "has")):
        return False
    following = s.skip_adverbs(end)
    if s.words[following] in ("that", "if", "whether") or (last in REPORTING and s.words[following] == ","):
        return False
    return s.words[following] in MARKS or s.tags[following] in FINITE or s.tags[following] == "IN"


def _can_head(s: TaggedSentence, noun: int, verb: int, pronoun: str) -> bool:
    """Tell a noun with a relative clause from the end of an opener: "When he saw the house he stopped"."""
    first = skip_link(s, s.stretch_start(noun))
    if s.has_word(first, noun, TELLING) or s.tags[noun - 1] == "PRP":
        return False
    if pronoun:
        return not s.has_word(first, noun, _RESULT)
    if s.has_word(first, noun, SUBORDINATORS | wordset("that so such")) or s.has_tag(first, noun, WH_TAGS):
        return False
    if s.count_finite(first, noun):
        return True
    return s.noun_phrase_end(first) == noun + 1 and s.count_finite(verb + 1, s.stretch_end(verb)) > 0


@rule(at=_COMMON, options=("fronted", "stranded", "stranded that"))
def preposition(s: TaggedSentence, at: int) -> Alternation | None:
    """the house in which he lived | the house he lived in"""
    fronted = s.words[at + 1] in _STRANDING and s.words[at + 2] in ("which", "whom")
    subject = at + 3 if fronted else at + 1 + (s.words[at + 1] == "that")
    if s.words[subject] not in SUBJECTS or s.words[at] in _NO_STRANDING:
        return None
    verb = s.clause_verb(subject)
    if verb is None:
        return None
    end = verb_group_end(s, verb)
    word, stop = (at + 1, end) if fronted else (end, end + 1)
    if s.words[word] not in _STRANDING or s.words[stop] not in MARKS or s.words[end - 1] in AUXILIARIES:
        return None
    if not fronted and (
        s.tags[word] != "IN"
        or not _can_head(s, at, verb, "")
        or s.words[end - 1] in ("put", "came", "met", "meet")
    ):
        return None
    pronoun = s.words[at + 2] if fronted else "whom" if s.words[at] in PERSONS else "which"
    clause = span(subject, end)
    options: dict[str, Pieces] = {
        "fronted": (word, pronoun, *clause),
        "stranded": (*clause, word),
        "stranded that": ("that", *clause, word),
    }
    return Alternation(at + 1, stop, options, ("fronted",) if _unsafe_pronouns(s, at) else ())


@rule(at=("VBN", *_POSTNOMINAL), options=("reduced", "that", "wh"))
def reduced_relative(s: TaggedSentence, at: int) -> Alternation | None:
    """the ideas derived from sense | the ideas which are derived from sense"""
    full = s.words[at - 1] in ("is", "are", "was", "were") and s.words[at - 2] in ("which", "that", "who")
    noun = at - 3 if full else at - 1
    if s.tags[noun] not in _COMMON or s.words[at + 1] not in (
        "by",
        "from",
        "in",
        "with",
        "to",
        "on",
        "upon",
        "of",
        "for",
    ):
        return None
    first, last = s.stretch_start(noun, STRONG_MARKS), s.stretch_end(at, STRONG_MARKS)
    tenses = {
        s.tags[p] == "VBD"
        for p in (*range(first, noun), *range(at, last))
        if s.tags[p] in ("VBD", "VBZ", "VBP")
    }
    if len(tenses) != 1:
        return None
    verb = (("is", "are"), ("was", "were"))[tenses.pop()][s.tags[noun] == "NNS" or s.words[noun] == "people"]
    pronoun = "who" if s.words[noun] in PERSONS else "which"
    options: dict[str, Pieces] = {"reduced": (), "that": ("that", verb), "wh": (pronoun, verb)}
    if full:
        shared = s.has_tag(at, s.stretch_end(at), wordset("CC")) or s.words[s.stretch_end(at) + 1] in (
            "and",
            "but",
        )
        return Alternation(noun + 1, at, options, ("that", "wh", "reduced") if shared else ("that", "wh"))
    start = noun
    while s.tags[start - 1] in ("DT", "JJ"):
        start -= 1
    # Only a subject or the object of a preposition is safe from the reading of "had the door locked by".
    sure = s.opens(start) or s.words[start - 1] in ("by", "from", "in", "to", "upon", "on", "of", "is", "are")
    sure = (
        sure
        and s.words[start] in ("the", "those", "a", "an")
        and s.words[at] not in ("made", "given", "had", "compared")
        and (verb in ("is", "are") or s.words[at + 1] == "by" or s.tags[at] == "JJ")
    )
    return Alternation(at, at, options, _unsafe_pronouns(s, noun) if sure else ("that", "wh"))
