"""Light words of emphasis, which a plain statement can take or leave.

Unlike the other rules, these change a sentence's stress, though not what it states. Their keys begin with
``emphasis``, and transfer makes at most one such change to a sentence.
"""

from __future__ import annotations

from collections.abc import Mapping

from fairseq_styleeq.controls.wordings.rules.clauses import is_dependent, skip_link
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import SPEAKING
from fairseq_styleeq.controls.wordings.sentence import (
    AUXILIARIES,
    BE,
    MARKS,
    NEGATIONS,
    NOT,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces


def _options(*phrases: str) -> dict[str, Pieces]:
    return {"none": ()} | {phrase: tuple(phrase.split()) for phrase in phrases}


_OPENING = _options(
    "and", "indeed ,", "in fact ,", "in truth ,", "actually ,", "of course ,", "now ,", "well ,"
)
_MIDDLE = _options(
    "indeed", ", indeed ,", "really", "actually", "in fact", ", in fact ,", "in truth", "certainly"
)
_STRESSED = wordset("""
    indeed fact truth actually really truly certainly surely course perhaps probably maybe possibly however
    therefore thus then also too doubt
""")
_HEDGES = wordset("may might seem seems seemed appear appears appeared suppose think guess sure certain")
_MENTAL = wordset("think thinks believe believes believed want wants wanted hope wish need needs mean meant")


def _present(s: TaggedSentence, at: int, options: Mapping[str, Pieces]) -> int:
    """Return the end of the longest option that the sentence has at `at`."""
    return at + max(len(way) for way in options.values() if tuple(s.words[at : at + len(way)]) == way)


def _is_statement(s: TaggedSentence, subject: int, verb: int) -> bool:
    """Tell whether the clause is a statement of some length, and not the tag of a speech or a wish."""
    end = s.stretch_end(verb)
    if s.is_question(subject) or end - subject < 4 or s.words[verb] in SPEAKING:
        return False
    return s.words[end] != "!" and s.words[subject] not in ("what", "how")


@rule(
    at=(
        "and",
        "indeed",
        "in",
        "actually",
        "of",
        "now",
        "well",
        "PRP",
        "DT",
        "EX",
        "PRP$",
        "NNP",
        "NN",
        "NNS",
    ),
    options=_OPENING,
    cases=("speech", "prose"),
)
def emphasis_opening(s: TaggedSentence, at: int) -> Alternation | None:
    """He was tired of it | Indeed, he was tired of it | And he was tired of it"""
    if at != (s.words[0] in ("“", "‘")):
        return None
    subject = _present(s, at, _OPENING)
    verb = s.clause_verb(subject)
    if verb is None or not _is_statement(s, subject, verb):
        return None
    barred = {"of course ,"}  # this one would also say that the reader knew
    if s.has_word(subject, s.length, _STRESSED) or (
        s.words[subject] in ("this", "that") and s.words[verb] in BE and at
    ):
        barred.update(_OPENING.keys() - {"none"})
    if s.has_word(subject, s.length, wordset("and but though")):
        barred.add("and")
    if not at:
        barred.add("well ,")
    if (
        at
        or s.tags[verb] not in ("VBZ", "VBP")
        or s.words[subject] in ("i", "you")
        or "now" in s.words[subject:]
    ):
        barred.add("now ,")
    if s.tags[verb] == "VBD" and s.words[verb] not in AUXILIARIES:  # a step of a story confirms nothing
        barred.update(_OPENING.keys() - {"none", "and", "well ,"})
    if s.words[at] == "now" and s.words[verb] not in ("is", "are"):  # it may tell the time
        barred.update(_OPENING)
    return Alternation(at, subject, _OPENING, barred, "speech" if at else "prose")


@rule(at=AUXILIARIES | _MENTAL | {"'s"}, options=_MIDDLE, cases=("auxiliary", "verb"))
def emphasis_middle(s: TaggedSentence, at: int) -> Alternation | None:
    """It is a strange story | It is, indeed, a strange story"""
    first = s.stretch_start(at)
    subject = skip_link(s, first)
    begins = s.opens(first) or (s.words[first - 1] == "," and s.words[first] in ("but", "for"))
    if not begins or s.clause_verb(subject) != at or s.words[at] in ("do", "does", "did"):
        return None
    if s.words[at] in _MENTAL:
        start = s.noun_phrase_end(subject) or at
        if s.words[start:at] not in ([], ["really"], ["actually"]) or s.tags[subject] != "PRP":
            return None
        end, case = at, "verb"
    else:
        start, case = at + 1, "auxiliary"
        end = _present(s, start, _MIDDLE)
        follows = (
            ("VB", "VBN")
            if s.words[at] not in BE | {"'s"}
            else ("JJ", "DT", "VBN", "VBG", "IN", "PRP$", "JJR")
        )
        if s.words[end] in MARKS | NOT or (
            s.tags[end] not in follows and s.words[end] not in ("very", "quite")
        ):
            return None
    if not _is_statement(s, subject, at) or is_dependent(s, subject, at + 1):
        return None
    barred: set[str] = set()
    if _STRESSED.intersection(s.words[:start] + s.words[end:]) or s.has_word(subject, at, NEGATIONS):
        barred.update(_MIDDLE.keys() - {"none"})
    if s.has_word(first, s.stretch_end(end), _HEDGES) or s.words[at] in ("can", "could"):
        barred.add("certainly")
    if s.words[start] == "really" and s.tags[end] in ("JJ", "VBN"):  # it may mean "very"
        barred.update(_MIDDLE)
    elif s.tags[end] == "JJ":
        barred.add("really")
    if case == "verb":
        barred.update(_MIDDLE.keys() - {"none", "really"})
    if s.words[at].startswith("'") or "," in s.words[end : end + 4]:
        barred.update((", indeed ,", ", in fact ,"))
    return Alternation(start, end, _MIDDLE, barred, case)
