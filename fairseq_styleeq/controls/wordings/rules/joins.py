"""Joining and splitting at a conjunction, and what a second conjunct may leave out."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import (
    CLOSINGS,
    LINKS,
    ends_dependent,
    has_main_clause,
    is_dependent,
    is_enclosed,
    is_lone_clause,
    may_close_aside,
    skip_link,
)
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import REPORTING
from fairseq_styleeq.controls.wordings.sentence import (
    FINITE,
    MARKS,
    NEGATIONS,
    NOMINATIVES,
    NOUNS,
    STRONG_MARKS,
    SUBJECTS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces

_JOINTS = {"comma": ",", "semicolon": ";", "colon": ":", "dash": "--", "stop": "."}
_JOINT_MARKS = frozenset(_JOINTS.values())
_ALONE = {f"{name} alone": (mark,) for name, mark in _JOINTS.items() if name != "comma"}
_STRONG = ("semicolon", "stop", "dash")
_CORRELATIVES = wordset("either neither both between only merely whether")
_PREPOSITIONS = wordset("in at with on for by from")
_FRONTED = _PREPOSITIONS | wordset("if when though although while as since after before")
_DOUBTS = wordset("doubt doubted doubting question questioned")
_SHORTEST_CLAUSE = 3


def _with_marks(conjunction: int) -> dict[str, Pieces]:
    return {"bare": (conjunction,)} | {name: (mark, conjunction) for name, mark in _JOINTS.items()}


def _clause_follows(s: TaggedSentence, at: int) -> bool:
    """Tell whether a main clause begins at `at`, perhaps after an adverb or a phrase that a comma ends."""
    if s.words[at] == ",":
        at += 1
    if s.words[at] in _FRONTED or s.tags[at] == "RB":
        mark = s.stretch_end(at)
        if s.words[mark] == "," and s.words[mark + 1] in SUBJECTS and s.starts_clause(mark + 1):
            return s.tags[at] != "RB" or mark - at < 3
    if s.words[at - 2] in _JOINT_MARKS and s.words[at] in _PREPOSITIONS:
        end = s.noun_phrase_end(at + 1)
        return (
            end is not None and s.words[end] in SUBJECTS and s.starts_clause(end) and is_lone_clause(s, end)
        )
    return s.starts_clause(s.skip_adverbs(at))


def _can_split(s: TaggedSentence, start: int, second: int) -> bool:
    """Tell whether a sentence could end at `start` and another begin at `second`."""
    if not has_main_clause(s, start) or is_enclosed(s, start) or s.is_question(start):
        return False
    first = s.stretch_start(start, STRONG_MARKS)
    if start - first < _SHORTEST_CLAUSE or s.stretch_end(second, STRONG_MARKS) - second < _SHORTEST_CLAUSE:
        return False
    if s.tags[skip_link(s, first)] == "VB":  # "Move, and I fire" is a condition
        return False
    # In "he saw John and Mary was glad" only a comma or a pronoun shows where the second clause begins.
    subject = s.skip_adverbs(second)
    sure = s.words[subject] in NOMINATIVES - {"i"} or s.words[subject] == "there"
    return (
        sure
        or (s.words[start] in _JOINT_MARKS and not _may_end_list(s, start))
        or _is_own_subject(s, start, subject)
    )


def _may_end_list(s: TaggedSentence, comma: int) -> bool:
    start = s.stretch_start(comma)
    return s.words[comma] == "," and s.tags[comma - 1] in NOUNS and not s.count_finite(start, comma)


def _is_own_subject(s: TaggedSentence, start: int, subject: int) -> bool:
    return s.words[subject] in SUBJECTS and s.tags[start - 1] not in ("NNP", "PRP")


@rule(at=LINKS, options=("bare", *_JOINTS, *_ALONE), cases=LINKS)
def join(s: TaggedSentence, at: int) -> Alternation | None:
    """He knocked and she came | , and she | ; and she | . And she | ; she"""
    link = s.words[at]
    start = at - 1 if s.words[at - 1] in _JOINT_MARKS else at
    if s.words[start - 1] in MARKS or not _clause_follows(s, at + 1):
        return None
    if link in ("for", "so", "yet") and (start == at or s.tags[at + 1] in ("RB", "JJ")):
        return None
    if link == "but" and s.has_word(start - 2, start, _DOUBTS):  # "I doubt not but he came": it means "that"
        return None
    if not s.count_finite(s.stretch_start(start, STRONG_MARKS), start):
        return None
    options = _with_marks(at)
    if link == "and":
        options |= _ALONE
    return Alternation(start, at + 1, options, _barred_joints(s, start, at), link)


def _barred_joints(s: TaggedSentence, start: int, at: int) -> set[str]:
    link, mark = s.words[at], s.words[start]
    first = s.stretch_start(start, STRONG_MARKS)
    if mark == ".":  # two sentences show where authors split; within one, this ends an abbreviation
        return set(join.options)
    barred = {"colon alone", "dash alone"} | (set() if mark == ";" and link == "but" else {"colon"})
    tied = s.has_word(first, start, _CORRELATIVES) and link in ("but", "or")
    continued = ends_dependent(s, start) and (link in ("and", "or") or start == at)
    splits = _can_split(s, start, at + 1)
    if mark not in (";", ":", ".") and (tied or continued or not splits):
        barred.update(_STRONG, _ALONE)
        if start == at:
            barred.add("comma")
    if not splits:
        barred.update(_ALONE, ["stop"])
    if mark == "--" and s.words.count("--") > 1:  # it may be one of a pair
        return set(join.options)
    if "--" in s.words:
        barred.add("dash")
    if link in ("or", "for"):
        barred.add("stop")
    if s.words[at + 1] not in SUBJECTS and s.tags[at + 1] not in ("DT", "PRP$", "NNP"):
        barred.update(_ALONE)
    crowded = (
        mark in (";", ":", "--")
        or "," in s.words[first:start]
        or start - first > 14
        or s.words[at + 1] == ","
    )
    if link in ("for", "so", "yet") or crowded or ends_dependent(s, start) or s.words[start - 1] == "so":
        barred.add("bare")
    return barred


@rule(at=(";", ":", "--", "."), options=join.options, cases=("and",), name="join")
def join_without_conjunction(s: TaggedSentence, at: int) -> Alternation | None:
    """He knocked; she came | . She came | , and she came"""
    if s.words[at - 1] in MARKS or not s.starts_clause(at + 1) or not has_main_clause(s, at):
        return None
    options: dict[str, Pieces] = {"bare": ("and",)} | {name: (mark, "and") for name, mark in _JOINTS.items()}
    options |= _ALONE
    barred = {"bare", "colon", "dash", "stop"}
    first, last = s.stretch_start(at, STRONG_MARKS), s.stretch_end(at + 1, STRONG_MARKS)
    introduces = s.words[at] != ";" and (
        s.words[at - 1] in REPORTING or s.words[at - 1] in ("this", "follows", "thus")
    )
    if (
        s.words[at] == "."
        or introduces
        or not _can_split(s, at, at + 1)
        or (s.words[at] == "--" and s.words.count("--") > 1)
    ):
        barred.update(options)
    if "--" in s.words:
        barred.add("dash alone")
    if ":" in s.words or s.has_word(first, last, LINKS):
        barred.add("colon alone")
    if s.words[at] != ";" or s.has_word(first, last, NEGATIONS) or s.has_word(first, last, LINKS):
        barred.update(("comma", "semicolon"))  # the second clause may explain or correct the first
    return Alternation(at, at + 1, options, barred, "and")


@rule(at=("and", "but", "or"), options=("bare", *_JOINTS), cases=("and", "but", "or"))
def join_predicates(s: TaggedSentence, at: int) -> Alternation | None:
    """He rose and left | He rose, and left"""
    start = at - 1 if s.words[at - 1] in _JOINT_MARKS else at
    if s.tags[s.skip_adverbs(at + 1)] not in FINITE or s.words[start - 1] in MARKS or s.words[start] == ".":
        return None
    first = s.stretch_start(start)
    if s.is_question(at) or not s.count_finite(s.stretch_start(start, STRONG_MARKS), start):
        return None
    barred = {"semicolon", "colon", "dash", "stop"}
    ends = (
        s.words[s.stretch_end(at)] in CLOSINGS and not ends_dependent(s, start) and has_main_clause(s, start)
    )
    if ends and s.words[start] == "," and not may_close_aside(s, start) and start - first > 5:
        barred -= {"semicolon"} if s.stretch_end(at) - at > 7 else set()
        barred -= {"dash"} if "--" not in s.words and s.words[at] == "but" else set()
    doubtful = []
    if start == at:
        if s.stretch_end(at) - at < _SHORTEST_CLAUSE or is_dependent(s, first, start):
            barred.add("comma")
        elif start - first < _SHORTEST_CLAUSE or s.tags[at - 1].startswith("VB"):
            doubtful.append("comma")
    elif s.words[start] == "--" and s.words.count("--") > 1:
        return None
    elif may_close_aside(s, start) or is_dependent(s, first, start):
        barred.add("bare")
    return Alternation(start, at + 1, _with_marks(at), barred, s.words[at], doubtful)


@rule(at=("and", "but"), options=("once", "once, comma", "again", "again, comma"), cases=("and", "but"))
def repeated_subject(s: TaggedSentence, at: int) -> Alternation | None:
    """He knocked but got no answer | He knocked, but he got no answer"""
    start = at - 1 if s.words[at - 1] == "," else at
    subject = skip_link(s, s.stretch_start(start))
    if s.words[subject] not in NOMINATIVES or not s.opens(s.stretch_start(start)) or start - subject < 4:
        return None
    verb = at + 2 if s.words[at + 1] == s.words[subject] else at + 1
    first_verb = s.clause_verb(subject)
    if first_verb is None or s.tags[verb] not in FINITE or s.count_finite(subject, start) != 1:
        return None
    tense = "VBD" if s.words[verb] in ("could", "would") else s.tags[verb]
    if s.words[verb].startswith("'") or tense != s.tags[first_verb] or s.is_question(at):
        return None
    if s.has_tag(first_verb, start, wordset("VBN VB")) and s.words[verb] not in (
        "was",
        "were",
        "had",
        "could",
    ):
        return None  # the second verb may be a participle that shares the auxiliary
    pronoun = s.words[subject]
    options: dict[str, Pieces] = {
        "once": (at, verb),
        "once, comma": (",", at, verb),
        "again": (at, pronoun, verb),
        "again, comma": (",", at, pronoun, verb),
    }
    barred = ("once", "once, comma") if verb == at + 2 and s.has_word(subject, start, NEGATIONS) else ()
    return Alternation(start, verb + 1, options, barred, s.words[at])


@rule(at=("then",), options=("comma", "and", "comma and"))
def and_then(s: TaggedSentence, at: int) -> Alternation | None:
    """He paused, then went on | He paused, and then went on"""
    start = at - (s.words[at - 1] == "and")
    start -= s.words[start - 1] == ","
    first = s.stretch_start(start)
    if s.tags[at + 1] != "VBD" or "VBD" not in s.tags[first:start] or is_dependent(s, first, start):
        return None
    return Alternation(start, at + 1, {"comma": (",", at), "and": ("and", at), "comma and": (",", "and", at)})


@rule(at=("and", "or"), options=("once", "again"))
def repeated_to(s: TaggedSentence, at: int) -> Alternation | None:
    """to read books and write letters | to read books and to write letters"""
    verb = at + 2 if s.words[at + 1] == "to" else at + 1
    verbs = [p for p in range(s.stretch_start(at), at) if s.tags[p].startswith("VB")]
    if s.tags[verb] != "VB" or len(verbs) < 2 or s.tags[verbs[-1]] != "VB" or s.words[verbs[-1] - 1] != "to":
        return None
    if s.words[verbs[-1]] in ("go", "come", "try") or s.has_word(
        s.stretch_start(at), at, NEGATIONS | _CORRELATIVES
    ):
        return None
    if s.has_tag(s.stretch_start(at), verbs[-1], wordset("MD VB")) or s.words[verbs[-1] - 2] in (
        "going",
        "have",
        "had",
    ):
        return None  # the second verb may belong to the earlier one
    barred = ("again",) if verbs[-1] == at - 1 else ()  # the two verbs may share an object
    return Alternation(at, verb, {"once": (at,), "again": (at, "to")}, barred)


@rule(at=("and",), options=("once", "again"))
def repeated_preposition(s: TaggedSentence, at: int) -> Alternation | None:
    """of the mind and the body | of the mind and of the body"""
    preposition = s.words[at - 3]
    if preposition not in ("of", "in", "by", "to", "with", "from", "for") or s.tags[at - 1] not in (
        "NN",
        "NNS",
    ):
        return None
    second = at + 2 if s.words[at + 1] == preposition else at + 1
    if s.words[second] != s.words[at - 2] or s.tags[second] not in ("DT", "PRP$"):
        return None
    if s.tags[second + 1] not in ("NN", "NNS") or s.words[second + 2] not in STRONG_MARKS:
        return None
    if s.has_word(
        s.stretch_start(at), at, _CORRELATIVES | wordset("union mixture sum relation consists composed")
    ):
        return None
    return Alternation(at, second, {"once": (at,), "again": (at, preposition)})
