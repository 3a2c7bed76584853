"""Commas inside a clause: in a series, around an aside, and before "that"."""

from __future__ import annotations

from fairseq_styleeq.controls.wordings.rules.clauses import (
    CLOSINGS,
    has_main_clause,
    may_close_aside,
    skip_link,
)
from fairseq_styleeq.controls.wordings.rules.pauses import (
    OPTIONAL,
    PAUSES,
    after_comma,
    optional_comma,
    pause_before,
)
from fairseq_styleeq.controls.wordings.rules.rule import Alternation, rule
from fairseq_styleeq.controls.wordings.rules.vocabulary import (
    JUDGING,
    REPORTING,
    SPEAKING,
    TELLING,
)
from fairseq_styleeq.controls.wordings.sentence import (
    ADJECTIVES,
    AUXILIARIES,
    FINITE,
    MARKS,
    NEGATIONS,
    NOMINATIVES,
    NOUNS,
    WH_TAGS,
    TaggedSentence,
    wordset,
)
from fairseq_styleeq.controls.wordings.slots import Pieces, span

_INSERTS = wordset("""
    therefore perhaps indeed consequently accordingly nevertheless moreover doubtless of_course in_fact
    no_doubt at_least at_length at_last at_first in_general in_truth in_reality after_all
""")
_CLOSING_QUOTES = wordset("” ’")
_PAIRING = wordset("between both either")


@rule(at=("and", "or", "but", "nor"), options=PAUSES, cases=("series", "contrast", "phrase", "word"))
def conjunct(s: TaggedSentence, at: int) -> Alternation | None:
    """red, white and blue | red, white, and blue"""
    start, end = pause_before(s, at), s.stretch_end(at)
    if start is None or end == at + 1 or s.count_finite(at, end):
        return None
    first, barred = s.stretch_start(start), {"semicolon", "dash"}
    parallel = s.tags[start - 1][:2] == s.tags[end - 1][:2] == s.tags[first - 2][:2]
    if s.words[at] != "but" and s.words[first - 1] == "," and parallel and start - first == end - at - 1 <= 2:
        alike = s.tags[first] == s.tags[at + 1] == s.tags[2 * first - start - 1] != "NNP"
        if alike and (s.tags[first] != "DT" or s.words[first] == s.words[2 * first - start - 1]):
            return Alternation(start, at, PAUSES, barred, "series")
        barred.add("comma")
    closes = s.words[end] in CLOSINGS
    if s.words[at] == "but":
        case, takes_comma = (
            "contrast",
            s.has_word(first, start, wordset("not n't")) and s.tags[at + 1] in ("IN", "TO", "DT"),
        )
        takes_comma = takes_comma and s.words[start - 1] not in ("help", "anything", "not", "n't")
    elif s.tags[at + 1] in ("IN", "TO", "VBG", "VB") or s.words[at + 1] in (
        "not",
        "even",
        "therefore",
        "thus",
    ):
        case, takes_comma = (
            "phrase",
            end - at > 3 and start - first > 4 and s.tags[at - 1] in (*NOUNS, "PRP", "RB"),
        )
        takes_comma = takes_comma and not s.has_word(first, start, _PAIRING)
        takes_comma = takes_comma and (s.tags[at + 1], s.tags[at + 2]) != ("VBG", "NN")
    else:
        case, takes_comma = "word", end - at > 4 and start - first > 6 and s.tags[at + 1] in ("DT", "PRP$")
        takes_comma = takes_comma and s.tags[at - 1] in NOUNS and s.tags[at + 2] in (*NOUNS, "JJ")
        takes_comma = takes_comma and "IN" in s.tags[at - 4 : at] and s.count_finite(first, start) == 1
        takes_comma = takes_comma and not s.has_word(first, start, NEGATIONS | _PAIRING)
    doubtful = []
    if start == at and not (takes_comma and closes):
        doubtful.append("comma")
        if not closes or end - at < 3 or s.has_word(first, start, NEGATIONS | _PAIRING):
            barred.add("comma")
    if start < at and (s.words[at] == "or" or start - first > 14):
        doubtful.append("none")
    if start < at and (may_close_aside(s, start) or not closes or s.words[at] == "nor"):
        barred.add("none")
    if start < at and (
        s.words[start] != "," or not s.count_finite(first, start) or s.words[at + 1] in ("so", "then")
    ):
        barred.add("none")
    if case == "word" and start == at and not closes:
        return None
    return Alternation(start, at, PAUSES, barred, case, doubtful)


@rule(at={phrase.partition("_")[0] for phrase in _INSERTS}, options=("none", "commas"), cases=_INSERTS)
def insert(s: TaggedSentence, at: int) -> Alternation | None:
    """It is therefore true | It is, therefore, true"""
    end = at + 1 if s.words[at] in _INSERTS else at + 2
    phrase = "_".join(s.words[at:end])
    if phrase not in _INSERTS:
        return None
    enclosed = s.words[at - 1] == s.words[end] == ","
    start, stop = (at - 1, end + 1) if enclosed else (at, end)
    before, following = start - 1, s.tags[stop]
    if s.words[before] in AUXILIARIES and s.tags[before] in FINITE:
        fits = following in ("VB", "VBN", "VBG", "JJ", "DT", "RB") and s.words[stop] not in ("that", "not")
        fits = (
            fits and s.words[at] != "no" and not (s.words[end - 1] == "least" and following in ("DT", "RB"))
        )
    elif s.words[before] in ("and", "but", "for") and s.words[before - 1] in MARKS:
        fits = s.starts_clause(stop) or following in FINITE
    else:
        subject = skip_link(s, s.stretch_start(start))
        fits = following in FINITE and s.noun_phrase_end(subject) == start
    if not fits or s.words[stop] in MARKS:
        return None
    options: dict[str, Pieces] = {"none": span(at, end), "commas": (",", *span(at, end), ",")}
    return Alternation(start, stop, options, case=phrase)


@rule(at=(",", "--", "("), options=("commas", "dashes", "brackets"))
def aside(s: TaggedSentence, at: int) -> Alternation | None:
    """The door, a heavy one, was shut | The door--a heavy one--was shut"""
    end = s.stretch_end(at + 1)
    if s.words[end] != {"(": ")"}.get(s.words[at], s.words[at]) or not 3 < end - at < 14:
        return None
    if s.tags[end + 1] not in FINITE or s.tags[at - 1] not in NOUNS:
        return None
    first = s.stretch_start(at)
    if not s.opens(first) or s.noun_phrase_end(skip_link(s, first)) != at:
        return None
    if s.words[at + 1] not in ("a", "an", "which", "who", "as", "if", "though", "or", "like"):
        return None
    inside = span(at + 1, end)
    options: dict[str, Pieces] = {
        "commas": (",", *inside, ","),
        "dashes": ("--", *inside, "--"),
        "brackets": ("(", *inside, ")"),
    }
    may_restrict = s.words[at + 1] in ("which", "who", "as") and s.tags[at - 1] != "NNP"
    barred = ["brackets", "dashes"] if may_restrict or "--" in s.words[end + 1 :] else ["brackets"]
    return Alternation(at, end + 1, options, barred)


@rule(at=("that",), options=OPTIONAL, cases=("result", "relative", "statement"))
def before_that(s: TaggedSentence, at: int) -> Alternation | None:
    """It was so dark that he fell | It was so dark, that he fell"""
    start = at - 1 if s.words[at - 1] == "," else at
    first, before = s.stretch_start(start), s.tags[start - 1]
    if (
        s.tags[at] == "DT"
        or s.words[at + 1] in MARKS
        or s.words[at + 2] in MARKS
        or s.words[start - 1] in REPORTING | TELLING | JUDGING
    ):
        return None
    if s.has_word(first, start - 1, wordset("so such")) and s.starts_clause(at + 1):
        case = "result"
    elif before in NOUNS:
        case = "statement" if s.tags[at] == "IN" else "relative"
    elif s.tags[at] == "IN" and before.startswith(("VB", "JJ")):
        case = "statement"
    else:
        return None
    if start == at:
        takes_comma = case == "result" and (before in (*ADJECTIVES, "RB", "VBN") and s.words[at - 2] == "so")
        return optional_comma(s, at, () if takes_comma else ("comma",), case)
    listed = "that" in s.words[:start] or s.has_word(at, s.length, wordset("may might"))  # or a purpose
    listed = listed or (case == "relative" and s.tags[s.skip_adverbs(at + 1)] not in FINITE)
    return optional_comma(s, start, ("none",) if listed or may_close_aside(s, start) else (), case)


@rule(at=("is", "are", "was", "were", "has", "have", "must", "may", "will", "would", "can"), options=OPTIONAL)
def after_subject(s: TaggedSentence, at: int) -> Alternation | None:
    """The only way to learn it, is to try | The only way to learn it is to try"""
    start = at - 1 if s.words[at - 1] == "," else at
    first = s.stretch_start(start)
    if start - first < 7 or not s.opens(first) or s.tags[skip_link(s, first)] != "DT" or s.is_question(at):
        return None
    if has_main_clause(s, start) or s.tags[start - 1] in WH_TAGS or s.words[start - 1] in NOMINATIVES:
        return None
    return optional_comma(s, start, ("comma",))


@rule(at=SPEAKING, options=OPTIONAL, cases=("adverb", "phrase"))
def manner_of_speaking(s: TaggedSentence, at: int) -> Alternation | None:
    """“Go,” he said gravely | “Go,” he said, gravely"""
    if s.words[at - 1] in _CLOSING_QUOTES:
        end = s.noun_phrase_end(at + 1)
    else:
        end = at + 1 if s.words[s.stretch_start(at) - 1] in _CLOSING_QUOTES else None
    if end is None:
        return None
    manner = after_comma(s, end)
    if s.tags[manner] == "RB" and s.words[manner].endswith("ly") and s.words[manner + 1] in MARKS:
        return optional_comma(s, end, case="adverb")
    if (
        s.words[manner] in ("with", "in")
        and s.words[manner + 1] in ("a", "an")
        and s.stretch_end(manner) - manner < 7
    ):
        return optional_comma(s, end, case="phrase")
    return None
