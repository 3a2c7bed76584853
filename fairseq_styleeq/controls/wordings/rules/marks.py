"""Semicolons, dashes and brackets, where a lighter or a heavier mark would do as well."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import (
    CLOSINGS,
    has_main_clause,
    is_enclosed,
    skip_link,
)
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.sentence import (
    EDGE,
    MARKS,
    STOPS,
    SUBORDINATORS,
    WH_TAGS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces, span

_ENDS = CLOSINGS | {"”"}
_PARTING: dict[str, Pieces] = {"comma": (",",), "semicolon": (";",), "dash": ("--",)}
_SUBJECT_STARTS = wordset("DT PRP PRP$ EX NN NNS NNP JJ")
_PHRASE_STARTS = wordset("IN JJ VBG VBN")


@rule(at=(";", "."), options=("semicolon", "stop"), cases=("link", "bare"))
def long_clauses(s: TaggedSentence, at: int) -> Alternation | None:
    """The rule is old; the men in that town are all dead | The rule is old. The men ..."""
    subject = skip_link(s, at + 1)
    end = s.stretch_end(at + 1, _ENDS)
    if s.starts_clause(subject) or s.words[at + 1] in ("or", "for"):
        return None  # `join` has the plain clauses
    if s.tags[subject] not in _SUBJECT_STARTS and s.words[subject] not in ("if", "when", "in", "though"):
        return None
    if (
        s.words[subject] == "that"
        or s.words[subject + 1] in ("more", "less")
        or end - at < 7
        or is_enclosed(s, at)
        or s.is_question(at)
    ):
        return None
    if not (has_main_clause(s, at) and has_main_clause(s, end)) or s.has_word(0, at, wordset(": that")):
        return None  # after these the clauses may be items of one list
    options: dict[str, Pieces] = {"semicolon": (";",), "stop": (".",)}
    # Two sentences show where authors split; within one, a full stop ends an abbreviation.
    return Alternation(at, at + 1, options, ("semicolon",), "link" if subject > at + 1 else "bare")


@rule(at=(",", ";", "--"), options=_PARTING, cases=_PHRASE_STARTS)
def trailing_phrase(s: TaggedSentence, at: int) -> Alternation | None:
    """He came in; pale with fear | He came in, pale with fear"""
    if s.tags[at + 1] not in _PHRASE_STARTS or s.words[at - 1] in MARKS or s.words[at + 1] in SUBORDINATORS:
        return None
    end = s.stretch_end(at + 1)
    if s.words[end] not in (".", "!") or end - at < 4 or s.count_finite(at, end):
        return None
    if not has_main_clause(s, at) or s.words.count("--") + s.words.count(";") > (s.words[at] != ","):
        return None
    barred = ("semicolon", "dash") if s.words[at] == "," else ("semicolon",)
    return Alternation(at, at + 1, _PARTING, barred, s.tags[at + 1])


@rule(at=("--", "("), options=("dashes", "brackets"))
def interruption(s: TaggedSentence, at: int) -> Alternation | None:
    """The law--if it is one--is old | The law (if it is one) is old"""
    closer = ")" if s.words[at] == "(" else "--"
    end = s.stretch_end(at + 1, MARKS - {","})
    if s.words[end] != closer or not 3 < end - at < 22 or {s.words[at - 1], s.words[end + 1]} & MARKS:
        return None
    if s.words.count("--") != 2 * (closer == "--") or s.has_tag(at, end, wordset("CD")):
        return None  # other dashes may be the pair, and figures may be a reference
    resumes = s.tags[end + 1].startswith(("VB", "MD", "TO")) or s.tags[end + 1] in WH_TAGS
    if closer == "--" and not resumes:
        return None
    inside = span(at + 1, end)
    return Alternation(at, end + 1, {"dashes": ("--", *inside, "--"), "brackets": ("(", *inside, ")")})


@rule(at=("...", "--"), options=("dots", "dash"))
def hesitation(s: TaggedSentence, at: int) -> Alternation | None:
    """I thought... you knew | I thought--you knew"""
    if s.words[at - 1] in MARKS or s.words[at + 1] in MARKS or s.words[0] != "“":
        return None
    if s.stretch_end(1, STOPS - {"..."} | {"”", EDGE}) < at or s.tags[at + 1] != "PRP":
        return None  # outside speech, dots may stand for words left out of a quotation
    return Alternation(at, at + 1, {"dots": ("...",), "dash": ("--",)}, ("dots",))
