"""Phrases of time and of comment, which can stand first, after the auxiliary, or last."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import is_dependent, opens_clause, skip_link
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import REPORTING, SPEAKING
from fairseq_styleeq.controls.wordings.sentence import (
    AUXILIARIES,
    BE,
    DO,
    FINITE,
    MARKS,
    NEGATIONS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces, span


def _phrases(text: str) -> dict[tuple[str, ...], str]:
    return {tuple(phrase.split("_")): phrase for phrase in text.split()}


_TIMES = _phrases("""
    now today tonight tomorrow yesterday sometimes meanwhile again_and_again at_last at_first at_times
    at_present at_night by_now by_then for_a_moment for_an_instant for_a_while for_a_time for_some_time
    for_a_long_time for_years for_hours for_the_moment for_the_present for_the_first_time in_the_morning
    in_the_evening in_the_end in_the_meantime that_night that_evening that_morning this_time this_morning
    the_next_day the_next_morning a_moment_later at_that_moment at_this_moment after_a_while once_more
""")
_COMMENTS = _phrases("""
    however of_course in_fact no_doubt after_all at_any_rate for_example for_instance on_the_whole in_short
    on_the_contrary on_the_other_hand besides moreover nevertheless unfortunately fortunately naturally
""")
_BETTER_FIRST = wordset("sometimes meanwhile at_first at_times in_the_meantime")
_LONGEST = 4
_SCOPING = NEGATIONS | wordset("all every each only even and or but than as just")
_AFTER_THE_CLAUSE = wordset("however of_course no_doubt after_all unfortunately fortunately naturally")


def _phrase_at(s: TaggedSentence, at: int, phrases: dict[tuple[str, ...], str]) -> tuple[str, int] | None:
    """Return the name and the end of the longest of `phrases` that begins at `at`."""
    for end in range(at + _LONGEST, at, -1):
        if name := phrases.get(tuple(s.words[at:end])):
            return name, end
    return None


def _is_plain_statement(s: TaggedSentence, start: int, verb: int, end: int) -> bool:
    """Tell whether ``start:end`` is one short clause, with no second verb that a phrase could belong to."""
    if verb >= end or not 2 < end - start < 13 or s.is_question(start):
        return False
    verbs = [p for p in range(verb, end) if s.tags[p].startswith("VB") and s.words[p] not in AUXILIARIES]
    if len(verbs) > 1 or (verbs and s.words[verbs[0]] in REPORTING | SPEAKING) or "TO" in s.tags[verb:end]:
        return False
    return not is_dependent(s, start, end) and s.words[end - 1] not in AUXILIARIES


@rule(at={phrase[0] for phrase in _TIMES}, options=("first", "last"), cases=_TIMES.values())
def time_phrase(s: TaggedSentence, at: int) -> Alternation | None:
    """For a moment he was silent | He was silent for a moment"""
    found = _phrase_at(s, at, _TIMES)
    if found is None:
        return None
    name, after = found
    if opens_clause(s, at):
        start, first = at, after + (s.words[after] == ",")
        end = last = s.stretch_end(first)
    else:
        start = first = skip_link(s, s.stretch_start(at))
        last, end = at, after
        if (
            not opens_clause(s, start)
            or s.tags[at - 1] in ("IN", "DT")
            or s.words[at - 1] in ("right", "time")
        ):
            return None
    verb = s.clause_verb(first)
    if verb is None or s.words[end] not in (".", ";") or not _is_plain_statement(s, first, verb, last):
        return None
    if s.has_word(first, last, _SCOPING) or (name == "now" and s.tags[verb] != "VBD"):
        return None  # a first "now" in the present may mean "well"
    phrase, clause = span(at, after), span(first, last)
    pause = (",",) if first > after and start == at else ()
    # "He left for a while" needs the phrase where it is.
    bound = s.words[at] == "for" and s.words[verb] not in BE
    return Alternation(
        start,
        end,
        {"first": (*phrase, *pause, *clause), "last": (*clause, *phrase)},
        ("first",) if bound else ("last",) if name in _BETTER_FIRST else (),
        name,
    )


@rule(at={phrase[0] for phrase in _COMMENTS}, options=("first", "middle", "last"), cases=_COMMENTS.values())
def comment(s: TaggedSentence, at: int) -> Alternation | None:
    """Of course, he was right | He was, of course, right | He was right, of course"""
    found = _phrase_at(s, at, _COMMENTS)
    if found is None:
        return None
    name, after = found
    if s.opens(at):
        if s.words[after] != "," and name != "of_course":
            return None
        start, subject = at, after + (s.words[after] == ",")
        clause, end = span(subject, s.stretch_end(subject)), s.stretch_end(subject)
    elif s.words[at - 1] == "," and s.words[after] in MARKS:
        start = subject = s.stretch_start(at - 1)
        inside = s.words[after] == "," and s.words[at - 2] in AUXILIARIES
        end = s.stretch_end(after + 1) if inside else after
        clause = span(subject, at - 1) + (span(after + 1, end) if inside else ())
        if not s.opens(start) or not (inside or s.words[after] in (".", ";")):
            return None
    else:
        return None
    verb = s.clause_verb(subject)
    if verb is None or verb not in clause[:-1] or s.is_question(at):
        return None
    phrase, head = span(at, after), clause.index(verb) + 1
    pause = () if start == at and subject == after else (",",)
    options: dict[str, Pieces] = {
        "first": (*phrase, *pause, *clause),
        "middle": (*clause[:head], ",", *phrase, ",", *clause[head:]),
        "last": (*clause, ",", *phrase),
    }
    barred = []
    helps = s.words[verb] in AUXILIARIES - DO and s.words[verb][0] != "'"
    if not helps or s.words[verb + 1] in NEGATIONS | {"n't", "to"} or len(clause) - head < 2:
        barred.append("middle")
    if name not in _AFTER_THE_CLAUSE or s.words[end] != "." or len(clause) > 9:
        barred.append("last")
    return Alternation(start, end, options, barred, name)


@rule(at=("IN",), options=("none", "commas"), cases=("auxiliary", "link"))
def enclosed_phrase(s: TaggedSentence, at: int) -> Alternation | None:
    """He had for some time been ill | He had, for some time, been ill"""
    enclosed = s.words[at - 1] == ","
    before = at - 1 - enclosed
    if s.words[before] in AUXILIARIES and s.tags[before] in FINITE:
        case = "auxiliary"
    elif s.words[before] in ("that", "which", "who") and s.tags[before] != "DT":
        case = "link"
    else:
        return None
    end = s.noun_phrase_end(at + 1)
    if end is None or end - at > 5 or (s.words[end] == ",") != enclosed or s.words[at] in ("that", "of"):
        return None
    after = end + enclosed
    if case == "auxiliary":
        resumes = s.tags[after] in ("VB", "VBN") and s.words[before] not in BE
    else:
        resumes = s.words[before] == "that" and s.tags[after] == "PRP" and s.starts_clause(after)
        resumes = resumes or (s.tags[after] in FINITE and s.words[before] != "that")
    if not resumes:
        return None
    phrase = span(at, end)
    return Alternation(before + 1, after, {"none": phrase, "commas": (",", *phrase, ",")}, case=case)
